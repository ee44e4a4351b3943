#include "dispatch.h"

typedef struct {
    WpBackend *gpu;
    void *window;
    GHashTable *buffers; /* the client's, with their sizes */
} Session;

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
        gpu->upload(gpu, session.window, &bytes);
        break;
    case WP_ASK_DOWNLOAD:
        gpu->download(gpu, &bytes, session.window);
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
    case WP_ASK_RUN:
    case WP_ASK_RELEASE:
        break;
    }
    wp_reply_take_error(&reply, &gpu->error);
    /* A broken context fails at everything. */
    reply.is_broken = *reply.message && !wp_backend_finish(gpu, NULL);
    return reply;
}

static void release(void *pixels, void *bytes, void *data)
{
    WpBackend *gpu = data;
    gpu->release(gpu, pixels, GPOINTER_TO_SIZE(bytes));
}

static bool has_gone(GSocketConnection *client)
{
    return g_socket_condition_check(g_socket_connection_get_socket(client), G_IO_HUP) & G_IO_HUP;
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
    gpu->wait(gpu); /* or a queue of work would go on after a Cancel */
    return true;
}

/* Returns whether further requests may follow. */
static bool dispatch(GSocketConnection *client, Session session, const WpRequest *request)
{
    g_autoptr(GByteArray) attached = g_byte_array_new();
    session.gpu->memory_limit = request->memory_limit;
    if (request->verb == WP_ASK_RUN &&
        !receive_and_run(client, session.gpu, request->task, attached))
        return false;
    if (request->verb == WP_ASK_RELEASE) {
        g_hash_table_remove(session.buffers, request->view.pixels);
        session.gpu->release(session.gpu, request->view.pixels, request->bytes);
    }
    if (!wp_request_is_answered(request))
        return true;
    WpReply reply = answer_request(session, request);
    reply.attached = attached->len;
    return wp_send(client, &reply, sizeof reply) &&
           wp_send(client, attached->data, attached->len) && !reply.is_broken;
}

bool wp_dispatch_requests(GSocketConnection *client, WpBackend *gpu, void *window)
{
    g_autoptr(GHashTable) buffers = g_hash_table_new(NULL, NULL);
    WpRequest request;
    while (!has_gone(client) && wp_receive(client, &request, sizeof request))
        if (!dispatch(client, (Session){gpu, window, buffers}, &request))
            break;
    g_hash_table_foreach(buffers, release, gpu);
    g_clear_error(&gpu->error);
    return wp_backend_finish(gpu, NULL);
}
