/* A pixel as the back ends compute with it. Grey fills all three colours. */
#pragma once

#include "core/base/portable.h"

typedef struct __attribute__((aligned(16))) {
    float r, g, b, a;
} WpPixel;

#define WP_TRANSPARENT_BELOW 1e-5f

/* Weights add up to 1 only within rounding, yet opaque pixels must stay opaque. */
#define WP_OPAQUE_ABOVE (1.0f - 4e-6f)

WP_INLINE WpPixel wp_pixel(float r, float g, float b, float a)
{
    WpPixel pixel = {r, g, b, a};
    return pixel;
}

WP_INLINE WpPixel wp_add_share(WpPixel sum, WpPixel p, float share)
{
    return wp_pixel(sum.r + p.r * share, sum.g + p.g * share, sum.b + p.b * share,
                    sum.a + p.a * share);
}

/* A value that must not reach beyond a kernel: NaN, infinite, or large enough to overflow a sum. */
WP_INLINE bool wp_is_unbounded(float value)
{
    return !(fabsf(value) <= 1e30f);
}

WP_INLINE WpPixel wp_premultiply(WpPixel p)
{
    return wp_pixel(p.r * p.a, p.g * p.a, p.b * p.a, p.a);
}

WP_INLINE WpPixel wp_unpremultiply(WpPixel p)
{
    bool clear = p.a < WP_TRANSPARENT_BELOW;
    float scale = clear ? 0.0f : 1.0f / p.a;
    float alpha = p.a > WP_OPAQUE_ABOVE ? 1.0f : p.a;
    return wp_pixel(p.r * scale, p.g * scale, p.b * scale, clear ? 0.0f : alpha);
}

/* A share of `white` as the nearest whole level; NaN gives 0. `white` is at most 65535. */
WP_INLINE int32_t wp_quantize(float value, float white)
{
    float above = value > 0.0f ? value : 0.0f;
    return (int32_t)((above < 1.0f ? above : 1.0f) * white + 0.5f);
}

WP_INLINE uint32_t wp_quantize_u32(float value)
{
    if (value >= 1.0f)
        return UINT32_MAX;
    return value > 0.0f ? (uint32_t)(value * 0x1p32f) : 0;
}
