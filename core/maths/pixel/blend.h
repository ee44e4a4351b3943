/* The separable blend modes of the W3C's Compositing and Blending, and GIMP's add and subtract. */
#pragma once

#include "pixel.h"

typedef enum {
    WP_BLEND_NORMAL,
    WP_BLEND_MULTIPLY,
    WP_BLEND_SCREEN,
    WP_BLEND_ADD,
    WP_BLEND_SUBTRACT,
    WP_BLEND_DIFFERENCE,
    WP_BLEND_DARKEN,
    WP_BLEND_LIGHTEN,
    WP_BLEND_OVERLAY,
    WP_BLEND_SOFT_LIGHT,
} WpBlendMode;

WP_INLINE float wp_screen(float below, float above)
{
    return below + above - below * above;
}

WP_INLINE float wp_soft_light(float below, float above)
{
    float lit = below <= 0.25f ? ((16.0f * below - 12.0f) * below + 4.0f) * below : sqrtf(below);
    return below + (2.0f * above - 1.0f) * (above <= 0.5f ? below * (1.0f - below) : lit - below);
}

WP_INLINE float wp_blend_values(WpBlendMode mode, float below, float above)
{
    switch (mode) {
    case WP_BLEND_MULTIPLY:
        return below * above;
    case WP_BLEND_SCREEN:
        return wp_screen(below, above);
    case WP_BLEND_ADD:
        return below + above;
    case WP_BLEND_SUBTRACT:
        return below - above;
    case WP_BLEND_DIFFERENCE:
        return fabsf(below - above);
    case WP_BLEND_DARKEN:
        return fminf(below, above);
    case WP_BLEND_LIGHTEN:
        return fmaxf(below, above);
    case WP_BLEND_OVERLAY:
        return below <= 0.5f ? 2.0f * below * above : wp_screen(above, 2.0f * below - 1.0f);
    case WP_BLEND_SOFT_LIGHT:
        return wp_soft_light(below, above);
    default:
        return above;
    }
}

/* The pixel that is then laid over `below`. It is blended as far as there is something below. */
WP_INLINE WpPixel wp_blend(WpBlendMode mode, WpPixel above, WpPixel below)
{
    if (mode == WP_BLEND_NORMAL || !(below.a > 0.0f))
        return above;
    float bare = 1.0f - below.a;
    return wp_pixel(bare * above.r + below.a * wp_blend_values(mode, below.r, above.r),
                    bare * above.g + below.a * wp_blend_values(mode, below.g, above.g),
                    bare * above.b + below.a * wp_blend_values(mode, below.b, above.b), above.a);
}
