/* Regions of pixels: sharing out the space along the lines, and measuring each region.
 *
 * Closing gaps leaves cores, which are wider than a gap, and a rim of single pixels. In each round,
 * every set without a core joins the neighbour to which it has the widest opening (Borůvka's
 * method). So two cores never join, and they meet where the way between them is narrowest. */
#pragma once

#include "core/maths/team.h"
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

WP_INLINE bool wp_pick_edge(const WpMaskOp *op, int x, int y)
{
    size_t pixel = wp_plane_index(op->shape, x, y);
    uint32_t region = wp_region_of(op, pixel);
    wp_shared_write(&op->labels[pixel], region); /* which saves its neighbours the way */
    uint64_t widest = 0;
    for (int i = 0; region & WP_SET_LATE && i < (op->diagonal ? 8 : 4); i++) {
        WpPoint way = wp_edge_way(i / 2);
        int u = i % 2 ? x - way.x : x + way.x, v = i % 2 ? y - way.y : y + way.y;
        if (!wp_shape_has(op->shape, u, v))
            continue;
        size_t neighbour = wp_plane_index(op->shape, u, v);
        uint32_t other = wp_shared_read(&op->labels[neighbour]);
        if (other != region && other != WP_NO_LABEL)
            other = wp_set_find(op->labels, other);
        if (other == region || other == WP_NO_LABEL)
            continue;
        uint64_t key = wp_edge_key(op, pixel, neighbour, i / 2);
        widest = key > widest ? key : widest;
    }
    if (widest)
        wp_shared_max(&op->edges[wp_set_index(region) >> op->halves_edges], widest);
    return widest != 0;
}

WP_INLINE bool wp_join_edge(const WpMaskOp *op, size_t pixel)
{
    uint64_t key = op->edges[pixel >> op->halves_edges];
    if (!key)
        return false;
    op->edges[pixel >> op->halves_edges] = 0;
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

/* A count stops soon after the limit, or all of a large region would queue for it. */
WP_INLINE void wp_add_size(const WpMaskOp *op, uint32_t region, uint32_t pixels)
{
    if (pixels && wp_shared_read(&op->counts[wp_set_index(region)]) < op->limit)
        wp_shared_add(&op->counts[wp_set_index(region)], pixels);
}

WP_INLINE void wp_add_sizes(const WpMaskOp *op, size_t at)
{
    uint32_t last = WP_NO_LABEL, pixels = 0;
    for (uint32_t rest = op->in[at]; rest; rest &= rest - 1, pixels++) {
        uint32_t region = wp_region_of(op, at * WP_WORD_BITS + (size_t)wp_lowest_bit(rest));
        if (region == last)
            continue;
        wp_add_size(op, last, pixels);
        last = region;
        pixels = 0;
    }
    wp_add_size(op, last, pixels);
}
