/* Each channel's value of one rank in a window. */
#pragma once

#include "core/backend/backend.h"
#include "core/maths/filters/rank.h"

/* What a GPU needs for a value that it sorts. */
enum { WP_RANKING_BYTES = 24 };

/* It takes the values as they are stored. Both views have one format, of 8 or 16 bits or floats. */
static inline void wp_median(WpBackend *backend, const WpView *src, const WpView *dst,
                             WpRankWindow window, WpEdge edge)
{
    int radius = window.radius;
    bool is_short = radius <= 2; /* no back end then sorts tiles */
    WpTask task = {.primitive = WP_PRIMITIVE_median,
                   .in = {*src},
                   .out = *dst,
                   .args = {&window, sizeof window},
                   .window = {-radius, -radius, 2 * radius + 1, 2 * radius + 1},
                   .edge = edge,
                   .tiles = {.scratch_bytes = is_short ? 0.0 : (double)WP_RANKING_BYTES},
                   .goes_in_bands = is_short};
    wp_backend_run(backend, &task);
}
