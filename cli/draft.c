#include "draft.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "error.h"

struct WpDraft {
    char *spelt, *path, *hidden;
    FILE *file;
    int fault; /* the first errno */
    bool replaces;
};

static GMutex lock;
static GSList *unpublished;

static void *await_signal(void *signals)
{
    int number = 0;
    sigwait(signals, &number);
    g_mutex_lock(&lock); /* for good, so that no other draft appears */
    for (GSList *each = unpublished; each; each = each->next)
        g_unlink(((WpDraft *)each->data)->hidden);
    /* A shell's loop stops only if the signal itself has ended the program. */
    pthread_sigmask(SIG_UNBLOCK, signals, NULL);
    (void)raise(number);
    return NULL;
}

void wp_drafts_watch_signals(void)
{
    static const int endings[] = {SIGINT, SIGTERM, SIGHUP};
    static sigset_t signals;
    sigemptyset(&signals);
    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++) {
        struct sigaction inherited = {0};
        sigaction(endings[i], NULL, &inherited);
        if (inherited.sa_handler != SIG_IGN) /* as under nohup */
            sigaddset(&signals, endings[i]);
    }
    pthread_sigmask(SIG_BLOCK, &signals, NULL);
    g_thread_unref(g_thread_new("signals", await_signal, &signals));

    /* These become errors of the write that meets them. */
    (void)signal(SIGXFSZ, SIG_IGN);
    (void)signal(SIGPIPE, SIG_IGN);
}

static bool note(WpDraft *draft, bool has_worked)
{
    if (!has_worked && !draft->fault)
        draft->fault = errno;
    return !draft->fault;
}

bool wp_draft_check(const WpDraft *draft, GError **error)
{
    if (draft->fault)
        g_set_error(error, WP_ERROR, WP_ERROR_INPUT, _("\"%s\" cannot be saved: %s"), draft->spelt,
                    g_strerror(draft->fault));
    return !draft->fault;
}

static int create(WpDraft *draft)
{
    g_autofree char *folder = g_path_get_dirname(draft->path);
    draft->hidden = g_build_filename(folder, ".warpaint-XXXXXX", NULL);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    int descriptor = g_mkstemp_full(draft->hidden, O_RDWR | O_CLOEXEC, 0666);
    if (note(draft, descriptor >= 0))
        unpublished = g_slist_prepend(unpublished, draft);
    return descriptor;
}

WpDraft *wp_draft_new(const char *path, GError **error)
{
    GStatBuf old;
    g_autoptr(WpDraft) draft = g_new0(WpDraft, 1);
    draft->spelt = g_strdup(path);
    draft->replaces = g_stat(path, &old) == 0;
    if (draft->replaces && !S_ISREG(old.st_mode)) {
        g_set_error(error, WP_ERROR, WP_ERROR_INPUT, _("\"%s\" cannot be saved: %s"), path,
                    _("this is not an ordinary file"));
        return NULL;
    }
    /* A link stays a link, and a protected file stays protected. */
    draft->path = draft->replaces ? realpath(path, NULL) : g_strdup(path);
    if (note(draft, draft->path && (!draft->replaces || g_access(path, W_OK) == 0))) {
        int descriptor = create(draft);
        if (!draft->fault && draft->replaces)
            fchmod(descriptor, old.st_mode & ACCESSPERMS);
        if (!draft->fault)
            note(draft, (draft->file = fdopen(descriptor, "w+")) != NULL);
    }
    return wp_draft_check(draft, error) ? g_steal_pointer(&draft) : NULL;
}

void wp_draft_free(WpDraft *draft)
{
    if (draft->file)
        (void)fclose(draft->file);
    g_mutex_lock(&lock);
    if (g_slist_find(unpublished, draft))
        g_unlink(draft->hidden);
    unpublished = g_slist_remove(unpublished, draft);
    g_mutex_unlock(&lock);
    g_free(draft->spelt);
    g_free(draft->path);
    g_free(draft->hidden);
    g_free(draft);
}

gint64 wp_draft_write(WpDraft *draft, const void *bytes, gint64 count)
{
    return note(draft, fwrite(bytes, 1, count, draft->file) == (size_t)count) ? count : -1;
}

gint64 wp_draft_read(WpDraft *draft, void *bytes, gint64 count)
{
    size_t done = fread(bytes, 1, count, draft->file);
    return note(draft, !ferror(draft->file)) ? (gint64)done : -1;
}

gint64 wp_draft_seek(WpDraft *draft, gint64 offset, int whence)
{
    return note(draft, fseeko(draft->file, offset, whence) == 0) ? ftello(draft->file) : -1;
}

bool wp_draft_close(WpDraft *draft, GError **error)
{
    /* Or a power cut could leave neither the old file nor the new one. */
    if (note(draft, fflush(draft->file) == 0) && draft->replaces)
        note(draft, fsync(fileno(draft->file)) == 0);
    note(draft, fclose(g_steal_pointer(&draft->file)) == 0);
    return wp_draft_check(draft, error);
}

bool wp_draft_publish(WpDraft *draft, GError **error)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    if (note(draft, g_rename(draft->hidden, draft->path) == 0))
        unpublished = g_slist_remove(unpublished, draft);
    return wp_draft_check(draft, error);
}
