/* Operations that make a pixel from the pixels at the same place in up to four images. */
#pragma once

#include "blend.h"
#include "curve-table.h"
#include "lights.h"

/* The comments list the inputs. */
typedef enum {
    WP_POINTWISE_COPY,            /* image */
    WP_POINTWISE_LUMINANCE,       /* image in linear light */
    WP_POINTWISE_KEEP,            /* result, original */
    WP_POINTWISE_WEIGH,           /* image, selection */
    WP_POINTWISE_UNWEIGH,         /* weighed image, selection, sum of weights, original */
    WP_POINTWISE_SELECT,          /* result, selection, original */
    WP_POINTWISE_ADD,             /* sums, sums */
    WP_POINTWISE_FIND_UNBOUNDED,  /* image: gives NaN where a lane is unbounded, and else 0 */
    WP_POINTWISE_OFFSET,          /* sums of straight colours, original */
    WP_POINTWISE_UNBLEND,         /* sums of premultiplied colours, whose alpha may pass 1 */
    WP_POINTWISE_MEASURE,         /* image: gives its luminance, or NaN where it is transparent */
    WP_POINTWISE_PAINT,           /* coverage */
    WP_POINTWISE_MASK,            /* sheet, selection */
    WP_POINTWISE_FADE,            /* sheet */
    WP_POINTWISE_UNITE,           /* coverage, coverage */
    WP_POINTWISE_OVER,            /* sheet, sheet below */
    WP_POINTWISE_MERGE,           /* sheet, original */
    WP_POINTWISE_BLEND,           /* image, image below */
    WP_POINTWISE_SPLIT,           /* image: gives one channel, or NaN where that is unknown */
    WP_POINTWISE_JOIN,            /* red, green, blue, original */
    WP_POINTWISE_JOIN_BLENDED,    /* premultiplied red, green and blue, alpha */
    WP_POINTWISE_KNOWN,           /* image: gives 1 where a lane is bounded, and else 0 */
    WP_POINTWISE_DROP_UNKNOWN,    /* image: gives 0 where a lane is unbounded */
    WP_POINTWISE_RENORMALIZE,     /* sums of the known values, sums of their weights */
    WP_POINTWISE_STRETCH,         /* image: moves its colours, and then scales them */
    WP_POINTWISE_SUBTRACT,        /* image, background */
    WP_POINTWISE_DIVIDE,          /* image, background */
    WP_POINTWISE_EXPAND_LIGHTS,   /* image */
    WP_POINTWISE_COMPRESS_LIGHTS, /* image: undoes that */
    WP_POINTWISE_DEFOCUS, /* depth: gives the radius of its blur, which is negative before the focus
                           */
    WP_POINTWISE_CONTRAST, /* image: gives how far it is from the paper */
    WP_POINTWISE_KEEP_INK, /* sheet, image */
    WP_POINTWISE_ERASE,    /* coverage, sheet */
    WP_POINTWISE_KINDS
} WpPointwiseKind;

typedef enum { WP_RED = 1, WP_GREEN = 2, WP_BLUE = 4, WP_ALPHA = 8 } WpChannel;

typedef struct {
    WpPointwiseKind kind;
    unsigned locked; /* for KEEP and SELECT: the WpChannels that keep the original's values */
    float offset;    /* for OFFSET, UNBLEND, STRETCH and DEFOCUS; for UNWEIGH, the least share */
    float gain; /* for STRETCH and the lens; for RENORMALIZE and UNWEIGH, the sum of all weights */
    bool is_inverted;  /* for KNOWN; for RENORMALIZE, the weights are those of the unknown */
    float opacity;     /* for FADE, ERASE and BLEND */
    WpChannel channel; /* for SPLIT, like the next */
    bool premultiplies;
    bool skips_black;   /* for SPLIT and JOIN: it is unknown, and stays */
    WpBlendMode mode;   /* for BLEND, like the next two */
    bool is_perceptual; /* the views are linear, and the sRGB curve applies to the blend */
    bool keeps_bytes;   /* where nothing is laid over: for COPY, everywhere */
    WpPixel color;      /* for PAINT; for SUBTRACT, the level that is left; or the paper */
    /* NULL, or in the back end's memory: what takes the place of the sRGB curve for all views,
     * which then have straight alpha. */
    const WpCurves *curves;
} WpPointwise;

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

