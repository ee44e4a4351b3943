/* Regions of pixels: sharing out the space along the lines, and giving each region a colour.
 *
 * Closing gaps leaves cores, which are wider than a gap, and a rim of single pixels. In each round,
 * every set without a core joins the neighbour to which it has the widest opening (Borůvka's
 * method). So two cores never join, and they meet where the way between them is narrowest. */
#pragma once

#include "nearest.h"
#include "runs.h"

/* An edge's key holds its two depths, the lesser first, and then where it is. */
enum { WP_EDGE_WAY_BITS = 2, WP_EDGE_DEPTH_BITS = 15, WP_EDGE_PLACE_BITS = 33 };

/* The ways to the neighbours that come later: right, down, and the two diagonals. */
WP_INLINE WpPoint wp_edge_way(int index)
{
    WpPoint way = {index == 1 ? 0 : index == 3 ? -1 : 1, index > 0};
    return way;
}

WP_INLINE uint32_t wp_region_of(const WpMaskOp *op, size_t pixel)
{
    uint32_t parent = wp_shared_read(&op->labels[pixel]);
    return parent == WP_NO_LABEL ? parent : wp_set_find(op->labels, parent);
}

WP_INLINE uint64_t wp_edge_key(const WpMaskOp *op, size_t a, size_t b, int way)
{
    uint64_t first = wp_nearest_squared(op->nearest[a]),
             second = wp_nearest_squared(op->nearest[b]);
    uint64_t depths = first < second ? first << WP_EDGE_DEPTH_BITS | second
                                     : second << WP_EDGE_DEPTH_BITS | first;
    return depths << WP_EDGE_PLACE_BITS | (a < b ? a : b) << WP_EDGE_WAY_BITS | (uint64_t)way;
}

WP_INLINE void wp_pick_edge(const WpMaskOp *op, int x, int y)
{
    size_t pixel = wp_plane_index(op->shape, x, y);
    uint32_t region = wp_region_of(op, pixel);
    uint64_t widest = 0;
    for (int i = 0; region & WP_SET_LATE && i < (op->diagonal ? 8 : 4); i++) {
        WpPoint way = wp_edge_way(i / 2);
        int u = i % 2 ? x - way.x : x + way.x, v = i % 2 ? y - way.y : y + way.y;
        if (u < 0 || v < 0 || u >= op->shape.width || v >= op->shape.height)
            continue;
        size_t neighbour = wp_plane_index(op->shape, u, v);
        uint32_t other = wp_region_of(op, neighbour);
        if (other == region || other == WP_NO_LABEL)
            continue;
        uint64_t key = wp_edge_key(op, pixel, neighbour, i / 2);
        widest = key > widest ? key : widest;
    }
    if (widest)
        wp_shared_max(&op->edges[wp_set_index(region)], widest);
}

WP_INLINE bool wp_join_edge(const WpMaskOp *op, size_t pixel)
{
    uint64_t key = op->edges[pixel];
    if (!key)
        return false;
    op->edges[pixel] = 0;
    size_t from = wp_set_index((uint32_t)(key >> WP_EDGE_WAY_BITS));
    WpPoint way = wp_edge_way((int)(key & ((1 << WP_EDGE_WAY_BITS) - 1)));
    size_t to = from + wp_plane_index(op->shape, 1 + way.x, way.y) - 1;
    wp_set_join(op->labels, wp_region_of(op, from), wp_region_of(op, to));
    return true;
}

WP_INLINE void wp_mark_label(const WpMaskOp *op, WpPoint point)
{
    uint32_t region = wp_region_of(op, wp_plane_index(op->shape, point.x, point.y));
    if (region != WP_NO_LABEL)
        wp_shared_or(&op->out[wp_set_index(region) / WP_WORD_BITS], 1U << region % WP_WORD_BITS);
}

WP_INLINE void wp_rank_words(const WpMaskOp *op, int y)
{
    uint32_t before = 0;
    for (int column = 0; column < op->shape.pitch; column++) {
        size_t at = wp_mask_index(op->shape, column, y);
        op->out[at] = before;
        before += (uint32_t)wp_count_bits(op->in[at]);
    }
    op->rows[y] = before;
}

WP_INLINE void wp_rank_rows(const WpMaskOp *op)
{
    uint32_t before = 0;
    for (int y = 0; y < op->shape.height; y++) {
        uint32_t count = op->rows[y];
        op->rows[y] = before;
        before += count;
    }
}

/* Opaque 8-bit RGBA, light enough for ink to show on. An odd factor makes the first 2^21 colours
 * differ, and this one moves each channel far from one rank to the next. Greys repeat after 181. */
WP_INLINE uint32_t wp_flat_color(uint32_t rank, bool gray)
{
    uint32_t mixed = (rank + 1) * (79U << 14 | 37U << 7 | 53U);
    uint32_t color = (mixed >> 14 & 127) | (mixed >> 7 & 127) << 8 | (mixed & 127) << 16;
    return 0xff000000U |
           (gray ? (64 + (rank + 1) % 181 * 112 % 181) * 0x010101U : color + 0x787878U);
}

WP_INLINE uint32_t wp_region_color(const WpMaskOp *op, int x, int y)
{
    if (op->nearest) {
        uint32_t key = op->nearest[wp_plane_index(op->shape, x, y)];
        if (wp_nearest_squared(key) > op->limit)
            return 0;
        x += wp_nearest_way(key).x;
        y += wp_nearest_way(key).y;
    }
    uint32_t region = wp_region_of(op, wp_plane_index(op->shape, x, y));
    if (region == WP_NO_LABEL)
        return 0;
    uint32_t word = wp_set_index(region) / WP_WORD_BITS, lower = (1U << region % WP_WORD_BITS) - 1;
    return wp_flat_color(op->rows[word / (uint32_t)op->shape.pitch] + op->other[word] +
                             (uint32_t)wp_count_bits(op->in[word] & lower),
                         op->gray);
}
