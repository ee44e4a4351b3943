/* A watershed over all pixels, from markers. Paper is the higher the farther it is from a line.
 * Lines lie below all paper: the deeper the darker they are, and then the farther from the paper.
 *
 * Each pixel first joins its highest neighbour. The rounds of regions.h then join those slopes. */
#pragma once

#include "regions.h"

enum { WP_PAPER_HEIGHT = 0x4000, WP_LINE_DEPTH_RADIUS = 40 };

/* `other` is the paper, `nearest` leads to a line, and `plane` to the paper. */
WP_INLINE void wp_raise(const WpMaskOp *op, int x, int y)
{
    size_t pixel = wp_plane_index(op->shape, x, y);
    uint32_t height = WP_PAPER_HEIGHT + wp_least(wp_nearest_squared(op->nearest[pixel]),
                                                 WP_NEAREST_MAX_RADIUS * WP_NEAREST_MAX_RADIUS);
    if (!wp_mask_has(op->other, pixel)) {
        uint32_t lightness =
            (uint32_t)(UINT8_MAX - op->contrast[wp_image_index(op->shape, x, y)]) / 8;
        float depth = sqrtf((float)wp_least(wp_nearest_squared(op->plane[pixel]),
                                            WP_LINE_DEPTH_RADIUS * WP_LINE_DEPTH_RADIUS));
        height = lightness << 9 | (uint32_t)(511.01f - 12.0f * depth);
    }
    op->nearest[pixel] = height << 16;
}

/* On level ground it leads up or left, so that no path is a ring. Returns whether it is a late
 * root.
 */
WP_INLINE bool wp_label_slope(const WpMaskOp *op, int x, int y)
{
    size_t pixel = wp_plane_index(op->shape, x, y), parent = pixel;
    uint32_t height = op->nearest[pixel];
    for (int i = 0; i < 4 && wp_mask_has(op->other, pixel); i++) {
        int u = x + (i == 3) - (i == 2), v = y + (i == 1) - (i == 0);
        if (!wp_shape_has(op->shape, u, v))
            continue;
        size_t neighbour = wp_plane_index(op->shape, u, v);
        if (op->nearest[neighbour] > height ||
            (op->nearest[neighbour] == height && neighbour < parent)) {
            height = op->nearest[neighbour];
            parent = neighbour;
        }
    }
    bool is_late = wp_mask_has(op->other, parent);
    op->labels[pixel] = (uint32_t)parent | (is_late ? WP_SET_LATE : 0);
    if (is_late && parent == pixel)
        op->edges[pixel >> op->halves_edges] = 0;
    return is_late && parent == pixel;
}

WP_INLINE bool wp_is_on_border(const WpMaskOp *op, int x, int y)
{
    const uint32_t *row = op->labels + wp_plane_index(op->shape, 0, y);
    const uint32_t *above = op->labels + wp_plane_index(op->shape, 0, wp_greater(y - 1, 0));
    const uint32_t *below =
        op->labels + wp_plane_index(op->shape, 0, wp_lesser(y + 1, op->shape.height - 1));
    int left = x - (x > 0), right = x + (x + 1 < op->shape.width);
    uint32_t own = row[x], differences = (row[left] ^ own) | (row[right] ^ own) | (above[x] ^ own) |
                                         (below[x] ^ own);
    if (op->diagonal)
        differences |=
            (above[left] ^ own) | (above[right] ^ own) | (below[left] ^ own) | (below[right] ^ own);
    return differences != 0;
}

WP_INLINE void wp_adopt(const WpMaskOp *op, size_t pixel)
{
    uint32_t marker = wp_region_of(op, pixel);
    if (!(marker & WP_SET_LATE))
        op->plane[pixel] = op->plane[marker];
}

/* `color` is the one that paints nothing, unless it is transparent. */
WP_INLINE bool wp_take_color(const WpMaskOp *op, int x, int y)
{
    const uint32_t row = (uint32_t)op->shape.pitch * WP_WORD_BITS;
    uint32_t marker = wp_region_of(op, wp_plane_index(op->shape, x, y));
    uint32_t color =
        marker & WP_SET_LATE
            ? 0
            : op->plane[wp_image_index(op->shape, (int)(marker % row), (int)(marker / row))];
    if (op->color >> 24 && wp_color_distance(color, op->color) <= 2)
        color = 0;
    op->image[wp_image_index(op->shape, x, y)] = color;
    return color != 0;
}
