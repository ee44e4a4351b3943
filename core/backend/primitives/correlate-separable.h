/* Correlation with a row of weights, and then with a column. */
#pragma once

#include "epilogue.h"

/* out[i] is the sum of weights[k] * in[i + k - anchor]. The weights are in host memory. */
typedef struct {
    float *weights;
    int count;
    int anchor;
} WpTaps;

static inline WpTaps wp_taps_of(const WpTask *task, WpAxis axis)
{
    WpRect window = task->window;
    float *weights = (float *)task->blobs[axis].data;
    return axis == WP_AXIS_X ? (WpTaps){weights, window.width, -window.x}
                             : (WpTaps){weights, window.height, -window.y};
}

/* The buffers between two passes take a little more than an image of lanes. */
static inline WpTileRules wp_separable_tiles(const WpView *src)
{
    return (WpTileRules){.scratch_bytes = 1.25 * wp_format_lanes(src->format) * sizeof(float),
                         .is_separable = true};
}

static inline void wp_correlate_separable(WpBackend *backend, const WpView *src, const WpView *dst,
                                          const WpTaps *x, const WpTaps *y, WpEdge edge,
                                          const WpEpilogue *epilogue)
{
    WpTask task = {
        .primitive = WP_PRIMITIVE_correlate_separable,
        .in = {*src},
        .out = *dst,
        .blobs = {{x->weights, x->count * sizeof(float)}, {y->weights, y->count * sizeof(float)}},
        .window = {-x->anchor, -y->anchor, x->count, y->count},
        .edge = edge,
        .tiles = wp_separable_tiles(src),
        .goes_in_bands = true};
    wp_run_with_epilogue(backend, task, epilogue);
}
