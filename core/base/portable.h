/* For code that both gcc and nvcc compile. */
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#ifdef __CUDACC__
#define WP_INLINE static __host__ __device__ __forceinline__
#define WP_CONSTEXPR constexpr
#else
#define WP_INLINE static inline __attribute__((always_inline))
#define WP_CONSTEXPR
#endif

WP_INLINE WP_CONSTEXPR int wp_divide_up(int value, int divisor)
{
    return (value + divisor - 1) / divisor;
}

WP_INLINE int wp_lesser(int a, int b)
{
    return a < b ? a : b;
}

WP_INLINE int wp_greater(int a, int b)
{
    return a > b ? a : b;
}

/* A NaN gives the bound. Each processor has its own spelling of that as one instruction. */
#ifdef __CUDA_ARCH__
#define wp_at_least fmaxf
#define wp_at_most fminf
#else
WP_INLINE float wp_at_least(float value, float least)
{
    return value > least ? value : least;
}

WP_INLINE float wp_at_most(float value, float most)
{
    return value < most ? value : most;
}
#endif

WP_INLINE int wp_magnitude(int value)
{
    return value < 0 ? -value : value;
}
