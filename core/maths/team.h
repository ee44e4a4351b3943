/* Code for a team that works on one item: a block of threads on the GPU, and one thread on the CPU.
 * A team shares a small scratch structure. It adds only integers, so its size changes no result. */
#pragma once

#include "core/base/portable.h"

#ifdef __CUDA_ARCH__

WP_INLINE int wp_team_rank(void)
{
    return (int)threadIdx.x;
}

WP_INLINE int wp_team_size(void)
{
    return (int)blockDim.x;
}

WP_INLINE void wp_team_wait(void)
{
    __syncthreads();
}

/* To a value in the scratch. Returns what it was. */
WP_INLINE uint32_t wp_team_add(uint32_t *at, uint32_t value)
{
    return atomicAdd(at, value);
}

/* The same for a total to which every member adds its share at once. */
WP_INLINE void wp_team_sum(int64_t *total, int64_t share)
{
    if (!__any_sync(~0U, share != 0))
        return;
    for (int distance = 16; distance > 0; distance /= 2)
        share += __shfl_down_sync(~0U, share, distance);
    if (threadIdx.x % 32 == 0)
        atomicAdd((unsigned long long *)total, (unsigned long long)share);
}

/* To a value that all teams share. Returns what it was. */
WP_INLINE uint32_t wp_shared_add(uint32_t *at, uint32_t value)
{
    return atomicAdd(at, value);
}

#else

WP_INLINE int wp_team_rank(void)
{
    return 0;
}

WP_INLINE int wp_team_size(void)
{
    return 1;
}

WP_INLINE void wp_team_wait(void)
{
}

WP_INLINE uint32_t wp_team_add(uint32_t *at, uint32_t value)
{
    return (*at += value) - value;
}

WP_INLINE void wp_team_sum(int64_t *total, int64_t share)
{
    *total += share;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): it misses the built-in's write */
WP_INLINE uint32_t wp_shared_add(uint32_t *at, uint32_t value)
{
    return __atomic_fetch_add(at, value, __ATOMIC_RELAXED);
}

#endif

/* Shares out the numbers from `from` up to `to`. */
/* NOLINTBEGIN(bugprone-macro-parentheses): `i` is declared */
#define WP_TEAM_FOR(i, from, to)                                                                   \
    for (int i = (from) + wp_team_rank(); i < (to); i += wp_team_size())
/* NOLINTEND(bugprone-macro-parentheses) */

WP_INLINE bool wp_team_leads(void)
{
    return wp_team_rank() == 0;
}

/* Waits until nobody reads the old values, and then until all can see the zeros.
 * `bytes` is a multiple of 4. */
WP_INLINE void wp_team_clear(void *scratch, size_t bytes)
{
    typedef uint32_t Word __attribute__((may_alias));
    wp_team_wait();
    WP_TEAM_FOR (i, 0, (int)(bytes / sizeof(Word)))
        ((Word *)scratch)[i] = 0;
    wp_team_wait();
}
