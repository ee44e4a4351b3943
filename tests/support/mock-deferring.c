#include "core/backend/cpu/cpu.h"
#include "mock.h"

/* A task, an upload into `task.out`, or the release of `task.out.pixels`. */
typedef struct {
    enum { RUN, UPLOAD, RELEASE } kind;
    WpTask task; /* with copies of its arguments and blobs */
} Deferred;

static WpBackend prompt;
static GHashTable *queues; /* a GArray of Deferred for each mock */
G_LOCK_DEFINE_STATIC(queues);

static GArray *queue_of(WpBackend *self)
{
    G_LOCK(queues);
    GArray *queue = g_hash_table_lookup(queues, self);
    G_UNLOCK(queues);
    return queue;
}

static WpBytes keep(WpBytes bytes)
{
    return (WpBytes){g_memdup2(bytes.data, bytes.size), bytes.size};
}

static void defer(WpBackend *self, Deferred work)
{
    work.task.args = keep(work.task.args);
    for (int i = 0; i < WP_MAX_BLOBS; i++)
        work.task.blobs[i] = keep(work.task.blobs[i]);
    g_array_append_val(queue_of(self), work);
}

static void catch_up(WpBackend *self)
{
    GArray *queue = queue_of(self);
    g_autoptr(WpBackend) cpu = wp_cpu_new(wp_cpu_best_kernels(), 1);
    for (guint i = 0; i < queue->len; i++) {
        const Deferred *work = &g_array_index(queue, Deferred, i);
        if (work->kind == RUN)
            wp_backend_run(cpu, &work->task);
        else if (work->kind == UPLOAD)
            wp_backend_write(cpu, work->task.args.data, &work->task.out);
        else
            free(work->task.out.pixels);
        g_free((void *)work->task.args.data);
        for (int k = 0; k < WP_MAX_BLOBS; k++)
            g_free((void *)work->task.blobs[k].data);
    }
    g_array_set_size(queue, 0);
    wp_backend_finish(cpu, self->error ? NULL : &self->error);
}

static void run(WpBackend *self, const WpTask *task)
{
    defer(self, (Deferred){RUN, *task});
    if (task->reply)
        catch_up(self);
}

static void upload(WpBackend *self, const void *host, const WpView *dst)
{
    if (wp_backend_ok(self))
        defer(self, (Deferred){UPLOAD, {.out = *dst, .args = {host, wp_view_bytes(dst)}}});
}

static void download(WpBackend *self, const WpView *src, void *host)
{
    catch_up(self);
    prompt.download(self, src, host);
}

/* The room is free at once, since whatever takes it comes later in the order. */
static void release(WpBackend *self, void *pixels, size_t bytes)
{
    prompt.release(self, NULL, bytes);
    defer(self, (Deferred){RELEASE, {.out.pixels = pixels}});
}

static void destroy(WpBackend *self)
{
    catch_up(self);
    G_LOCK(queues);
    g_hash_table_remove(queues, self);
    G_UNLOCK(queues);
    prompt.destroy(self);
}

WpBackend *mock_gpu_new_deferring(void)
{
    WpBackend *mock = mock_gpu_new();
    G_LOCK(queues);
    prompt = *mock;
    if (!queues)
        queues = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    g_hash_table_insert(queues, mock, g_array_new(FALSE, FALSE, sizeof(Deferred)));
    G_UNLOCK(queues);
    mock->run = run;
    mock->upload = upload;
    mock->download = download;
    mock->release = release;
    mock->wait = catch_up;
    mock->destroy = destroy;
    return mock;
}
