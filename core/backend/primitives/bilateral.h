/* The mean of the neighbours, each weighed by its distance in place and in features. */
#pragma once

#include "core/backend/backend.h"
#include "core/maths/filters/features.h"

/* Neighbours that lie one below the other. */
typedef struct __attribute__((aligned(8))) {
    int16_t x, top, count;
} WpColumn;

typedef struct {
    WpFeatures features;
    float falloff; /* a squared distance in place counts so much */
} WpBilateral;

WP_INLINE WpPixel wp_bilateral_add(WpPixel sums, WpPixel own, WpPixel other, float nearness)
{
    WpPixel d = wp_difference(own, other);
    return wp_add_difference(sums, d, wp_decay(nearness - d.r * d.r - d.g * d.g - d.b * d.b));
}

/* The columns hold the pixel itself, and lie within `reach`. Alpha is copied. */
static inline void wp_bilateral(WpBackend *backend, const WpView *src, const WpView *dst,
                                WpBilateral how, WpBytes columns, int reach, WpEdge edge)
{
    bool is_short = reach <= 16; /* or the margins would take longer than the transfers */
    WpTask task = {.primitive = WP_PRIMITIVE_bilateral,
                   .in = {*src},
                   .out = *dst,
                   .args = {&how, sizeof how},
                   .blobs = {columns},
                   .window = {-reach, -reach, 2 * reach + 1, 2 * reach + 1},
                   .edge = edge,
                   .tiles = {.scratch_bytes = 2 * sizeof(WpPixel)},
                   .goes_in_bands = is_short};
    wp_backend_run(backend, &task);
}
