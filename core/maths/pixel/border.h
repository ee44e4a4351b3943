/* What lies beyond an image's border. */
#pragma once

#include "core/base/portable.h"

typedef enum { WP_EDGE_CLAMP, WP_EDGE_MIRROR, WP_EDGE_WRAP, WP_EDGE_ZERO } WpEdge;

enum { WP_OUTSIDE = -1 };

WP_INLINE int wp_modulo(int value, int period)
{
    int rest = value % period; /* NOLINT(clang-analyzer-core.DivideZero): no image is empty */
    return rest < 0 ? rest + period : rest;
}

/* The pixel that stands for position `at` of a line, or WP_OUTSIDE where it is all zeros. */
WP_INLINE int wp_edge_index(int at, int length, WpEdge edge)
{
    if ((unsigned)at < (unsigned)length)
        return at;
    if (edge == WP_EDGE_CLAMP)
        return at < 0 ? 0 : length - 1;
    if (edge == WP_EDGE_ZERO)
        return WP_OUTSIDE;
    int phase = wp_modulo(at, edge == WP_EDGE_WRAP ? length : 2 * length);
    return phase < length ? phase : 2 * length - 1 - phase;
}
