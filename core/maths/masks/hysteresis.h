/* The mask ops of Canny's two thresholds. */
#pragma once

#include "core/maths/edges/candidate.h"
#include "runs.h"

WP_INLINE uint32_t wp_strong_candidates(const WpMaskOp *op, size_t at)
{
    const WpEdgeCandidate *candidates = op->candidates + at * WP_WORD_BITS;
    uint32_t strong = 0, least = *op->least;
    for (uint32_t rest = op->in[at]; rest; rest &= rest - 1)
        strong |= (uint32_t)(candidates[wp_lowest_bit(rest)].strength >= least)
                  << wp_lowest_bit(rest);
    return strong;
}

/* By an edge or a corner. */
WP_INLINE void wp_mark_touching(const WpMaskOp *op, int column, int y)
{
    const int last = WP_WORD_BITS - 1;
    size_t at = wp_mask_index(op->shape, column, y);
    uint32_t near = 0;
    for (int row = y - 1; op->in[at] && row <= y + 1; row++) {
        uint32_t middle = wp_mask_word(op->shape, op->other, column, row);
        near |= middle | middle << 1 | middle >> 1 |
                wp_mask_word(op->shape, op->other, column - 1, row) >> last |
                wp_mask_word(op->shape, op->other, column + 1, row) << last;
    }
    for (uint32_t rest = wp_run_starts(op->in[at] & near); rest; rest &= rest - 1)
        wp_mark_root(op, at, wp_lowest_bit(rest));
}
