/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): for memfd_create() */
#define _GNU_SOURCE

#include "atomic-file.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>
#include <linux/limits.h>
#include <linux/magic.h>
#include <sys/mman.h>
#include <sys/vfs.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "core/base/error.h"

struct WpAtomicFile {
    char *spelt;
    char *path, *hidden; /* NULL for the standard output */
    FILE *stream;
    int fault; /* the first errno */
    bool replaces;
    bool is_copied; /* into its destination, where it cannot take that one's place */
};

static GMutex lock;
static GSList *uncommitted;

/* Those in /proc, as behind /dev/stdout, stand for an open file and not for a name. */
static char *read_link(const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path), *target = g_file_read_link(path, NULL);
    struct statfs disk;
    if (!target || (statfs(folder, &disk) == 0 && disk.f_type == PROC_SUPER_MAGIC))
        return NULL;
    return g_path_is_absolute(target) ? g_strdup(target) : g_build_filename(folder, target, NULL);
}

char *wp_path_follow_links(const char *path)
{
    enum { MOST_LINKS = 40 };
    char *end = g_strdup(path), *next = NULL;
    for (int links = 0; links < MOST_LINKS && (next = read_link(end)); links++) {
        g_free(end);
        end = next;
    }
    return end;
}

const char *wp_path_find_obstacle(const char *path)
{
    g_autofree char *end = wp_path_follow_links(path), *folder = g_path_get_dirname(end);
    GStatBuf old;
    bool exists = g_lstat(end, &old) == 0;
    if (!exists && errno != ENOENT)
        return g_strerror(errno);
    if (exists && !S_ISREG(old.st_mode))
        return S_ISDIR(old.st_mode) ? g_strerror(EISDIR) : _("this is not an ordinary file");
    if (g_access(folder, W_OK | X_OK) != 0)
        return errno == ENOENT ? _("its folder does not exist") : _("its folder is not writable");
    return exists && g_access(end, W_OK) != 0 ? g_strerror(errno) : NULL;
}

static bool refuse(const char *path, const char *cause, GError **error)
{
    return wp_refuse(error, _("\"%s\" cannot be saved: %s"), path, cause);
}

bool wp_path_check_savable(const char *path, GError **error)
{
    const char *obstacle = wp_path_find_obstacle(path);
    return !obstacle || refuse(path, obstacle, error);
}

static bool note(WpAtomicFile *file, bool has_worked)
{
    if (!has_worked && !file->fault)
        file->fault = errno;
    return !file->fault;
}

bool wp_atomic_file_check(const WpAtomicFile *file, GError **error)
{
    return !file->fault || refuse(file->spelt, g_strerror(file->fault), error);
}

/* Access lists are among them. Returns whether all could be set. */
static bool copy_attributes(const char *from, int to)
{
    g_autofree char *names = g_malloc(XATTR_LIST_MAX), *value = g_malloc(XATTR_SIZE_MAX);
    fremovexattr(to, "system.posix_acl_access"); /* which it may have from its folder */
    bool has_all = true;
    ssize_t length = listxattr(from, names, XATTR_LIST_MAX);
    for (const char *name = names; name < names + length; name += strlen(name) + 1) {
        ssize_t size = getxattr(from, name, value, XATTR_SIZE_MAX);
        has_all &= size >= 0 && fsetxattr(to, name, value, size, 0) == 0;
    }
    return has_all;
}

/* Only root can give a file away, so another user's file is written into and not replaced. */
static void inherit(WpAtomicFile *file, int descriptor, const GStatBuf *old)
{
    GStatBuf own;
    bool has_owner =
        (fstat(descriptor, &own) == 0 && own.st_uid == old->st_uid && own.st_gid == old->st_gid) ||
        fchown(descriptor, old->st_uid, old->st_gid) == 0;
    file->is_copied = !has_owner || !copy_attributes(file->path, descriptor);
    if (!file->is_copied)
        fchmod(descriptor, old->st_mode & ACCESSPERMS);
}

static int create_hidden(WpAtomicFile *file)
{
    g_autofree char *folder = g_path_get_dirname(file->path);
    file->hidden = g_build_filename(folder, ".warpaint-XXXXXX", NULL);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    int descriptor = g_mkstemp_full(file->hidden, O_RDWR | O_CLOEXEC, file->replaces ? 0600 : 0666);
    if (note(file, descriptor >= 0))
        uncommitted = g_slist_prepend(uncommitted, file);
    return descriptor;
}

static bool open_stream(WpAtomicFile *file, int descriptor, GError **error)
{
    if (note(file, descriptor >= 0) && !note(file, (file->stream = fdopen(descriptor, "w+"))))
        close(descriptor);
    return wp_atomic_file_check(file, error);
}

