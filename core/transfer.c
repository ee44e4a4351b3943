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
    for (int y = 0; y < source.height && wp_backend_ok(backend); y += band_rows(source)) {
        WpView band = rows_of(source, y, band_rows(source));
        wp_flow_await_input(input->flow, y + band.height);
        if (!backend->uses_host_memory)
            backend->upload(backend, wp_image_at(input->image, 0, y), &band);
    }
}

static void survey(WpBackend *backend, WpView output, WpFlow *flow)
{
    WpView shape = {.width = (int)wp_flow_survey_pitch(flow),
                    .height = wp_divide_up(output.height, flow->tile_side),
                    .format = {WP_U8, WP_LINEAR, 1, false}};
    g_auto(WpBuffer) records = wp_buffer_new(backend, shape);
    backend->survey(backend, &output, flow->tile_side, records.view.pixels);
    wp_backend_read(backend, &records.view, flow->survey);
}

static bool has_only_even_tiles(const WpFlow *flow, int y)
{
    for (int x = 0; x < flow->result->width; x += flow->tile_side)
        if (!wp_flow_tile_color(flow, x / flow->tile_side, y / flow->tile_side))
            return false;
    return true;
}

void wp_transfer_out(WpBackend *backend, WpView output, WpImage *result, WpFlow *flow)
{
    bool surveys = flow && flow->survey;
    if (surveys)
        survey(backend, output, flow);
    int rows = surveys ? flow->tile_side : band_rows(output);
    for (int y = 0; y < output.height && wp_backend_ok(backend); y += rows) {
        WpView band = rows_of(output, y, rows);
        if (!backend->uses_host_memory && !(surveys && has_only_even_tiles(flow, y)))
            backend->download(backend, &band, wp_image_at(result, 0, y));
        if (wp_backend_ok(backend))
            wp_flow_deliver(flow, y + band.height);
    }
}
