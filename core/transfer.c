#include "transfer.h"

/* The first band's way down, and the last one's way up, are all that a caller waits for. */
enum { BAND_BYTES = 4 << 20 };

static int band_rows(WpView view)
{
    return (int)MAX(1, BAND_BYTES / (view.width * wp_format_bytes(view.format)));
}

static WpView rows_of(WpView view, int first, int count)
{
    view.pixels = wp_view_at(&view, 0, first);
    view.height = MIN(count, view.height - first);
    return view;
}

void wp_transfer_in(WpBackend *backend, const WpInput *input, WpView source)
{
    /* While this thread has nothing else to do, it takes the page faults off the critical path. */
    WpFlow *flow = input->flow;
    if (flow)
        wp_image_fault_in(input->image);
    if (flow && flow->result && backend->uses_host_memory)
        wp_image_fault_in(flow->result);

    for (int y = 0; y < source.height && wp_backend_ok(backend); y += band_rows(source)) {
        WpView band = rows_of(source, y, band_rows(source));
        wp_flow_await_input(flow, y + band.height);
        if (!backend->uses_host_memory)
            backend->upload(backend, wp_image_at(input->image, 0, y), &band);
    }
}

static void download(WpBackend *backend, WpView output, int first, int count, WpImage *result)
{
    if (!backend->uses_host_memory && wp_backend_ok(backend))
        backend->download(backend, (WpView[]){rows_of(output, first, count)},
                          wp_image_at(result, 0, first));
}

/* Returns the rows of a band, which here is one row of tiles. */
static int survey(WpBackend *backend, WpView output, WpFlow *flow)
{
    int side = flow->tile_side;
    WpView shape = {NULL,
                    wp_divide_up(output.width, side),
                    wp_divide_up(output.height, side),
                    {WP_U8, WP_LINEAR, 1, false},
                    WP_LINEAR,
                    false};
    g_auto(WpBuffer) flags = wp_buffer_new(backend, shape);
    backend->survey(backend, &output, side, flags.view.pixels);
    wp_backend_read(backend, &flags.view, flow->is_even);
    for (int y = 0; y < output.height; y += side)
        download(backend, output, y, 1, flow->result);
    return side;
}

static bool has_even_band(const WpFlow *flow, int y)
{
    if (!flow || !flow->is_even)
        return false;
    size_t columns = wp_divide_up(flow->result->width, flow->tile_side);
    return !memchr(flow->is_even + y / flow->tile_side * columns, false, columns);
}

void wp_transfer_out(WpBackend *backend, WpView output, WpImage *result, WpFlow *flow)
{
    bool surveys = flow && flow->is_even;
    int rows = surveys ? survey(backend, output, flow) : band_rows(output);
    for (int y = 0; y < output.height && wp_backend_ok(backend); y += rows) {
        /* The writer may be looking at a survey's first rows already. */
        if (!has_even_band(flow, y))
            download(backend, output, y + surveys, rows - surveys, result);
        if (wp_backend_ok(backend))
            wp_flow_deliver(flow, MIN(y + rows, output.height));
    }
}
