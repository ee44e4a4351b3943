/* The sweeps that compare ridges with Canny's two thresholds. */
#pragma once

#include "ridge.h"
#include "runs.h"

WP_INLINE uint32_t wp_strong_ridges(const WpSweep *sweep, size_t at)
{
    const WpRidge *ridges = sweep->ridges + at * WP_WORD_BITS;
    uint32_t strong = 0, least = *sweep->least;
    for (uint32_t rest = sweep->in[at]; rest; rest &= rest - 1)
        strong |= (uint32_t)(ridges[wp_lowest_bit(rest)].strength >= least) << wp_lowest_bit(rest);
    return strong;
}

WP_INLINE void wp_mark_strong_ridges(const WpSweep *sweep, size_t at)
{
    for (uint32_t rest = wp_run_starts(wp_strong_ridges(sweep, at)); rest; rest &= rest - 1)
        wp_mark_root(sweep, at, wp_lowest_bit(rest));
}
