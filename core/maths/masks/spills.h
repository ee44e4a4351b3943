/* Where a stroke has spilt over a line. The lines cut it into pieces. One that is the lesser part
 * of it is a spill if what it wins meets other colours on open paper, and not only in a gap.
 *
 * A component's counts are kept by the word of its first run, which few components share. */
#pragma once

#include "regions.h"

/* The rows of `counts`, each as large as a mask. */
enum { WP_PIECE_SIZES, WP_STROKE_SIZES, WP_FRONT_LENGTHS, WP_SPILL_COUNTS };

WP_INLINE uint32_t wp_word_of_root(const uint32_t *mask, const uint32_t *runs, size_t pixel)
{
    uint32_t at = (uint32_t)(pixel / WP_WORD_BITS);
    return wp_set_root(runs, at * WP_WORD_RUNS + wp_run_at(mask[at], (int)(pixel % WP_WORD_BITS))) /
           WP_WORD_RUNS;
}

WP_INLINE void wp_add_runs(const WpMaskOp *op, size_t at)
{
    uint32_t run = (uint32_t)at * WP_WORD_RUNS;
    for (uint32_t rest = op->in[at]; rest; rest &= ~wp_lowest_run(rest), run++)
        wp_shared_add(&op->counts[wp_set_root(op->runs, run) / WP_WORD_RUNS],
                      (uint32_t)wp_count_bits(wp_lowest_run(rest)));
}

WP_INLINE void wp_lengthen_front(const WpMaskOp *op, size_t pixel)
{
    uint32_t marker = wp_region_of(op, pixel);
    if (!(marker & WP_SET_LATE) && wp_mask_has(op->other, marker))
        wp_shared_add(&op->counts[wp_word_of_root(op->other, op->runs, marker)], 1);
}

/* `in` is the paper. */
WP_INLINE void wp_add_fronts(const WpMaskOp *op, int x, int y)
{
    size_t pixel = wp_plane_index(op->shape, x, y);
    for (int i = 0; i < 2; i++) {
        int u = x + 1 - i, v = y + i;
        if (!wp_shape_has(op->shape, u, v) ||
            op->image[wp_image_index(op->shape, x, y)] ==
                op->image[wp_image_index(op->shape, u, v)] ||
            !wp_mask_has(op->in, wp_plane_index(op->shape, u, v)))
            continue;
        wp_lengthen_front(op, pixel);
        wp_lengthen_front(op, wp_plane_index(op->shape, u, v));
    }
}

/* The outline of a stroke's round end is over twice the root of its area. */
WP_INLINE bool wp_is_spill(const WpMaskOp *op, size_t pixel)
{
    size_t words = wp_mask_index(op->shape, 0, op->shape.height);
    uint32_t piece = wp_word_of_root(op->in, op->runs, pixel);
    uint64_t size = op->counts[WP_PIECE_SIZES * words + piece],
             front = op->counts[WP_FRONT_LENGTHS * words + piece];
    return 2 * size <
               op->counts[WP_STROKE_SIZES * words + wp_word_of_root(op->other, op->plane, pixel)] &&
           front * front >= 4 * size;
}
