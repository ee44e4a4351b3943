/* Code for a team so small that it needs no scratch: 32 threads in lockstep on the GPU, and one on
 * the CPU. All members call these together, and all get the same sum. */
#pragma once

#include "core/base/portable.h"

#ifdef __CUDA_ARCH__

enum { WP_SQUAD_SIZE = 32 };

WP_INLINE int wp_squad_rank(void)
{
    return (int)threadIdx.x % WP_SQUAD_SIZE;
}

template <class Number>
WP_INLINE Number wp_squad_total(Number share)
{
    for (int distance = WP_SQUAD_SIZE / 2; distance > 0; distance /= 2)
        share += __shfl_xor_sync(~0U, share, distance);
    return share;
}

#define wp_squad_count wp_squad_total<int>

WP_INLINE float wp_squad_most(float share)
{
    for (int distance = WP_SQUAD_SIZE / 2; distance > 0; distance /= 2)
        share = fmaxf(share, __shfl_xor_sync(~0U, share, distance));
    return share;
}

#else

enum { WP_SQUAD_SIZE = 1 };

#define wp_squad_rank() 0
#define wp_squad_total(share) (share)
#define wp_squad_count(share) (share)
#define wp_squad_most(share) (share)

#endif
