/* The mean of a window, from additions alone: no value outside it can disturb it. */
#pragma once

#include "correlate-separable.h"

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
