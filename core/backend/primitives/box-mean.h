/* The mean of a window. No value outside it can disturb it. */
#pragma once

#include "correlate-separable.h"

/* Whether a sum may subtract what leaves it. Integers hold no NaN and no huge value, and round
 * away the trace that this leaves. */
static inline bool wp_box_mean_can_slide(const WpView *src, const WpView *dst)
{
    return src->format.component <= WP_U16 && dst->format.component <= WP_U16;
}

static inline void wp_box_mean(WpBackend *backend, const WpView *src, const WpView *dst,
                               int radius_x, int radius_y, WpEdge edge)
{
    WpTask task = {.primitive = WP_PRIMITIVE_box_mean,
                   .in = {*src},
                   .out = *dst,
                   .window = {-radius_x, -radius_y, 2 * radius_x + 1, 2 * radius_y + 1},
                   .edge = edge,
                   .tiles = wp_separable_tiles(src)};
    wp_backend_run(backend, &task);
}
