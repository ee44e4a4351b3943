/* Operations that make a pixel from the pixels at the same place in up to four images. */
#pragma once

#include "pixel.h"

enum { WP_COMBINE_MAX_INPUTS = 4 };

/* The comments list the inputs. */
typedef enum {
    WP_COMBINE_COPY,      /* image */
    WP_COMBINE_LUMINANCE, /* image in linear light */
    WP_COMBINE_KEEP,      /* result, original */
    WP_COMBINE_WEIGH,     /* image, selection */
    WP_COMBINE_UNWEIGH,   /* weighed image, selection, sum of weights, original */
    WP_COMBINE_SELECT,    /* result, selection, original */
} WpCombineKind;

typedef enum { WP_RED = 1, WP_GREEN = 2, WP_BLUE = 4, WP_ALPHA = 8 } WpChannel;

typedef struct {
    WpCombineKind kind;
    unsigned locked; /* for KEEP and SELECT: the WpChannels that keep the original's values */
} WpCombine;

/* The weights are those of GIMP's built-in sRGB profile. */
WP_INLINE float wp_luminance(WpPixel p)
{
    return p.g + 0.22248840f * (p.r - p.g) + 0.06060791f * (p.b - p.g);
}

WP_INLINE WpPixel wp_scale(WpPixel p, float factor)
{
    return wp_pixel(p.r * factor, p.g * factor, p.b * factor, p.a * factor);
}

/* A premultiplied mix of straight pixels, which is how GIMP applies a soft selection. */
WP_INLINE WpPixel wp_mix(WpPixel from, WpPixel to, float share)
{
    if (share >= 1.0f)
        return to;
    float alpha = from.a + (to.a - from.a) * share;
    float pull = alpha != 0.0f ? share * to.a / alpha : share;
    return wp_pixel(from.r + (to.r - from.r) * pull, from.g + (to.g - from.g) * pull,
                    from.b + (to.b - from.b) * pull, alpha);
}

WP_INLINE WpPixel wp_keep_channels(WpPixel p, WpPixel original, unsigned channels)
{
    return wp_pixel(channels & WP_RED ? original.r : p.r, channels & WP_GREEN ? original.g : p.g,
                    channels & WP_BLUE ? original.b : p.b, channels & WP_ALPHA ? original.a : p.a);
}

WP_INLINE WpPixel wp_combine(WpCombine how, const WpPixel in[WP_COMBINE_MAX_INPUTS])
{
    switch (how.kind) {
    case WP_COMBINE_LUMINANCE: {
        float y = wp_luminance(in[0]);
        return wp_pixel(y, y, y, in[0].a);
    }
    case WP_COMBINE_KEEP:
        return wp_keep_channels(in[0], in[1], how.locked);
    case WP_COMBINE_WEIGH:
        return in[1].r > 0.0f ? wp_scale(in[0], in[1].r) : wp_pixel(0, 0, 0, 0);
    case WP_COMBINE_UNWEIGH:
        return in[1].r > 0.0f && in[2].r > 1e-30f ? wp_scale(in[0], 1.0f / in[2].r) : in[3];
    case WP_COMBINE_SELECT:
        return wp_keep_channels(wp_mix(in[2], in[0], in[1].r), in[2], how.locked);
    default:
        return in[0];
    }
}

/* Whether the back end must copy the last input's bytes instead: a trip through floats would
 * round the unselected pixels of 32-bit and double images. */
WP_INLINE bool wp_combine_keeps_bytes(WpCombine how, const WpPixel in[WP_COMBINE_MAX_INPUTS])
{
    return how.kind == WP_COMBINE_SELECT && !(in[1].r > 0.0f);
}