WP_INLINE WpPixel wp_offset(WpPixel p, float offset, float alpha)
{
    return wp_pixel(p.r + offset, p.g + offset, p.b + offset, alpha);
}

/* Alpha is clamped first, so that a kernel which sums to 2 doubles opaque colours. */
WP_INLINE WpPixel wp_unblend(WpPixel sums, float offset)
{
    sums.a = sums.a > 1.0f ? 1.0f : sums.a;
    WpPixel p = wp_unpremultiply(sums);
    return p.a == 0.0f ? p : wp_offset(p, offset, p.a);
}

WP_INLINE float wp_nan_if_unbounded(float value)
{
    return wp_is_unbounded(value) ? NAN : 0.0f;
}

WP_INLINE WpPixel wp_fade(WpPixel p, float share)
{
    return p.a * share > 0.0f ? wp_pixel(p.r, p.g, p.b, p.a * share) : wp_pixel(0, 0, 0, 0);
}

WP_INLINE WpPixel wp_over(WpPixel above, WpPixel below)
{
    return above.a > 0.0f ? wp_mix(below, wp_pixel(above.r, above.g, above.b, 1.0f), above.a)
                          : below;
}

WP_INLINE WpPixel wp_change_colors(WpPixel p, WpSpace from, WpSpace to)
{
    return wp_pixel(wp_change_space(p.r, from, to), wp_change_space(p.g, from, to),
                    wp_change_space(p.b, from, to), p.a);
}

WP_INLINE WpPixel wp_blend_over(WpPointwise how, WpPixel above, WpPixel below)
{
    if (how.is_perceptual) {
        above = wp_change_colors(above, WP_LINEAR, WP_PERCEPTUAL);
        below = wp_change_colors(below, WP_LINEAR, WP_PERCEPTUAL);
    }
    above.a *= how.opacity;
    WpPixel p = wp_over(wp_blend(how.mode, above, below), below);
    return how.is_perceptual ? wp_change_colors(p, WP_PERCEPTUAL, WP_LINEAR) : p;
}

WP_INLINE bool wp_is_skipped(WpPointwise how, WpPixel p)
{
    return how.skips_black && p.r == 0.0f && p.g == 0.0f && p.b == 0.0f;
}

/* Without `premultiplies`, the colour of a transparent pixel is unknown. */
WP_INLINE WpPixel wp_split(WpPixel p, WpChannel channel, bool premultiplies)
{
    float color = channel == WP_RED ? p.r : channel == WP_GREEN ? p.g : p.b;
    float value = channel == WP_ALPHA ? p.a
                  : premultiplies     ? (p.a > 0.0f ? color * p.a : 0.0f)
                  : p.a > 0.0f        ? color
                                      : NAN;
    value = wp_is_unbounded(value) ? NAN : value;
    return wp_pixel(value, value, value, 1.0f);
}

/* Under this share of all weights, what is left is lost in the rounding of an FFT. */
#define WP_LEAST_WEIGHT_LEFT 1e-4f

WP_INLINE float wp_skip_missing(WpPointwise how, float value, float weight)
{
    if (how.kind == WP_POINTWISE_KNOWN)
        return wp_is_unbounded(value) == how.is_inverted ? 1.0f : 0.0f;
    if (how.kind == WP_POINTWISE_DROP_UNKNOWN)
        return wp_is_unbounded(value) ? 0.0f : value;
    float left = how.is_inverted ? 1.0f - weight / how.gain : weight / how.gain;
    return fabsf(left) > WP_LEAST_WEIGHT_LEFT ? value / left : NAN;
}

/* Where the background has no light, nothing can be said of the paper. */
WP_INLINE float wp_divide_by(float value, float background)
{
    return background > 0.0f ? value / background : value;
}

