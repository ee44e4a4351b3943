/* How a convolution is cut up for the FFT (overlap-save).
 *
 * Two tiles share a transform, as its real and imaginary part. They always come from one channel of
 * one frame, so that a bright one cannot drown a faint one in its rounding errors. */
#pragma once

#include "core/base/portable.h"

typedef struct {
    int width, height;  /* of a tile */
    int step_x, step_y; /* how much of it comes out valid */
    int columns, rows;  /* of tiles in a frame */
    int frames;
    int planes; /* the lanes that are transformed */
    int group;  /* the pairs that are in memory at a time */
} WpFftPlan;

/* Where a tile's valid part lands. */
typedef struct {
    int frame, x, y;
    bool exists; /* an odd number of tiles leaves the last without a partner */
} WpFftTile;

WP_INLINE int wp_fft_pairs_a_frame(WpFftPlan plan)
{
    return (plan.columns * plan.rows + 1) / 2;
}

WP_INLINE int wp_fft_pairs(WpFftPlan plan)
{
    return plan.frames * wp_fft_pairs_a_frame(plan);
}

WP_INLINE size_t wp_fft_cells(WpFftPlan plan)
{
    return (size_t)plan.width * (size_t)plan.height;
}

WP_INLINE WpFftTile wp_fft_tile(WpFftPlan plan, int pair, int half)
{
    int index = pair % wp_fft_pairs_a_frame(plan) * 2 + half;
    WpFftTile tile = {pair / wp_fft_pairs_a_frame(plan), index % plan.columns * plan.step_x,
                      index / plan.columns * plan.step_y, index < plan.columns * plan.rows};
    return tile;
}
