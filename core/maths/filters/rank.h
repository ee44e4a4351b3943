/* Picking a value by its rank in a window. Values become keys, integers of the same order. */
#pragma once

#include "core/maths/masks/mask.h"
#include "core/maths/pixel/format.h"

enum { WP_MAX_RANK_RADIUS = 100 };

/* Colour under full transparency ranks above even NaN, and is not counted. */
enum { WP_KEY_HIDDEN = INT32_MAX, WP_KEY_NAN = INT32_MAX - 1 };

#define WP_PARTS_A_PERCENT 1000000000ULL

typedef struct {
    int radius;
    int limit;           /* of x² + y² */
    uint64_t percentile; /* in parts, so that every back end finds the same rank */
} WpRankWindow;

WP_INLINE WP_CONSTEXPR int wp_window_limit(int radius, bool is_square)
{
    return is_square ? 2 * radius * radius : radius * radius + radius;
}

/* The window's column `x` runs so far up and down. */
WP_INLINE WP_CONSTEXPR int wp_window_reach(WpRankWindow window, int x)
{
    int reach = window.radius;
    while (x * x + reach * reach > window.limit)
        reach--;
    return reach;
}

WP_INLINE WP_CONSTEXPR int wp_window_area(WpRankWindow window)
{
    int area = 0;
    for (int x = -window.radius; x <= window.radius; x++)
        area += 2 * wp_window_reach(window, x) + 1;
    return area;
}

WP_INLINE int wp_rank_among(WpRankWindow window, int count)
{
    return wp_lesser((int)(count * window.percentile / (100 * WP_PARTS_A_PERCENT)), count - 1);
}

/* Between a float's bits and its key, either way. */
WP_INLINE int32_t wp_flip_negative(int32_t bits)
{
    return bits ^ (bits >> 31 & INT32_MAX);
}

/* The component is WP_U8, WP_U16 or WP_FLOAT. */
WP_INLINE int32_t wp_key_at(const void *values, WpComponent component, size_t at)
{
    if (component == WP_U8)
        return ((const uint8_t *)values)[at];
    if (component == WP_U16)
        return ((const uint16_t *)values)[at];
    const int32_t infinity = 0x7f800000, bits = ((const int32_t *)values)[at];
    return (bits & INT32_MAX) > infinity ? WP_KEY_NAN : wp_flip_negative(bits);
}

WP_INLINE void wp_key_store(void *values, WpComponent component, size_t at, int32_t key)
{
    if (component == WP_U8)
        ((uint8_t *)values)[at] = (uint8_t)key;
    else if (component == WP_U16)
        ((uint16_t *)values)[at] = (uint16_t)key;
    else
        ((int32_t *)values)[at] = wp_flip_negative(key);
}

/* Whether Batcher's odd-even merge sort orders the keys `at` and `at + gap`, where it merges runs
 * of `run`. The gaps halve from `run` to 1, and then the runs double. */
WP_INLINE WP_CONSTEXPR bool wp_network_orders(int run, int gap, int at)
{
    return at / (2 * run) == (at + gap) / (2 * run) && at / gap % 2 == (gap != run);
}