/* fmaxf(), in a form that gcc vectorises. */
WP_INLINE float wp_known_max(float a, float b)
{
#ifdef __CUDA_ARCH__
    return fmaxf(a, b);
#else
    return (a > b) | isnan(b) ? a : b;
#endif
}

/* A depth map's value. What is transparent counts as black. */
WP_INLINE float wp_depth_of(WpPixel p)
{
    float depth = wp_luminance(p) * p.a;
    return depth > 0.0f ? (depth < 1.0f ? depth : 1.0f) : 0.0f;
}

WP_INLINE float wp_contrast(WpPixel p, WpPixel paper)
{
    float most = wp_known_max(fabsf(p.r - paper.r),
                              wp_known_max(fabsf(p.g - paper.g), fabsf(p.b - paper.b)));
    return paper.a > 0.0f ? most * p.a : p.a;
}

WP_INLINE float wp_share_of_paper(float value, float paper)
{
    return value < paper ? (value > 0.0f ? value / paper : 0.0f) : 1.0f;
}

/* The pixel is taken for as little ink as can be over the paper, whose place the paint takes. */
WP_INLINE WpPixel wp_keep_ink(WpPixel paint, WpPixel p, WpPixel paper)
{
    p = wp_over(p, paper);
    WpPixel share = wp_pixel(wp_share_of_paper(p.r, paper.r), wp_share_of_paper(p.g, paper.g),
                             wp_share_of_paper(p.b, paper.b), 0.0f);
    float bare = -wp_known_max(-share.r, wp_known_max(-share.g, -share.b));
    return paint.a > 0.0f ? wp_pixel(paper.r * (share.r - bare) + paint.r * bare,
                                     paper.g * (share.g - bare) + paint.g * bare,
                                     paper.b * (share.b - bare) + paint.b * bare, paint.a)
                          : paint;
}

WP_INLINE WpPixel wp_gray(float value)
{
    return wp_pixel(value, value, value, 1.0f);
}

/* The kinds that belong to backgrounds, lenses and flats. Any other is a copy. */
WP_INLINE WpPixel wp_pointwise_for_step(WpPointwise how, const WpPixel *in)
{
    switch (how.kind) {
    case WP_POINTWISE_SUBTRACT:
        return wp_pixel(in[0].r - (in[1].r - how.color.r), in[0].g - (in[1].g - how.color.g),
                        in[0].b - (in[1].b - how.color.b), in[0].a);
    case WP_POINTWISE_DIVIDE:
        return wp_pixel(wp_divide_by(in[0].r, in[1].r), wp_divide_by(in[0].g, in[1].g),
                        wp_divide_by(in[0].b, in[1].b), in[0].a);
    case WP_POINTWISE_EXPAND_LIGHTS:
        return wp_pixel(wp_expand_light(in[0].r, how.gain), wp_expand_light(in[0].g, how.gain),
                        wp_expand_light(in[0].b, how.gain), in[0].a);
    case WP_POINTWISE_COMPRESS_LIGHTS:
        return wp_pixel(wp_compress_light(in[0].r, how.gain), wp_compress_light(in[0].g, how.gain),
                        wp_compress_light(in[0].b, how.gain), in[0].a);
    case WP_POINTWISE_DEFOCUS:
        return wp_gray((wp_depth_of(in[0]) - how.offset) * how.gain);
    case WP_POINTWISE_CONTRAST:
        return wp_gray(wp_contrast(in[0], how.color));
    case WP_POINTWISE_KEEP_INK:
        return wp_keep_ink(in[0], in[1], how.color);
    case WP_POINTWISE_ERASE:
        return wp_fade(in[1], 1.0f - in[0].r * how.opacity);
    default:
        return in[0];
    }
}

