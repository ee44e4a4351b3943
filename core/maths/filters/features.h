/* For filters that average like pixels. They compare features: a pixel's colour, turned and scaled
 * so that a squared distance is the logarithm of a weight. What they find is a shift of those. */
#pragma once

#include "core/maths/pixel/curve.h"
#include "core/maths/pixel/pixel.h"

/* Grey has only the first feature. */
typedef struct {
    WpPixel from_color[3]; /* a feature's weights */
    WpPixel to_color[3];   /* what a feature's shift adds */
} WpFeatures;

/* Sums of squares stay finite within this. */
#define WP_MAX_FEATURE 1e18f

/* The alpha is how much the pixel counts. A transparent or wild one gives zeros. */
WP_INLINE WpPixel wp_features_of(const WpFeatures *features, WpPixel p)
{
    float found[3];
    bool counts = p.a >= WP_TRANSPARENT_BELOW;
    for (int i = 0; i < 3; i++) {
        WpPixel weights = features->from_color[i];
        found[i] = weights.r * p.r + weights.g * p.g + weights.b * p.b;
        counts &= fabsf(found[i]) <= WP_MAX_FEATURE;
    }
    return wp_pixel(counts ? found[0] : 0.0f, counts ? found[1] : 0.0f, counts ? found[2] : 0.0f,
                    counts ? wp_at_most(p.a, 1.0f) : 0.0f);
}

/* With the other pixel's alpha. */
WP_INLINE WpPixel wp_difference(WpPixel own, WpPixel other)
{
    return wp_pixel(other.r - own.r, other.g - own.g, other.b - own.b, other.a);
}

WP_INLINE WpPixel wp_add_difference(WpPixel sums, WpPixel d, float weights)
{
    float weight = weights * d.a;
    return wp_pixel(sums.r + weight * d.r, sums.g + weight * d.g, sums.b + weight * d.b,
                    sums.a + weight);
}

/* `sums` holds weighted differences from the pixel's features, and in its alpha their weights. */
WP_INLINE WpPixel wp_shifted(const WpFeatures *features, WpPixel p, bool counts, WpPixel sums)
{
    float share = counts ? 1.0f / sums.a : 0.0f;
    float shift[] = {sums.r * share, sums.g * share, sums.b * share};
    for (int i = 0; i < 3; i++) {
        WpPixel color = features->to_color[i];
        p = wp_pixel(p.r + color.r * shift[i], p.g + color.g * shift[i], p.b + color.b * shift[i],
                     p.a);
    }
    return p;
}

/* The logarithm of an offset's weight. */
WP_INLINE float wp_nearness(float falloff, float x, float y)
{
    return -falloff * (x * x + y * y);
}

/* Of a circle's column, where x² + y² is at most `limit`. */
WP_INLINE int wp_half_chord(int limit, int x)
{
    return (int)sqrtf((float)(limit - x * x) + 0.5f);
}
