#include "trail.h"

/* Of the window, so that no region that can be seen is skipped. */
#define STEP_PIXELS 3.0

void wp_trail_extend(GArray *trail, WpViewport viewport, WpPoint size, double x, double y)
{
    WpPoint to = {(int)floor(viewport.x + (x + 0.5) / viewport.zoom),
                  (int)floor(viewport.y + (y + 0.5) / viewport.zoom)};
    WpPoint from = trail->len ? g_array_index(trail, WpPoint, trail->len - 1) : to;
    double length = hypot(to.x - from.x, to.y - from.y);
    int steps = trail->len ? (int)ceil(length * fmin(viewport.zoom / STEP_PIXELS, 1)) : 1;
    for (int i = 1; i <= steps; i++) {
        WpPoint pixel = {from.x + (to.x - from.x) * i / steps,
                         from.y + (to.y - from.y) * i / steps};
        if (pixel.x >= 0 && pixel.y >= 0 && pixel.x < size.x && pixel.y < size.y)
            g_array_append_val(trail, pixel);
    }
}

void wp_trail_paint(const GArray *trail, WpViewport viewport, cairo_t *cairo)
{
    for (guint i = 0; i < trail->len; i++) {
        WpPoint pixel = g_array_index(trail, WpPoint, i);
        cairo_line_to(cairo, (pixel.x + 0.5 - viewport.x) * viewport.zoom,
                      (pixel.y + 0.5 - viewport.y) * viewport.zoom);
    }
    for (int width = 3; width > 0; width -= 2) {
        cairo_set_source_rgb(cairo, width == 1, width == 1, width == 1);
        cairo_set_line_width(cairo, width);
        cairo_stroke_preserve(cairo);
    }
    cairo_new_path(cairo);
}
