#include "overlay.h"

#include "core/algo/masks/mask.h"
#include "core/backend/cpu/convert.h"
#include "core/backend/primitives/draw-shapes.h"
#include "core/backend/primitives/pointwise.h"

void wp_overlay_paint(WpBackend *backend, WpView sheet, WpView coverage, guint32 color,
                      const WpProfile *profile, float opacity)
{
    WpPointwise paint = {.kind = WP_POINTWISE_PAINT, .color = wp_pixel_of_color(color)};
    paint.color.a *= opacity;
    /* In the sheet's own space, so that no pixel needs the curve. */
    wp_profile_from_srgb(profile, sheet.format, &paint.color, 1);
    sheet.space = sheet.format.space;
    wp_pointwise(backend, paint, &coverage, 1, &sheet);
}

/* With the values that the sheet stores for its colours. */
static WpImage *convert_pattern(const WpImage *pattern, const WpProfile *profile, WpFormat sheet,
                                GError **error)
{
    WpImage *colors =
        wp_image_convert(pattern, (WpFormat){WP_FLOAT, WP_PERCEPTUAL, 3, true}, NULL, error);
    if (colors) {
        wp_profile_from_srgb(profile, sheet, (WpPixel *)colors->pixels,
                             (size_t)colors->width * colors->height);
        colors->format.space = sheet.space;
    }
    return colors;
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
                        const WpProfile *profile, WpPoint origin, float opacity)
{
    g_autoptr(WpImage) converted =
        profile && wp_backend_ok(backend)
            ? convert_pattern(pattern, profile, sheet.format, &backend->error)
            : NULL;
    pattern = converted ? converted : pattern;
    WpRect area = {origin.x, origin.y, sheet.width, sheet.height};
    g_autoptr(WpImage) repeated =
        wp_backend_ok(backend) ? repeat(pattern, area, &backend->error) : NULL;
    if (!repeated)
        return;
    g_auto(WpBuffer) paint = wp_buffer_from_host(backend, wp_image_view(repeated));
    WpView colors = wp_view_in(paint.view, WP_LINEAR);
    if (!converted && sheet.format.colors < colors.format.colors)
        wp_pointwise(backend, (WpPointwise){.kind = WP_POINTWISE_LUMINANCE}, &colors, 1, &colors);
    colors.space = sheet.space = sheet.format.space;
    wp_pointwise(backend, (WpPointwise){.kind = WP_POINTWISE_MASK}, (WpView[]){colors, coverage}, 2,
                 &sheet);
    if (opacity < 1)
        wp_pointwise(backend, (WpPointwise){.kind = WP_POINTWISE_FADE, .opacity = opacity}, &sheet,
                     1, &sheet);
}

void wp_overlay_draw(WpBackend *backend, WpView sheet, guint32 color, const WpProfile *profile,
                     const GArray *shapes, double width)
{
    g_auto(WpBuffer) coverage = wp_buffer_new(backend, wp_view_coverage(sheet));
    wp_draw_shapes(backend, (const WpShape *)shapes->data, (int)shapes->len, width, &coverage.view);
    wp_overlay_paint(backend, sheet, coverage.view, color, profile, 1);
}
