/* The curves of a colour profile, as tables. Knots lie evenly within each octave, so a value's own
 * bits find them, and the darkest values are as exact as the brightest. */
#pragma once

#include <string.h>

#include "curve.h"
#include "pixel.h"

enum {
    WP_KNOT_SHIFT = 15,                                 /* leaves 256 knots an octave */
    WP_FIRST_KNOT = (127 - 44) << (23 - WP_KNOT_SHIFT), /* 2^-44 */
    WP_KNOTS = (64 << (23 - WP_KNOT_SHIFT)) + 1,
};

/* By the WpSpace to which they lead, and by colour. WP_PERCEPTUAL stands for the stored values. */
typedef struct {
    float tables[2][3][WP_KNOTS];
} WpCurves;

WP_INLINE float wp_knot(int index)
{
    uint32_t bits = (uint32_t)(WP_FIRST_KNOT + index) << WP_KNOT_SHIFT;
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* Beyond its knots it is a straight line through 0, and below 0 it is mirrored. */
WP_INLINE float wp_curve_at(const float *table, float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    int index = (int)((bits & INT32_MAX) >> WP_KNOT_SHIFT) - WP_FIRST_KNOT;
    if (index < 0)
        return value * (table[0] / wp_knot(0));
    if (index >= WP_KNOTS - 1)
        return value * (table[WP_KNOTS - 1] / wp_knot(WP_KNOTS - 1));
    float share = (float)(int)(bits & ((1 << WP_KNOT_SHIFT) - 1)) * (1.0f / (1 << WP_KNOT_SHIFT));
    return copysignf(table[index] + share * (table[index + 1] - table[index]), value);
}

WP_INLINE WpPixel wp_apply_curves(const WpCurves *curves, WpPixel p, WpSpace from, WpSpace to)
{
    if (from == to)
        return p;
    return wp_pixel(wp_curve_at(curves->tables[to][0], p.r),
                    wp_curve_at(curves->tables[to][1], p.g),
                    wp_curve_at(curves->tables[to][2], p.b), p.a);
}