WpAtomicFile *wp_atomic_file_new(const char *path, GError **error)
{
    if (!wp_path_check_savable(path, error))
        return NULL;
    GStatBuf old;
    g_autoptr(WpAtomicFile) file = g_new0(WpAtomicFile, 1);
    file->spelt = g_strdup(path);
    file->path = wp_path_follow_links(path);
    file->replaces = g_stat(file->path, &old) == 0;
    if (!open_stream(file, create_hidden(file), error))
        return NULL;
    if (file->replaces)
        inherit(file, fileno(file->stream), &old);
    return g_steal_pointer(&file);
}

WpAtomicFile *wp_atomic_file_new_printed(GError **error)
{
    g_autoptr(WpAtomicFile) file = g_new0(WpAtomicFile, 1);
    file->spelt = g_strdup("-");
    file->is_copied = true;
    return open_stream(file, memfd_create("warpaint", MFD_CLOEXEC), error) ? g_steal_pointer(&file)
                                                                           : NULL;
}

void wp_atomic_file_free(WpAtomicFile *file)
{
    if (file->stream)
        (void)fclose(file->stream);
    g_mutex_lock(&lock);
    if (g_slist_find(uncommitted, file))
        g_unlink(file->hidden);
    uncommitted = g_slist_remove(uncommitted, file);
    g_mutex_unlock(&lock);
    g_free(file->spelt);
    g_free(file->path);
    g_free(file->hidden);
    g_free(file);
}

void wp_atomic_files_abandon(void)
{
    g_mutex_lock(&lock); /* for good, so that no other appears */
    for (GSList *each = uncommitted; each; each = each->next)
        g_unlink(((WpAtomicFile *)each->data)->hidden);
}

gint64 wp_atomic_file_write(WpAtomicFile *file, const void *bytes, gint64 count)
{
    return note(file, fwrite(bytes, 1, count, file->stream) == (size_t)count) ? count : -1;
}

/* A stream must be placed anew between reading and writing. */
gint64 wp_atomic_file_read(WpAtomicFile *file, void *bytes, gint64 count)
{
    bool is_read = wp_atomic_file_seek(file, 0, SEEK_CUR) >= 0 &&
                   note(file, fread(bytes, 1, count, file->stream) == (size_t)count);
    return is_read && wp_atomic_file_seek(file, 0, SEEK_CUR) >= 0 ? count : -1;
}

gint64 wp_atomic_file_seek(WpAtomicFile *file, gint64 offset, int whence)
{
    return note(file, fseeko(file->stream, offset, whence) == 0) ? ftello(file->stream) : -1;
}

bool wp_atomic_file_close(WpAtomicFile *file, GError **error)
{
    /* Or a power cut could leave neither the old file nor the new one. */
    if (file->stream && note(file, fflush(file->stream) == 0) && file->replaces)
        note(file, fsync(fileno(file->stream)) == 0);
    if (file->stream && !file->is_copied)
        note(file, fclose(g_steal_pointer(&file->stream)) == 0);
    return wp_atomic_file_check(file, error);
}

static void copy_into(WpAtomicFile *file, FILE *destination)
{
    char bytes[BUFSIZ];
    wp_atomic_file_seek(file, 0, SEEK_SET);
    for (size_t count; !file->fault && (count = fread(bytes, 1, sizeof bytes, file->stream)) > 0;)
        note(file, fwrite(bytes, 1, count, destination) == count);
    note(file, !ferror(file->stream) && fflush(destination) == 0);
}

/* The room is claimed first, so that a full disk leaves the old content. */
static void copy_over_old(WpAtomicFile *file)
{
    gint64 size = wp_atomic_file_seek(file, 0, SEEK_END);
    FILE *old = fopen(file->path, "r+e");
    if (!note(file, old != NULL) || !old)
        return;
    note(file, size == 0 || fallocate(fileno(old), FALLOC_FL_KEEP_SIZE, 0, size) == 0 ||
                   errno == EOPNOTSUPP);
    copy_into(file, old);
    if (!file->fault)
        note(file, ftruncate(fileno(old), size) == 0 && fsync(fileno(old)) == 0);
    note(file, fclose(old) == 0);
}

bool wp_atomic_file_commit(WpAtomicFile *file, GError **error)
{
    if (!wp_atomic_file_close(file, error))
        return false;
    if (!file->path) { /* without the lock, since a pipe can block for ever */
        copy_into(file, stdout);
        clearerr(stdout); /* this file tells of it */
        return wp_atomic_file_check(file, error);
    }
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    if (file->is_copied)
        copy_over_old(file);
    else if (note(file, g_rename(file->hidden, file->path) == 0))
        uncommitted = g_slist_remove(uncommitted, file);
    return wp_atomic_file_check(file, error);
}

bool wp_atomic_file_save(const char *path, const void *bytes, gssize count, GError **error)
{
    g_autoptr(WpAtomicFile) file = wp_atomic_file_new(path, error);
    if (file)
        wp_atomic_file_write(file, bytes, count < 0 ? (gint64)strlen(bytes) : count);
    return file && wp_atomic_file_commit(file, error);
}
