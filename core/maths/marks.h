/* Lines and rings, antialiased by their distance. Both back ends draw them, since stroking a
 * thousand on the host would take longer than a live preview has. */
#pragma once

#include "format.h"
#include "pixel.h"

/* The points at `radius` from a segment: a line with round ends for 0, and a ring where both ends
 * are the same. (0, 0) is the centre of the first pixel. */
typedef struct WpMark {
    double x1, y1, x2, y2, radius;
} WpMark;

WP_INLINE double wp_within_segment(double share)
{
    return share < 0 ? 0 : share > 1 ? 1 : share;
}

WP_INLINE void wp_mark_row(WpMark mark, double width, int y, int first, int end, uint8_t *row)
{
    double dx = mark.x2 - mark.x1, dy = mark.y2 - mark.y1, squared = dx * dx + dy * dy;
    double outer = width / 2 + 0.5, reach = mark.radius + outer;
    double enters = dy != 0 ? wp_within_segment((y - reach - mark.y1) / dy) * dx : 0;
    double leaves = dy != 0 ? wp_within_segment((y + reach - mark.y1) / dy) * dx : dx;
    double left = mark.x1 + (enters < leaves ? enters : leaves) - reach;
    double right = mark.x1 + (enters < leaves ? leaves : enters) + reach;
    double inverse = squared > 0 ? 1 / squared : 0;
    for (int x = wp_greater((int)left, first); x < wp_lesser((int)right + 1, end); x++) {
        double along = wp_within_segment(((x - mark.x1) * dx + (y - mark.y1) * dy) * inverse);
        float u = (float)(x - mark.x1 - along * dx), v = (float)(y - mark.y1 - along * dy);
        float share = (float)outer - fabsf(sqrtf(u * u + v * v) - (float)mark.radius);
        if (share > 0)
            row[x] = (uint8_t)wp_greater(
                row[x], wp_quantize(share < width ? share : (float)width, UINT8_MAX));
        else if (share < -2) /* the next pixels cannot be nearer than that */
            x += (int)-share - 1;
    }
}

/* Into an area of 8-bit grey, where each pixel keeps the greatest coverage. */
WP_INLINE void wp_marks_draw(const WpMark *marks, int count, double width, WpRect area,
                             const WpView *dst)
{
    for (const WpMark *mark = marks; mark < marks + count; mark++) {
        bool falls = mark->y1 < mark->y2;
        double reach = mark->radius + width / 2 + 0.5;
        int top = (int)((falls ? mark->y1 : mark->y2) - reach),
            bottom = (int)((falls ? mark->y2 : mark->y1) + reach);
        for (int y = wp_greater(top, area.y); y < wp_lesser(bottom + 1, area.y + area.height); y++)
            wp_mark_row(*mark, width, y, area.x, area.x + area.width, wp_view_at(dst, 0, y));
    }
}
