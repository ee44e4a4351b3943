/* For code that both gcc and nvcc compile. */
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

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

WP_INLINE int wp_magnitude(int value)
{
    return value < 0 ? -value : value;
}
