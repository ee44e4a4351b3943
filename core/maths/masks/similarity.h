/* How far a pixel is from a fill's seed, by the rule of GIMP's bucket fill. */
#pragma once

#include "core/maths/pixel/format.h"
#include "core/maths/pixel/pointwise.h"

typedef enum {
    WP_BY_COMPOSITE,
    WP_BY_RED,
    WP_BY_GREEN,
    WP_BY_BLUE,
    WP_BY_ALPHA,
    WP_BY_HUE,
    WP_BY_SATURATION,
    WP_BY_VALUE,
    WP_BY_LIGHTNESS,
    WP_BY_CHROMA,
    WP_BY_LCH_HUE,
} WpCriterion;

typedef struct {
    const void *seed; /* a pixel in the image's format, in the back end's memory; NULL for black */
    WpCriterion criterion;
    bool transparent; /* a clear seed then goes by alpha alone */
    float limit;      /* the largest distance that matches */
    float softness;   /* the threshold where edges are antialiased; else 0 */
} WpSimilarity;

/* Between a grey and a colour, when hues are compared. */
#define WP_NO_HUE_DISTANCE 10.0f

/* Rounded as IEEE 754 says, which ties depend on. */
WP_INLINE float wp_divide(float dividend, float divisor)
{
#ifdef __CUDA_ARCH__
    return __fdiv_rn(dividend, divisor);
#else
    return dividend / divisor;
#endif
}

/* The back ends read levels with a multiplication, which can be one bit off. */
WP_INLINE float wp_exact_level(float value, WpComponent component)
{
    float white = component == WP_U8 ? UINT8_MAX : UINT16_MAX;
    return component <= WP_U16 ? wp_divide((float)(int)(value * white + 0.5f), white) : value;
}

WP_INLINE WpPixel wp_to_hsv(WpPixel p)
{
    float value = fmaxf(p.r, fmaxf(p.g, p.b)), chroma = value - fminf(p.r, fminf(p.g, p.b));
    float sixths = p.r == value   ? (p.g - p.b) / chroma
                   : p.g == value ? (p.b - p.r) / chroma + 2.0f
                                  : (p.r - p.g) / chroma + 4.0f;
    float hue = chroma > 0.0f ? (sixths < 0.0f ? sixths + 6.0f : sixths) / 6.0f : 0.0f;
    return wp_pixel(hue, value > 1e-10f ? chroma / value : 0.0f, value, p.a);
}

WP_INLINE float wp_lab_curve(float value)
{
    return value > 216.0f / 24389 ? cbrtf(value) : (24389.0f / 27 * value + 16.0f) / 116.0f;
}

/* From linear sRGB, with D50 as white. Written as differences, greys get no chroma at all. */
WP_INLINE WpPixel wp_to_lch(WpPixel p)
{
    float x = wp_lab_curve(p.g + 0.45222314f * (p.r - p.g) + 0.14836232f * (p.b - p.g));
    float y = wp_lab_curve(wp_luminance(p));
    float z = wp_lab_curve(p.g + 0.01686968f * (p.r - p.g) + 0.86546773f * (p.b - p.g));
    float a = 500.0f * (x - y), b = 200.0f * (y - z), hue = atan2f(b, a) * 57.29577951f;
    return wp_pixel(116.0f * y - 16.0f, sqrtf(a * a + b * b), hue < 0.0f ? hue + 360.0f : hue, p.a);
}

/* What a criterion compares of a pixel as it is stored: perceptual RGB, HSV or LCh, and alpha. */
WP_INLINE WpPixel wp_similarity_components(WpPixel p, WpFormat format, WpCriterion criterion)
{
    WpSpace space = criterion >= WP_BY_LIGHTNESS ? WP_LINEAR : WP_PERCEPTUAL;
    p = wp_pixel(wp_change_space(wp_exact_level(p.r, format.component), format.space, space),
                 wp_change_space(wp_exact_level(p.g, format.component), format.space, space),
                 wp_change_space(wp_exact_level(p.b, format.component), format.space, space),
                 wp_exact_level(p.a, format.component));
    return criterion >= WP_BY_LIGHTNESS ? wp_to_lch(p) : criterion >= WP_BY_HUE ? wp_to_hsv(p) : p;
}

WP_INLINE float wp_hue_distance(float turns, bool seed_has_hue, bool has_hue)
{
    if (seed_has_hue != has_hue)
        return WP_NO_HUE_DISTANCE;
    return has_hue ? fminf(turns, 1.0f - turns) : 0.0f;
}

/* Both are components. As in GIMP, a NaN makes no difference. */
WP_INLINE float wp_similarity_distance(WpSimilarity match, WpPixel seed, WpPixel p)
{
    float first = fabsf(seed.r - p.r), second = fabsf(seed.g - p.g), third = fabsf(seed.b - p.b);
    if (match.transparent && !(seed.a > 0.0f))
        return fabsf(seed.a - p.a);
    if (p.a == 0.0f)
        return INFINITY;
    switch (match.criterion) {
    case WP_BY_COMPOSITE:
        return wp_known_max(first, wp_known_max(second, third));
    case WP_BY_RED:
        return first;
    case WP_BY_GREEN:
    case WP_BY_SATURATION:
        return second;
    case WP_BY_BLUE:
    case WP_BY_VALUE:
        return third;
    case WP_BY_ALPHA:
        return fabsf(seed.a - p.a);
    case WP_BY_HUE:
        return wp_hue_distance(first, seed.g > 1e-6f, p.g > 1e-6f);
    case WP_BY_LIGHTNESS:
        return first / 100.0f;
    case WP_BY_CHROMA:
        return second / 100.0f;
    default:
        return wp_hue_distance(third / 360.0f, seed.g > 1e-4f, p.g > 1e-4f);
    }
}

WP_INLINE bool wp_similarity_holds(WpSimilarity match, float distance)
{
    return !(distance > match.limit);
}

/* Of a pixel that matches. */
WP_INLINE float wp_similarity_coverage(WpSimilarity match, float distance)
{
    float share = 3.0f - 2.0f * distance / match.softness;
    return match.softness > 0.0f && share < 1.0f ? (share > 0.0f ? share : 0.0f) : 1.0f;
}

/* Whether the distance is the largest of what each channel's level would give alone. A table for
 * each channel then does all the work. */
WP_INLINE bool wp_similarity_has_tables(WpSimilarity match, WpFormat format)
{
    return format.component == WP_U8 && (format.colors == 1 || match.criterion <= WP_BY_ALPHA);
}

/* `seed` is as stored. */
WP_INLINE float wp_similarity_table_entry(WpSimilarity match, WpFormat format, WpPixel seed,
                                          int channel, int level)
{
    float value = (float)level / UINT8_MAX;
    bool is_alpha = channel == format.colors, is_gray = !is_alpha && format.colors == 1;
    WpPixel p = wp_pixel(channel == 0 ? value : seed.r,
                         is_gray || (channel == 1 && !is_alpha) ? value : seed.g,
                         is_gray || channel == 2 ? value : seed.b, is_alpha ? value : seed.a);
    return wp_similarity_distance(match, wp_similarity_components(seed, format, match.criterion),
                                  wp_similarity_components(p, format, match.criterion));
}
