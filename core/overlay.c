#include "overlay.h"

/* Cairo's surfaces end at 32,767 pixels a side, so larger images need tiles anyway. */
enum { TILE = 2048 };

static void draw_tile(WpImage *coverage, WpRect area, WpDrawFunc *draw, const void *data,
                      GError **error)
{
    cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_A8, area.width, area.height);
    cairo_t *cairo = cairo_create(surface);
    cairo_translate(cairo, 0.5 - area.x, 0.5 - area.y);
    draw(cairo, area, data);
    cairo_surface_flush(surface);

    if (cairo_status(cairo) == CAIRO_STATUS_SUCCESS) {
        const guint8 *pixels = cairo_image_surface_get_data(surface);
        size_t stride = cairo_image_surface_get_stride(surface);
        for (int y = 0; y < area.height; y++)
            memcpy(wp_image_at(coverage, area.x, area.y + y), pixels + y * stride, area.width);
    } else {
        g_set_error_literal(error, WP_ERROR, WP_ERROR_MEMORY,
                            cairo_status_to_string(cairo_status(cairo)));
    }
    cairo_destroy(cairo);
    cairo_surface_destroy(surface);
}

static WpPixel to_linear(guint32 color, bool gray)
{
    float parts[4];
    for (int i = 0; i < 4; i++)
        parts[i] = (float)(color >> (24 - 8 * i) & 0xff) / UINT8_MAX;
    WpPixel p =
        wp_pixel(wp_to_linear(parts[0]), wp_to_linear(parts[1]), wp_to_linear(parts[2]), parts[3]);
    return gray ? wp_pixel(wp_luminance(p), wp_luminance(p), wp_luminance(p), p.a) : p;
}

void wp_overlay_draw(WpBackend *backend, WpView sheet, guint32 color, WpDrawFunc *draw,
                     const void *data)
{
    if (!wp_backend_ok(backend))
        return;
    g_autoptr(WpImage) coverage = wp_image_new(
        sheet.width, sheet.height, (WpFormat){WP_U8, WP_LINEAR, 1, false}, &backend->error);
    if (!coverage)
        return;
    for (int y = 0; y < sheet.height; y += TILE)
        for (int x = 0; x < sheet.width && wp_backend_ok(backend); x += TILE)
            draw_tile(coverage,
                      (WpRect){x, y, MIN(TILE, sheet.width - x), MIN(TILE, sheet.height - y)}, draw,
                      data, &backend->error);

    g_auto(WpBuffer) mask = wp_buffer_from_host(backend, wp_image_view(coverage));
    WpCombine paint = {.kind = WP_COMBINE_PAINT,
                       .color = to_linear(color, sheet.format.colors == 1)};
    sheet.space = WP_LINEAR;
    backend->combine(backend, paint, &mask.view, 1, &sheet);
}
