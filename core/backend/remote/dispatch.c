#include "dispatch.h"

typedef struct {
    WpBackend *gpu;
    void *window;
    GHashTable *buffers; /* the client's, with their sizes */
} Desk;

static void run_primitive(WpBackend *gpu, WpRequest *r, void *attached)
{
    switch (r->verb) {
    case WP_ASK_COMBINE:
        return gpu->combine(gpu, r->combine, r->src, r->count, &r->dst);
    case WP_ASK_CORRELATE:
        r->taps[WP_AXIS_X].weights = attached;
        r->taps[WP_AXIS_Y].weights = (float *)attached + r->taps[WP_AXIS_X].count;
        return gpu->correlate(gpu, r->src, &r->dst, &r->taps[WP_AXIS_X], &r->taps[WP_AXIS_Y],
                              r->edge);
    case WP_ASK_DENSE:
        r->dense.weights = attached;
        return gpu->dense(gpu, r->src, &r->dst, r->count, r->dense, r->edge);
    case WP_ASK_BOX:
        return gpu->box(gpu, r->src, &r->dst, r->radius.x, r->radius.y, r->edge);
    case WP_ASK_REDUCE:
        return gpu->reduce(gpu, r->src, &r->dst, r->axis, r->grids[r->axis], r->edge);
    case WP_ASK_EXPAND:
        return gpu->expand(gpu, r->src, &r->dst, r->grids[WP_AXIS_X], r->grids[WP_AXIS_Y], r->edge);
    case WP_ASK_GRADIENT:
        return gpu->gradient(gpu, r->src, &r->dst, r->gradient, r->edge);
    case WP_ASK_MEASURE_SKY:
        return gpu->measure_sky(gpu, r->in, r->sky);
    case WP_ASK_CLEAN:
        return gpu->clean(gpu, r->in, r->sky, (float)r->number, r->out);
    case WP_ASK_MATCH:
        return gpu->match(gpu, r->src, r->match, r->out);
    case WP_ASK_COVER:
        return gpu->cover(gpu, r->src, r->match, r->in, r->flag, &r->dst);
    case WP_ASK_LABEL:
        return gpu->label(gpu, r->shape, r->in, r->flag, r->out);
    case WP_ASK_SWEEP:
        return gpu->op(gpu, r->op);
    case WP_ASK_LIGHT:
        return gpu->light(gpu, r->src, r->out);
    case WP_ASK_THIN:
        return gpu->thin(gpu, &r->nms, r->candidates, r->out);
    case WP_ASK_CENSUS:
        return gpu->search(gpu, &r->search);
    case WP_ASK_FIND_LINES:
        return gpu->find_lines(gpu, &r->line_search);
    case WP_ASK_GLANCE:
        return gpu->glance(gpu, r->src, r->count, r->glance, &r->dst);
    case WP_ASK_MARK:
        return gpu->mark(gpu, attached, r->count, r->number, &r->dst);
    default:
        return gpu->survey(gpu, r->src, r->count, r->out);
    }
}

static void find_peaks(WpBackend *gpu, const WpRequest *request, GByteArray *answer)
{
    g_autoptr(GArray) peaks = g_array_new(FALSE, FALSE, sizeof(WpPeak));
    gpu->peaks(gpu, &request->peak_search, peaks);
    g_byte_array_append(answer, (guint8 *)peaks->data, peaks->len * sizeof(WpPeak));
}

static void run_fft(WpBackend *gpu, WpRequest *r, const float *weights, GByteArray *answer)
{
    g_autofree bool *unbounded = g_new0(bool, r->plan.frames);
    r->dense.weights = weights;
    gpu->fft(gpu, r->src, &r->dst, r->plan, r->dense, r->edge, unbounded);
    g_byte_array_append(answer, (guint8 *)unbounded, r->plan.frames);
}

static WpReply answer_request(Desk desk, WpRequest *request, void *attached, GByteArray *answer)
{
    WpBackend *gpu = desk.gpu;
    WpView bytes = {request->out, (int)request->bytes, 1, {WP_U8, WP_LINEAR, 1, false}, WP_LINEAR,
                    false};
    WpReply reply = {0};
    GError *missing = NULL;
    switch (request->verb) {
    case WP_ASK_ALLOC:
        if ((reply.pointer = gpu->alloc(gpu, request->bytes)))
            g_hash_table_insert(desk.buffers, reply.pointer, GSIZE_TO_POINTER(request->bytes));
        break;
    case WP_ASK_UPLOAD:
        gpu->upload(gpu, desk.window, &bytes);
        break;
    case WP_ASK_DOWNLOAD:
        gpu->download(gpu, &bytes, desk.window);
        break;
    case WP_ASK_TRIM:
        gpu->trim(gpu);
        break;
    case WP_ASK_SPARE_MEMORY:
        reply.number = (double)gpu->spare_memory(gpu);
        break;
    case WP_ASK_CONVERSION_BYTES:
        reply.number = (double)gpu->conversion_bytes(gpu, &request->dst);
        break;
    case WP_ASK_SECONDS:
        reply.number = gpu->seconds(gpu, request->work);
        break;
    case WP_ASK_START_FFT:
        gpu->start_fft(gpu, &missing);
        wp_reply_take_error(&reply, &missing);
        return reply;
    case WP_ASK_FFT:
        run_fft(gpu, request, attached, answer);
        break;
    case WP_ASK_PEAKS:
        find_peaks(gpu, request, answer);
        break;
    default:
        gpu->wait(gpu);
    }
    wp_reply_take_error(&reply, &gpu->error);
    /* A broken context fails at everything. */
    reply.is_broken = *reply.message && !wp_backend_finish(gpu, NULL);
    reply.attached = answer->len;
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

bool wp_dispatch_requests(GSocketConnection *client, WpBackend *gpu, void *window)
{
    g_autoptr(GHashTable) buffers = g_hash_table_new(NULL, NULL);
    WpRequest request;
    while (!has_gone(client) && wp_receive(client, &request, sizeof request)) {
        g_autofree void *attached = g_malloc(request.attached);
        if (!wp_receive(client, attached, request.attached))
            break;
        gpu->memory_limit = request.memory_limit;
        if (request.verb == WP_ASK_RELEASE) {
            g_hash_table_remove(buffers, request.out);
            gpu->release(gpu, request.out, request.bytes);
        } else if (request.verb < WP_FIRST_ANSWERED) {
            run_primitive(gpu, &request, attached);
            gpu->wait(gpu); /* or a queue of work would go on after a Cancel */
        } else {
            g_autoptr(GByteArray) answer = g_byte_array_new();
            WpReply reply =
                answer_request((Desk){gpu, window, buffers}, &request, attached, answer);
            if (!wp_send(client, &reply, sizeof reply) ||
                !wp_send(client, answer->data, answer->len) || reply.is_broken)
                break;
        }
    }
    g_hash_table_foreach(buffers, release, gpu);
    g_clear_error(&gpu->error);
    return wp_backend_finish(gpu, NULL);
}
