#include "overlay.h"

/* A band stays in the cache between drawing and sending. */
enum { BAND_ROWS = 128 };

/* Cairo would need two frames of a live preview to stroke a thousand rings. */
static void draw_row(WpMark mark, double width, int y, guint8 *row, int length)
{
    double dx = mark.x2 - mark.x1, dy = mark.y2 - mark.y1, squared = dx * dx + dy * dy;
    double outer = width / 2 + 0.5, reach = mark.radius + outer;
    double enters = dy != 0 ? CLAMP((y - reach - mark.y1) / dy, 0, 1) : 0;
    double leaves = dy != 0 ? CLAMP((y + reach - mark.y1) / dy, 0, 1) : 1;
    double left = mark.x1 + MIN(enters * dx, leaves * dx) - reach,
           right = mark.x1 + MAX(enters * dx, leaves * dx) + reach;
    double inverse = squared > 0 ? 1 / squared : 0;
    for (int x = (int)MAX(ceil(left), 0); x <= right && x < length; x++) {
        double along = CLAMP(((x - mark.x1) * dx + (y - mark.y1) * dy) * inverse, 0, 1);
        double u = x - mark.x1 - along * dx, v = y - mark.y1 - along * dy;
        double share = outer - fabs(sqrt(u * u + v * v) - mark.radius);
        if (share > 0)
            row[x] = MAX(row[x], wp_quantize((float)MIN(share, width), UINT8_MAX));
        else if (share < -2) /* the next pixels cannot be nearer than that */
            x += (int)-share - 1;
    }
}

static void draw_band(WpImage *band, int top, int rows, const GArray *marks, double width)
{
    memset(band->pixels, 0, wp_image_bytes(band));
    for (guint i = 0; i < marks->len; i++) {
        WpMark mark = g_array_index(marks, WpMark, i);
        double reach = mark.radius + width / 2 + 0.5,
               bottom = MIN(MAX(mark.y1, mark.y2) + reach, top + rows - 1);
        for (int y = (int)MAX(ceil(MIN(mark.y1, mark.y2) - reach), top); y <= bottom; y++)
            draw_row(mark, width, y, wp_image_at(band, 0, y - top), band->width);
    }
}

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
    if (!wp_backend_ok(backend))
        return;
    WpFormat gray = {WP_U8, WP_LINEAR, 1, false};
    g_autoptr(WpImage) band = wp_image_new(sheet.width, BAND_ROWS, gray, &backend->error);
    g_auto(WpBuffer) mask =
        wp_buffer_new(backend, (WpView){NULL, sheet.width, sheet.height, gray, WP_LINEAR, false});
    for (int y = 0; band && y < sheet.height && wp_backend_ok(backend); y += BAND_ROWS) {
        WpView rows = mask.view;
        rows.pixels = wp_view_at(&mask.view, 0, y);
        rows.height = MIN(BAND_ROWS, sheet.height - y);
        draw_band(band, y, rows.height, marks, width);
        wp_backend_write(backend, band->pixels, &rows);
    }
    wp_overlay_paint(backend, sheet, mask.view, color, 1);
}
