/* The headers in this folder hold the per-pixel maths. Both gcc and nvcc compile them. */
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __CUDACC__
#define WP_INLINE static __host__ __device__ __forceinline__
#else
#define WP_INLINE static inline __attribute__((always_inline))
#endif
