#include "transfer.h"

#include "core/backend/primitives/find-uniform-tiles.h"

/* The first band's way down, and the last one's way up, are all that a caller waits for. */
enum { BAND_BYTES = 4 << 20 };

static int band_rows(WpView view, int tile_height)
{
    size_t bytes = tile_height ? WP_WINDOW_BYTES : BAND_BYTES;
    int rows = (int)MAX(1, bytes / (view.width * wp_format_bytes(view.format)));
    return tile_height && rows > tile_height ? rows - rows % tile_height : rows;
}

static WpView rows_of(WpView view, int first, int count)
{
    view.pixels = wp_view_at(&view, 0, first);
    view.height = MIN(count, view.height - first);
    return view;
}

void wp_transfer_in(WpBackend *backend, const WpPlan *plan, WpView source)
{
    const WpInput *input = &plan->input;
    void *window = input->source.tile_height && !plan->needs_original ? backend->window : NULL;
    int rows = band_rows(source, input->source.tile_height);
    for (int y = 0; y < source.height && wp_backend_ok(backend); y += rows) {
        WpView band = rows_of(source, y, rows);
        void *host = window ? window : wp_image_at(input->image, 0, y);
        wp_rows_fetch(&input->source, (WpRows){y, band.height, host});
        if (!backend->uses_host_memory)
            backend->upload(backend, host, &band);
    }
}

static void find_uniform_tiles(WpBackend *backend, WpView output, const WpRowSink *sink)
{
    WpView shape = {.width = (int)wp_uniform_tiles_pitch(sink),
                    .height = wp_divide_up(output.height, sink->tile_side),
                    .format = {WP_U8, WP_LINEAR, 1, false}};
    g_auto(WpBuffer) records = wp_buffer_new(backend, shape);
    wp_find_uniform_tiles(backend, &output, sink->tile_side, &records.view);
    wp_backend_read(backend, &records.view, sink->uniform_tiles);
}

static bool has_only_uniform_tiles(const WpRowSink *sink, int y)
{
    for (int x = 0; sink->uniform_tiles && x < sink->image->width; x += sink->tile_side)
        if (!wp_uniform_tile_color(sink, x / sink->tile_side, y / sink->tile_side))
            return false;
    return sink->uniform_tiles != NULL;
}

void wp_transfer_out(WpBackend *backend, const WpRowSink *sink, WpView output, WpImage *result,
                     int first_row)
{
    if (sink->uniform_tiles)
        find_uniform_tiles(backend, output, sink);
    void *window = sink->tile_height ? backend->window : NULL;
    int rows = sink->uniform_tiles ? sink->tile_side : band_rows(output, sink->tile_height);
    for (int y = first_row; y < output.height && wp_backend_ok(backend); y += rows) {
        WpView band = rows_of(output, y, rows);
        void *host = window ? window : wp_image_at(result, 0, y);
        if (!backend->uses_host_memory && !has_only_uniform_tiles(sink, y))
            backend->download(backend, &band, host);
        if (wp_backend_ok(backend))
            wp_rows_store(sink, (WpRows){y, band.height, host});
    }
}
