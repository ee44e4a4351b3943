/* A file that gets its name only once it is whole. Where it replaces one, that keeps its owner,
 * group, permissions and extended attributes, and a symbolic link to it stays a link. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct WpAtomicFile WpAtomicFile;

/* Where a chain of symbolic links ends, whether or not a file is there. */
char *wp_path_follow_links(const char *path);

/* Why no file can be saved there, or NULL. It changes nothing. */
const char *wp_path_find_obstacle(const char *path);
bool wp_path_check_savable(const char *path, GError **error);

WpAtomicFile *wp_atomic_file_new(const char *path, GError **error);

/* One that goes to the standard output once it is whole. */
WpAtomicFile *wp_atomic_file_new_printed(GError **error);

/* It removes one that has not been committed. */
void wp_atomic_file_free(WpAtomicFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WpAtomicFile, wp_atomic_file_free)

/* As the system's calls. The file remembers a failure, since some encoders overlook one. */
gint64 wp_atomic_file_write(WpAtomicFile *file, const void *bytes, gint64 count);
gint64 wp_atomic_file_read(WpAtomicFile *file, void *bytes, gint64 count);
gint64 wp_atomic_file_seek(WpAtomicFile *file, gint64 offset, int whence);

/* Whether all of those have worked. */
bool wp_atomic_file_check(const WpAtomicFile *file, GError **error);

/* The slow half of committing, for a caller that holds a lock during the other. */
bool wp_atomic_file_close(WpAtomicFile *file, GError **error);
bool wp_atomic_file_commit(WpAtomicFile *file, GError **error);

/* Removes what all threads are writing, and blocks them. It is for a program that ends next. */
void wp_atomic_files_abandon(void);

/* All in one. A `count` of -1 stands for the length of a string. */
bool wp_atomic_file_save(const char *path, const void *bytes, gssize count, GError **error);
