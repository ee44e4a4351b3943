/* Points and rectangles of pixels. */
#pragma once

#include "portable.h"

typedef struct {
    int x, y;
} WpPoint;

typedef struct {
    int x, y, width, height;
} WpRect;

/* It is all zeros where the two do not meet. */
static inline WpRect wp_rect_intersect(WpRect a, WpRect b)
{
    int left = wp_greater(a.x, b.x), right = wp_lesser(a.x + a.width, b.x + b.width);
    int top = wp_greater(a.y, b.y), bottom = wp_lesser(a.y + a.height, b.y + b.height);
    return left < right && top < bottom ? (WpRect){left, top, right - left, bottom - top}
                                        : (WpRect){0, 0, 0, 0};
}

/* An empty one adds nothing. */
static inline WpRect wp_rect_unite(WpRect a, WpRect b)
{
    int left = wp_lesser(a.x, b.x), right = wp_greater(a.x + a.width, b.x + b.width);
    int top = wp_lesser(a.y, b.y), bottom = wp_greater(a.y + a.height, b.y + b.height);
    return !a.width ? b : !b.width ? a : (WpRect){left, top, right - left, bottom - top};
}

static inline bool wp_rect_holds(WpRect outer, WpRect inner)
{
    WpRect shared = wp_rect_intersect(outer, inner);
    return shared.width == inner.width && shared.height == inner.height;
}

static inline WpRect wp_rect_grown(WpRect area, int margin)
{
    return (WpRect){area.x - margin, area.y - margin, area.width + 2 * margin,
                    area.height + 2 * margin};
}

static inline WpRect wp_rect_moved(WpRect area, int dx, int dy)
{
    return (WpRect){area.x + dx, area.y + dy, area.width, area.height};
}

/* The columns and rows of the square tiles that an area touches. It starts at 0 or later. */
static inline WpRect wp_rect_tiles(WpRect area, int side)
{
    int left = area.x / side, top = area.y / side;
    return (WpRect){left, top, wp_divide_up(area.x + area.width, side) - left,
                    wp_divide_up(area.y + area.height, side) - top};
}

/* The pixels of those tiles. */
static inline WpRect wp_rect_of_tiles(WpRect tiles, int side)
{
    return (WpRect){tiles.x * side, tiles.y * side, tiles.width * side, tiles.height * side};
}

/* The points follow the plastic number, so any count of them covers the area evenly. */
WP_INLINE WpPoint wp_strewn(uint32_t index, int width, int height)
{
    WpPoint point = {(int)((uint64_t)(index * 3242174889U) * (uint32_t)width >> 32),
                     (int)((uint64_t)(index * 2447445414U) * (uint32_t)height >> 32)};
    return point;
}
