#include "core/backend/cpu/cpu.h"
#include "mock.h"

/* A task; or a transfer to or from `task.out`, or its release. */
typedef struct {
    enum { RUN, UPLOAD, RELEASE, SEND, RECEIVE } kind;
    WpTask task; /* with copies of its arguments and blobs */
    WpProgress progress;
    guint8 *part;
    int slot;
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

static void perform(WpBackend *cpu, const Deferred *work)
{
    cpu->progress = work->progress;
    if (work->kind == RUN)
        wp_backend_run(cpu, &work->task);
    else if (work->kind == RELEASE)
        free(work->task.out.pixels);
    else if (work->kind == RECEIVE)
        wp_backend_read(cpu, &work->task.out, work->part);
    else
        wp_backend_write(cpu, work->kind == SEND ? work->part : work->task.args.data,
                         &work->task.out);
    g_free((void *)work->task.args.data);
    for (int k = 0; k < WP_MAX_BLOBS; k++)
        g_free((void *)work->task.blobs[k].data);
}

/* A GPU reads a transfer's source while later work runs, so a receive that has not been awaited
 * stays in the queue. `slot` is the one that has, or -1 for all. */
static void advance(WpBackend *self, guint end, int slot)
{
    GArray *queue = queue_of(self);
    g_autoptr(WpBackend) cpu = wp_cpu_new(wp_cpu_best_kernels(), 1);
    cpu->monitor = self->monitor;
    guint kept = 0;
    for (guint i = 0; i < end; i++) {
        Deferred work = g_array_index(queue, Deferred, i);
        if (work.kind == RECEIVE && slot >= 0 && work.slot != slot)
            g_array_index(queue, Deferred, kept++) = work;
        else
            perform(cpu, &work);
    }
    g_array_remove_range(queue, kept, end - kept);
    wp_backend_finish(cpu, self->error ? NULL : &self->error);
}

static void catch_up(WpBackend *self)
{
    advance(self, queue_of(self)->len, -1);
}

static void await_slot(WpBackend *self, int slot)
{
    GArray *queue = queue_of(self);
    guint end = 0;
    for (guint i = 0; i < queue->len; i++)
        if (g_array_index(queue, Deferred, i).kind >= SEND &&
            g_array_index(queue, Deferred, i).slot == slot)
            end = i + 1;
    advance(self, end, slot);
}

static void run(WpBackend *self, const WpTask *task)
{
    defer(self, (Deferred){RUN, *task, .progress = self->progress});
    if (task->reply)
        catch_up(self);
}

static void upload(WpBackend *self, const void *host, const WpView *dst)
{
    if (wp_backend_ok(self))
        defer(self, (Deferred){UPLOAD, .task = {.out = *dst, .args = {host, wp_view_bytes(dst)}}});
}

static void download(WpBackend *self, const WpView *src, void *host)
{
    catch_up(self);
    prompt.download(self, src, host);
}

static void send_part(WpBackend *self, const guint8 *part, const WpView *dst, int slot)
{
    if (wp_backend_ok(self))
        defer(self, (Deferred){SEND, {.out = *dst}, .part = (guint8 *)part, .slot = slot});
}

/* NOLINTNEXTLINE(readability-non-const-parameter): it is written later */
static void receive_part(WpBackend *self, const WpView *src, guint8 *part, int slot)
{
    if (wp_backend_ok(self))
        defer(self, (Deferred){RECEIVE, {.out = *src}, .part = part, .slot = slot});
}

/* The room is free at once, since whatever takes it comes later in the order. */
static void release(WpBackend *self, void *pixels, size_t bytes)
{
    prompt.release(self, NULL, bytes);
    defer(self, (Deferred){RELEASE, .task = {.out.pixels = pixels}});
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
    mock->send = send_part;
    mock->receive = receive_part;
    mock->await = await_slot;
    mock->release = release;
    mock->wait = catch_up;
    mock->destroy = destroy;
    return mock;
}
