/* Lines and rings, antialiased by their distance. Both back ends draw them, since stroking a
 * thousand on the host would take longer than a live preview has. */
#pragma once

#include "core/backend/backend.h"
#include "core/maths/pixel/pixel.h"

/* The points at `radius` from a segment: a line with round ends for 0, and a ring where both ends
 * are the same. (0, 0) is the centre of the first pixel. */
typedef struct {
    double x1, y1, x2, y2, radius;
} WpShape;

WP_INLINE double wp_within_segment(double share)
{
    return share < 0 ? 0 : share > 1 ? 1 : share;
}

WP_INLINE void wp_shape_draw_row(WpShape shape, double width, int y, int first, int end,
                                 uint8_t *row)
{
    double dx = shape.x2 - shape.x1, dy = shape.y2 - shape.y1, squared = dx * dx + dy * dy;
    double outer = width / 2 + 0.5, reach = shape.radius + outer;
    double enters = dy != 0 ? wp_within_segment((y - reach - shape.y1) / dy) * dx : 0;
    double leaves = dy != 0 ? wp_within_segment((y + reach - shape.y1) / dy) * dx : dx;
    double left = shape.x1 + (enters < leaves ? enters : leaves) - reach;
    double right = shape.x1 + (enters < leaves ? leaves : enters) + reach;
    double inverse = squared > 0 ? 1 / squared : 0;
    for (int x = wp_greater((int)left, first); x < wp_lesser((int)right + 1, end); x++) {
        double along = wp_within_segment(((x - shape.x1) * dx + (y - shape.y1) * dy) * inverse);
        float u = (float)(x - shape.x1 - along * dx), v = (float)(y - shape.y1 - along * dy);
        float share = (float)outer - fabsf(sqrtf(u * u + v * v) - (float)shape.radius);
        if (share > 0)
            row[x] = (uint8_t)wp_greater(
                row[x], wp_quantize(share < width ? share : (float)width, UINT8_MAX));
        else if (share < -2) /* the next pixels cannot be nearer than that */
            x += (int)-share - 1;
    }
}

/* Into an area of 8-bit grey, where each pixel keeps the greatest coverage. */
WP_INLINE void wp_shapes_draw(const WpShape *shapes, int count, double width, WpRect area,
                              const WpView *dst)
{
    for (const WpShape *shape = shapes; shape < shapes + count; shape++) {
        bool falls = shape->y1 < shape->y2;
        double reach = shape->radius + width / 2 + 0.5;
        int top = (int)((falls ? shape->y1 : shape->y2) - reach),
            bottom = (int)((falls ? shape->y2 : shape->y1) + reach);
        for (int y = wp_greater(top, area.y); y < wp_lesser(bottom + 1, area.y + area.height); y++)
            wp_shape_draw_row(*shape, width, y, area.x, area.x + area.width, wp_view_at(dst, 0, y));
    }
}

/* Fills 8-bit grey with their coverage. */
static inline void wp_draw_shapes(WpBackend *backend, const WpShape *shapes, int count,
                                  double width, const WpView *dst)
{
    WpTask task = {.primitive = WP_PRIMITIVE_draw_shapes,
                   .out = *dst,
                   .args = {&width, sizeof width},
                   .blobs = {{shapes, count * sizeof *shapes}}};
    wp_backend_run(backend, &task);
}
