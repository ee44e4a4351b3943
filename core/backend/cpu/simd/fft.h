/* Fourier transforms, one in each lane of a vector. A library's take one line at a time, and gain
 * nothing from wide vectors unless they are under the GPL. */
#pragma once

#include "isa.h"

#define wp_simd_fft WP_FOR_ISA(wp_simd_fft)
#define wp_roots_new WP_FOR_ISA(wp_roots_new)

typedef struct {
    WpVector re, im;
} WpComplexVector;

/* The powers of the `length`-th root of unity, as pairs of floats. The length is made of 2, 3
 * and 5. */
WpBuffer wp_roots_new(WpBackend *backend, int length);

/* Forward, from `values` to one of the two buffers, which it returns. It spoils the other. */
WpComplexVector *wp_simd_fft(const WpBuffer *roots, WpComplexVector *values,
                             WpComplexVector *spare);

#define WP_ZIP_FROM(first)                                                                         \
    (first), (first) + WP_VECTOR_FLOATS, (first) + 1, (first) + 1 + WP_VECTOR_FLOATS
#define WP_ZIP_LOW(lane) WP_ZIP_FROM((lane) / 2)
#define WP_ZIP_HIGH(lane) WP_ZIP_FROM(((lane) + WP_VECTOR_FLOATS) / 2)

/* Mirrors a square of floats with a vector for each row. The pitches count floats. */
WP_INLINE void wp_transpose(const float *in, size_t in_pitch, float *out, size_t out_pitch)
{
    enum { SIDE = WP_VECTOR_FLOATS };
    WpVector rows[SIDE], zipped[SIDE];
#pragma GCC unroll 16
    for (int i = 0; i < SIDE; i++)
        rows[i] = *(const WpVector *)(in + i * in_pitch);
#pragma GCC unroll 4
    for (int round = 1; round < SIDE; round *= 2) {
#pragma GCC unroll 8
        for (int i = 0; i < SIDE / 2; i++) {
            zipped[2 * i] =
                __builtin_shufflevector(rows[i], rows[i + SIDE / 2], WP_EACH_PIXEL(WP_ZIP_LOW));
            zipped[2 * i + 1] =
                __builtin_shufflevector(rows[i], rows[i + SIDE / 2], WP_EACH_PIXEL(WP_ZIP_HIGH));
        }
#pragma GCC unroll 16
        for (int i = 0; i < SIDE; i++)
            rows[i] = zipped[i];
    }
#pragma GCC unroll 16
    for (int i = 0; i < SIDE; i++)
        *(WpVector *)(out + i * out_pitch) = rows[i];
}
