/* The sRGB curve. As in GIMP, its straight part runs on below 0 and its power part above 1. */
#pragma once

#include "core/base/portable.h"

typedef enum { WP_LINEAR, WP_PERCEPTUAL } WpSpace;

#ifdef __CUDA_ARCH__

/* The special-function unit, without the scaling that the intrinsics add for denormals. */
WP_INLINE float wp_exp2(float power)
{
    asm("ex2.approx.ftz.f32 %0, %0;" : "+f"(power));
    return power;
}

WP_INLINE float wp_pow(float base, float exponent)
{
    asm("lg2.approx.ftz.f32 %0, %0;" : "+f"(base));
    return wp_exp2(base * exponent);
}

WP_INLINE float wp_decay(float power)
{
    return wp_exp2(power);
}

#else

typedef union {
    float value;
    uint32_t bits;
} WpFloatBits;

/* Unlike the C library's these have no branches, so loops over them are vectorised. The polynomials
 * are Chebyshev fits, good to 2e-7 (exponential) and 1e-7 (logarithm). */
WP_INLINE float wp_exp2(float power)
{
    /* Adding 1.5 * 2^23 leaves the nearest integer in the low bits. */
    const float rounder = 12582912.0f;
    WpFloatBits whole = {power + rounder};
    float f = power - (whole.value - rounder);
    float tail = 0.055503571f + f * (0.00966637369f + f * 0.00133908674f);
    WpFloatBits result = {1.0f + f * (0.693147188f + f * (0.240223489f + f * tail))};
    result.bits += whole.bits << 23;
    return result.value;
}

/* For powers up to 0, however low. */
WP_INLINE float wp_decay(float power)
{
    return wp_exp2(wp_at_least(power, -126.0f));
}

/* `base` must be positive. */
WP_INLINE float wp_pow(float base, float exponent)
{
    const uint32_t root_half = 0x3f3504f3;
    WpFloatBits number = {base};
    int32_t octave = (int32_t)(number.bits - root_half) >> 23;
    number.bits -= (uint32_t)octave << 23;

    float m = number.value - 1.0f;
    float low = 1.44269496f + m * (-0.721352759f + m * (0.480924039f + m * -0.360241986f));
    float high = 0.287075611f + m * (-0.248821806f + m * (0.234209851f + m * -0.146203534f));
    float power = exponent * ((float)octave + m * (low + m * m * (m * m) * high));
    float result = wp_exp2(power);
    return power < 127.0f && base < INFINITY ? result : base * INFINITY;
}

#endif

WP_INLINE float wp_to_linear(float value)
{
    float bent = wp_pow((value + 0.055f) * (1.0f / 1.055f), 2.4f);
    return value > 0.04045f ? bent : value * (1.0f / 12.92f);
}

WP_INLINE float wp_to_perceptual(float value)
{
    float bent = wp_pow(value, 1.0f / 2.4f) * 1.055f - (1.055f - 1.0f); /* white stays exactly 1 */
    return value > 0.0031308f ? bent : value * 12.92f;
}

WP_INLINE float wp_change_space(float value, WpSpace from, WpSpace to)
{
    if (from == to)
        return value;
    return to == WP_LINEAR ? wp_to_linear(value) : wp_to_perceptual(value);
}
