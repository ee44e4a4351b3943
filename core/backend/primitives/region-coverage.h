/* How well each pixel of a region is like a seed, and 0 elsewhere. */
#pragma once

#include "similarity-mask.h"

/* `dst` is linear grey, in 8 bits or floats. With `adds` it is the second input too, and keeps
 * what is greater. */
static inline void wp_region_coverage(WpBackend *backend, const WpView *src, WpSimilarity match,
                                      const uint32_t *region, bool adds, const WpView *dst)
{
    WpTask task = {.primitive = WP_PRIMITIVE_region_coverage,
                   .in = {*src},
                   .out = *dst,
                   .mask_in = region,
                   .table = {match.seed, wp_format_bytes(src->format)},
                   .args = {&match, sizeof match},
                   .window = {0, 0, 1, 1}};
    if (adds)
        task.in[1] = *dst;
    wp_backend_run(backend, &task);
}
