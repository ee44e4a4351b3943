/* A batch's files: which are read, and which must not be written. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define WP_BATCH_REPORT_NAME "warpaint-batch.json"

/* The paths that match, in byte order, without folders and reports of batches. */
GPtrArray *wp_batch_find_inputs(const char *pattern);

/* Returns the folder's path, with a leading ~ spelt out. */
char *wp_batch_make_folder(const char *text, GError **error);

/* Refuses an output folder that holds an input. */
bool wp_batch_check_folder(const char *folder, GPtrArray *inputs, GError **error);

/* GIMP drops "link/.." from a path without following the link, so give it this one instead. */
char *wp_batch_path_for_gimp(const char *path);

/* Knows files by device and inode, so no spelling and no link gets past it. */
typedef struct WpGuard WpGuard;

WpGuard *wp_guard_new(GPtrArray *inputs);
void wp_guard_free(WpGuard *guard);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WpGuard, wp_guard_free)

void wp_guard_add_result(WpGuard *guard, const char *path, const char *input);

/* Whether `path` is neither an input nor a result of this batch. */
bool wp_guard_allows(const WpGuard *guard, const char *path, GError **error);