WP_INLINE WpPixel wp_pointwise_pixel(WpPointwise how, const WpPixel *in)
{
    switch (how.kind) {
    case WP_POINTWISE_LUMINANCE: {
        float y = wp_luminance(in[0]);
        return wp_pixel(y, y, y, in[0].a);
    }
    case WP_POINTWISE_KEEP:
        return wp_keep_channels(in[0], in[1], how.locked);
    case WP_POINTWISE_WEIGH:
        return in[1].r > 0.0f ? wp_scale(in[0], in[1].r) : wp_pixel(0, 0, 0, 0);
    case WP_POINTWISE_UNWEIGH:
        return in[1].r > 0.0f && in[2].r / how.gain > how.offset
                   ? wp_scale(in[0], how.gain / in[2].r)
                   : wp_scale(in[3], how.gain);
    case WP_POINTWISE_SELECT:
        return wp_keep_channels(wp_mix(in[2], in[0], in[1].r), in[2], how.locked);
    case WP_POINTWISE_ADD:
        return wp_pixel(in[0].r + in[1].r, in[0].g + in[1].g, in[0].b + in[1].b, in[0].a + in[1].a);
    case WP_POINTWISE_FIND_UNBOUNDED:
        return wp_pixel(wp_nan_if_unbounded(in[0].r), wp_nan_if_unbounded(in[0].g),
                        wp_nan_if_unbounded(in[0].b), wp_nan_if_unbounded(in[0].a));
    case WP_POINTWISE_OFFSET:
        return wp_offset(in[0], how.offset, in[1].a);
    case WP_POINTWISE_UNBLEND:
        return wp_unblend(in[0], how.offset);
    case WP_POINTWISE_MEASURE: {
        float y = in[0].a > 0.0f ? wp_luminance(in[0]) : NAN;
        return wp_pixel(y, y, y, 1.0f);
    }
    case WP_POINTWISE_PAINT:
        return wp_fade(how.color, in[0].r);
    case WP_POINTWISE_MASK:
        return wp_fade(in[0], in[1].r);
    case WP_POINTWISE_FADE:
        return wp_fade(in[0], how.opacity);
    case WP_POINTWISE_UNITE: {
        float most = fminf(fmaxf(0.0f, fmaxf(in[0].r, in[1].r)), 1.0f);
        return wp_pixel(most, most, most, 1.0f);
    }
    case WP_POINTWISE_OVER:
    case WP_POINTWISE_MERGE:
        return wp_over(in[0], in[1]);
    case WP_POINTWISE_BLEND:
        return wp_blend_over(how, in[0], in[1]);
    case WP_POINTWISE_SPLIT:
        return wp_is_skipped(how, in[0]) ? wp_pixel(NAN, NAN, NAN, 1.0f)
                                         : wp_split(in[0], how.channel, how.premultiplies);
    case WP_POINTWISE_JOIN:
        return wp_is_skipped(how, in[3])
                   ? in[3]
                   : wp_fade(wp_pixel(in[0].r, in[1].r, in[2].r, in[3].a), 1.0f);
    case WP_POINTWISE_JOIN_BLENDED:
        return wp_unblend(wp_pixel(in[0].r, in[1].r, in[2].r, in[3].r), 0.0f);
    case WP_POINTWISE_KNOWN:
    case WP_POINTWISE_DROP_UNKNOWN:
    case WP_POINTWISE_RENORMALIZE:
        return wp_pixel(
            wp_skip_missing(how, in[0].r, in[1].r), wp_skip_missing(how, in[0].g, in[1].g),
            wp_skip_missing(how, in[0].b, in[1].b), wp_skip_missing(how, in[0].a, in[1].a));
    case WP_POINTWISE_STRETCH:
        return wp_offset(wp_scale(wp_offset(in[0], how.offset, 0.0f), how.gain), 0.0f, in[0].a);
    default:
        return wp_pointwise_for_step(how, in);
    }
}

/* Whether the back end must copy the last input's bytes instead: a trip through floats would
 * round the untouched pixels of 32-bit and double images. */
WP_INLINE bool wp_pointwise_keeps_bytes(WpPointwise how, const WpPixel *in)
{
    return (how.kind == WP_POINTWISE_SELECT && !(in[1].r > 0.0f)) ||
           (how.kind == WP_POINTWISE_MERGE && !(in[0].a > 0.0f)) ||
           (how.kind == WP_POINTWISE_ERASE && !(in[0].r > 0.0f)) ||
           (how.keeps_bytes && !(in[0].a * how.opacity > 0.0f));
}
