#include "overlay.h"

#include "mask.h"

/* In the sheet's own space, so that no pixel needs the curve. */
static WpPixel to_sheet(guint32 color, WpFormat format)
{
    float parts[4];
    for (int i = 0; i < 4; i++)
        parts[i] = (float)(color >> (24 - 8 * i) & 0xff) / UINT8_MAX;
    WpPixel light =
        wp_pixel(wp_to_linear(parts[0]), wp_to_linear(parts[1]), wp_to_linear(parts[2]), parts[3]);
    if (format.colors == 3)
        return format.space == WP_LINEAR ? light : wp_pixel(parts[0], parts[1], parts[2], parts[3]);
    float gray = wp_change_space(wp_luminance(light), WP_LINEAR, format.space);
    return wp_pixel(gray, gray, gray, parts[3]);
}

void wp_overlay_paint(WpBackend *backend, WpView sheet, WpView coverage, guint32 color,
                      float opacity)
{
    WpCombine paint = {.kind = WP_COMBINE_PAINT, .color = to_sheet(color, sheet.format)};
    paint.color.a *= opacity;
    sheet.space = sheet.format.space;
    backend->combine(backend, paint, &coverage, 1, &sheet);
}

static WpImage *repeat(const WpImage *pattern, WpRect area, GError **error)
{
    WpImage *image = wp_image_new(area.width, area.height, pattern->format, error);
    for (int y = 0; image && y < area.height; y++) {
        for (int x = 0, run; x < area.width; x += run) {
            int from = (area.x + x) % pattern->width;
            run = MIN(pattern->width - from, area.width - x);
            memcpy(wp_image_at(image, x, y),
                   wp_image_at(pattern, from, (area.y + y) % pattern->height),
                   run * wp_format_bytes(pattern->format));
        }
    }
    return image;
}

void wp_overlay_pattern(WpBackend *backend, WpView sheet, WpView coverage, const WpImage *pattern,
                        WpPoint origin, float opacity)
{
    WpRect area = {origin.x, origin.y, sheet.width, sheet.height};
    g_autoptr(WpImage) repeated =
        wp_backend_ok(backend) ? repeat(pattern, area, &backend->error) : NULL;
    if (!repeated)
        return;
    g_auto(WpBuffer) paint = wp_buffer_from_host(backend, wp_image_view(repeated));
    WpView colors = wp_view_in(paint.view, WP_LINEAR);
    if (sheet.format.colors < colors.format.colors)
        backend->combine(backend, (WpCombine){.kind = WP_COMBINE_LUMINANCE}, &colors, 1, &colors);
    colors.space = sheet.space = sheet.format.space;
    backend->combine(backend, (WpCombine){.kind = WP_COMBINE_MASK}, (WpView[]){colors, coverage}, 2,
                     &sheet);
    if (opacity < 1)
        backend->combine(backend, (WpCombine){.kind = WP_COMBINE_FADE, .opacity = opacity}, &sheet,
                         1, &sheet);
}

void wp_overlay_draw(WpBackend *backend, WpView sheet, guint32 color, const GArray *marks,
                     double width)
{
    g_auto(WpBuffer) coverage = wp_buffer_new(backend, wp_view_coverage(sheet));
    backend->mark(backend, (const WpMark *)marks->data, (int)marks->len, width, &coverage.view);
    wp_overlay_paint(backend, sheet, coverage.view, color, 1);
}
