/* The mask ops that compare candidates with Canny's two thresholds. */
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

WP_INLINE void wp_mark_strong_candidates(const WpMaskOp *op, size_t at)
{
    for (uint32_t rest = wp_run_starts(wp_strong_candidates(op, at)); rest; rest &= rest - 1)
        wp_mark_root(op, at, wp_lowest_bit(rest));
}
