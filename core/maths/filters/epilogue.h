/* What can be done to a correlation's sums on their way out, which saves a pass over memory. */
#pragma once

#include "core/maths/pixel/pointwise.h"

/* The comments list the operands. The last three kinds are the halves of a round of Richardson-Lucy
 * and the whole, on planes of finite floats. */
typedef enum {
    WP_EPILOGUE_NONE,
    WP_EPILOGUE_SHARPEN, /* the image, with straight alpha */
    WP_EPILOGUE_DIVIDE,  /* the data, as wp_lucy_datum() gives it */
    WP_EPILOGUE_UPDATE,  /* the estimate; and the one before, which the output may replace */
    WP_EPILOGUE_ROUND,   /* the data, and the estimate before; see WpBackend's `round_side` */
} WpEpilogueKind;

typedef struct {
    float amount, threshold;
    bool by_luminance, shows_detail;
} WpSharpening;

/* The plain method has a step of 1, and else zeros. */
typedef struct {
    float offset;  /* on both sides of the ratio, so that noise may take the data below 0 */
    float neutral; /* is taken off the ratio, whose rounding errors then shrink with the misfit */
    float step, momentum;
    float diffusion;       /* the share of a difference between neighbours that a step evens out */
    float most_difference; /* a larger one is an edge, and diffuses no faster */
} WpLucyRound;

typedef struct {
    WpEpilogueKind kind;
    WpSharpening sharpening;
    WpLucyRound round;
} WpEpilogueArgs;

WP_INLINE float wp_sharpened(WpSharpening how, float value, float detail)
{
    float rest = fabsf(detail) - how.threshold;
    return (how.shows_detail ? 0.5f : value) +
           how.amount * copysignf(rest < 0.0f ? 0.0f : rest, detail);
}

/* `sum` is premultiplied by `coverage`. Where nothing shows, there is no detail. */
WP_INLINE float wp_detail(float value, float sum, float coverage, float alpha)
{
    return alpha < WP_TRANSPARENT_BELOW || coverage <= 0.0f ? 0.0f : value - sum / coverage;
}

/* Without alpha, `sums.a` must be 1. */
WP_INLINE WpPixel wp_sharpen(WpSharpening how, WpPixel p, WpPixel sums)
{
    float r = wp_detail(p.r, sums.r, sums.a, p.a), g = wp_detail(p.g, sums.g, sums.a, p.a),
          b = wp_detail(p.b, sums.b, sums.a, p.a), y = wp_luminance(wp_pixel(r, g, b, 1.0f));
    return wp_pixel(wp_sharpened(how, p.r, how.by_luminance ? y : r),
                    wp_sharpened(how, p.g, how.by_luminance ? y : g),
                    wp_sharpened(how, p.b, how.by_luminance ? y : b), p.a);
}

/* A missing value stays NaN, and a saturated one is marked by its sign. */
WP_INLINE float wp_lucy_datum(float value, float offset, bool is_saturated)
{
    float datum = value + offset < 0.0f ? 0.0f : value + offset;
    return is_saturated ? -datum : datum;
}

/* The data run up to about 1. Below this, an FFT's sums are rounding errors. */
#define WP_LUCY_LEAST_SUM 1e-6f

/* A missing value has no say, and a saturated one can only ask for more. */
WP_INLINE float wp_lucy_divide(WpLucyRound round, float sum, float datum)
{
    float ratio = fabsf(datum) * (1.0f / (wp_at_least(sum, WP_LUCY_LEAST_SUM) + round.offset));
    return wp_at_least(ratio, datum >= 0.0f ? 0.0f : 1.0f) - round.neutral;
}

WP_INLINE float wp_limited(float value, float most)
{
    return wp_at_least(wp_at_most(value, most), -most);
}

typedef struct {
    float middle, left, right, above, below;
} WpCross;

/* Where an estimate goes whatever the data say: on by its momentum, and down the gradient of
 * Huber's total variation. */
WP_INLINE float wp_lucy_drift(WpLucyRound round, WpCross at, float before)
{
    float most = round.most_difference;
    float inflow = wp_limited(at.left - at.middle, most) + wp_limited(at.right - at.middle, most) +
                   wp_limited(at.above - at.middle, most) + wp_limited(at.below - at.middle, most);
    return round.step * round.diffusion * inflow + round.momentum * (at.middle - before);
}

/* But in the plain method, a round at most halves an estimate, which so stays positive. */
WP_INLINE float wp_lucy_update(WpLucyRound round, float sum, float estimate, float drift)
{
    float next =
        estimate * (round.step * sum + (1.0f + round.step * (round.neutral - 1.0f))) + drift;
    return wp_at_least(next, 0.5f * round.neutral * estimate);
}
