#include "dispatch.h"

typedef struct {
    WpBackend *gpu;
    GSocketConnection *client;
    GHashTable *buffers; /* the client's, with their sizes */
} Session;

/* Such a context fails at everything. */
static bool is_broken(WpBackend *gpu)
{
    g_clear_error(&gpu->error);
    gpu->wait(gpu);
    bool fails = gpu->error != NULL;
    g_clear_error(&gpu->error);
    return fails;
}

static WpReply answer_request(Session session, const WpRequest *request)
{
    WpBackend *gpu = session.gpu;
    WpView bytes = wp_view_of_bytes(request->view.pixels, request->bytes, 1);
    WpReply reply = {0};
    GError *missing = NULL;
    switch (request->verb) {
    case WP_ASK_ALLOC:
        if ((reply.pointer = gpu->alloc(gpu, request->bytes)))
            g_hash_table_insert(session.buffers, reply.pointer, GSIZE_TO_POINTER(request->bytes));
        break;
    case WP_ASK_UPLOAD:
        gpu->upload(gpu, gpu->window, &bytes);
        break;
    case WP_ASK_DOWNLOAD:
        gpu->download(gpu, &bytes, gpu->window);
        break;
    case WP_ASK_AWAIT:
        gpu->await(gpu, request->slot);
        break;
    case WP_ASK_TRIM:
        gpu->trim(gpu);
        break;
    case WP_ASK_SPARE_MEMORY:
        reply.number = (double)gpu->spare_memory(gpu);
        break;
    case WP_ASK_CONVERSION_BYTES:
        reply.number = (double)gpu->conversion_bytes(gpu, &request->view);
        break;
    case WP_ASK_SECONDS:
        reply.number = gpu->seconds(gpu, request->work);
        break;
    case WP_ASK_START_FFT:
        gpu->start_fft(gpu, &missing);
        wp_reply_take_error(&reply, &missing);
        return reply;
    case WP_ASK_WAIT:
        gpu->wait(gpu);
        break;
    default:
        break;
    }
    wp_reply_take_error(&reply, &gpu->error);
    reply.is_broken = *reply.message && is_broken(gpu);
    return reply;
}

static void release(void *pixels, void *bytes, void *data)
{
    WpBackend *gpu = data;
    gpu->release(gpu, pixels, GPOINTER_TO_SIZE(bytes));
}

/* GIMP cancels a plug-in by killing it. */
static void beat(double progress, void *data)
{
    const Session *session = data;
    WpPulse *pulse = wp_pulse_of(session->gpu);
    pulse->beats++;
    pulse->progress = progress;
    GSocket *socket = g_socket_connection_get_socket(session->client);
    if (pulse->is_cancelled || g_socket_condition_check(socket, G_IO_HUP) & G_IO_HUP)
        g_cancellable_cancel(session->gpu->monitor.cancellable);
}

static bool receive_and_run(GSocketConnection *client, WpBackend *gpu, WpTask task,
                            GByteArray *reply)
{
    g_autoptr(GPtrArray) copies = g_ptr_array_new_with_free_func(g_free);
    for (int i = -1; i < WP_MAX_BLOBS; i++) {
        WpBytes *part = i < 0 ? &task.args : &task.blobs[i];
        void *copy = g_malloc(part->size);
        g_ptr_array_add(copies, copy);
        part->data = copy;
        if (!wp_receive(client, copy, part->size))
            return false;
    }
    task.reply = task.reply ? reply : NULL;
    wp_backend_run(gpu, &task);
    return true;
}

/* Returns whether further requests may follow. */
static bool dispatch(Session session, const WpRequest *request)
{
    WpBackend *gpu = session.gpu;
    g_autoptr(GByteArray) attached = g_byte_array_new();
    gpu->memory_limit = request->memory_limit;
    gpu->progress = request->progress;
    wp_pulse_of(gpu)->beats++;
    if (request->verb == WP_ASK_RUN &&
        !receive_and_run(session.client, gpu, request->task, attached))
        return false;
    if (request->verb == WP_ASK_SEND)
        gpu->send(gpu, gpu->window + request->offset, &request->view, request->slot);
    if (request->verb == WP_ASK_RECEIVE)
        gpu->receive(gpu, &request->view, gpu->window + request->offset, request->slot);
    if (request->verb == WP_ASK_RELEASE) {
        g_hash_table_remove(session.buffers, request->view.pixels);
        gpu->release(gpu, request->view.pixels, request->bytes);
    }
    if (!wp_request_is_answered(request))
        return true;
    WpReply reply = answer_request(session, request);
    reply.attached = attached->len;
    if (request->verb == WP_ASK_WAIT) {
        g_cancellable_reset(gpu->monitor.cancellable);
        wp_pulse_of(gpu)->progress = 0;
    }
    return wp_send(session.client, &reply, sizeof reply) &&
           wp_send(session.client, attached->data, attached->len) && !reply.is_broken;
}

bool wp_dispatch_requests(GSocketConnection *client, WpBackend *gpu)
{
    g_autoptr(GHashTable) buffers = g_hash_table_new(NULL, NULL);
    g_autoptr(GCancellable) cancellable = g_cancellable_new();
    Session session = {gpu, client, buffers};
    gpu->monitor = (WpMonitor){cancellable, beat, &session};
    WpRequest request;
    while (wp_receive(client, &request, sizeof request) && dispatch(session, &request))
        continue;
    gpu->wait(gpu); /* for the transfers that use the buffers */
    g_hash_table_foreach(buffers, release, gpu);
    gpu->monitor = (WpMonitor){0};
    return !is_broken(gpu);
}
