#include "transfer.h"

#include "core/backend/primitives/find-uniform-tiles.h"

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

static int window_rows(WpView view, const WpPort *port)
{
    int rows = (int)(WP_WINDOW_BYTES / (view.width * wp_format_bytes(view.format)));
    return rows < port->tile_height ? rows : rows - rows % port->tile_height;
}

static void fetch_through_window(WpBackend *backend, const WpPort *port, WpView source)
{
    int rows = window_rows(source, port);
    for (int y = 0; y < source.height && wp_backend_ok(backend); y += rows) {
        WpView band = rows_of(source, y, rows);
        port->fetch(port->data, y, band.height, backend->window);
        backend->upload(backend, backend->window, &band);
    }
}

static void store_through_window(WpBackend *backend, const WpPort *port, WpView output)
{
    int rows = window_rows(output, port);
    for (int y = 0; y < output.height && wp_backend_ok(backend); y += rows) {
        WpView band = rows_of(output, y, rows);
        backend->download(backend, &band, backend->window);
        if (wp_backend_ok(backend))
            port->store(port->data, y, band.height, backend->window);
    }
}

void wp_transfer_in(WpBackend *backend, const WpInput *input, WpView source, bool needs_original)
{
    const WpPort *port = input->port;
    if (port && backend->window && !needs_original)
        return fetch_through_window(backend, port, source);
    if (port && wp_backend_ok(backend))
        port->fetch(port->data, 0, source.height, input->image->pixels);
    for (int y = 0; y < source.height && wp_backend_ok(backend); y += band_rows(source)) {
        WpView band = rows_of(source, y, band_rows(source));
        wp_row_stream_await_input(input->stream, y + band.height);
        if (!backend->uses_host_memory)
            backend->upload(backend, wp_image_at(input->image, 0, y), &band);
    }
}

static void survey(WpBackend *backend, WpView output, WpRowStream *stream)
{
    WpView shape = {.width = (int)wp_row_stream_survey_pitch(stream),
                    .height = wp_divide_up(output.height, stream->tile_side),
                    .format = {WP_U8, WP_LINEAR, 1, false}};
    g_auto(WpBuffer) records = wp_buffer_new(backend, shape);
    wp_find_uniform_tiles(backend, &output, stream->tile_side, &records.view);
    wp_backend_read(backend, &records.view, stream->survey);
}

static bool has_only_even_tiles(const WpRowStream *stream, int y)
{
    for (int x = 0; x < stream->result->width; x += stream->tile_side)
        if (!wp_row_stream_tile_color(stream, x / stream->tile_side, y / stream->tile_side))
            return false;
    return true;
}

void wp_transfer_out(WpBackend *backend, const WpInput *input, WpView output, WpImage *result)
{
    const WpPort *port = input->port;
    if (port && backend->window)
        return store_through_window(backend, port, output);
    WpRowStream *stream = input->stream;
    bool surveys = stream && stream->survey;
    if (surveys)
        survey(backend, output, stream);
    int rows = surveys ? stream->tile_side : band_rows(output);
    for (int y = 0; y < output.height && wp_backend_ok(backend); y += rows) {
        WpView band = rows_of(output, y, rows);
        if (!backend->uses_host_memory && !(surveys && has_only_even_tiles(stream, y)))
            backend->download(backend, &band, wp_image_at(result, 0, y));
        if (wp_backend_ok(backend))
            wp_row_stream_deliver(stream, y + band.height);
    }
    if (port && wp_backend_ok(backend))
        port->store(port->data, 0, output.height, result->pixels);
}
