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

WP_INLINE uint32_t wp_region_of(const WpSweep *sweep, size_t pixel)
{
    uint32_t parent = wp_shared_read(&sweep->labels[pixel]);
    return parent == WP_NO_LABEL ? parent : wp_set_find(sweep->labels, parent);
}

WP_INLINE uint64_t wp_edge_key(const WpSweep *sweep, size_t a, size_t b, int way)
{
    uint64_t first = wp_nearest_squared(sweep->nearest[a]),
             second = wp_nearest_squared(sweep->nearest[b]);
    uint64_t depths = first < second ? first << WP_EDGE_DEPTH_BITS | second
                                     : second << WP_EDGE_DEPTH_BITS | first;
    return depths << WP_EDGE_PLACE_BITS | (a < b ? a : b) << WP_EDGE_WAY_BITS | (uint64_t)way;
}

WP_INLINE void wp_pick_edge(const WpSweep *sweep, int x, int y)
{
    size_t pixel = wp_plane_index(sweep->shape, x, y);
    uint32_t region = wp_region_of(sweep, pixel);
    uint64_t widest = 0;
    for (int i = 0; region & WP_SET_LATE && i < (sweep->diagonal ? 8 : 4); i++) {
        WpPoint way = wp_edge_way(i / 2);
        int u = i % 2 ? x - way.x : x + way.x, v = i % 2 ? y - way.y : y + way.y;
        if (u < 0 || v < 0 || u >= sweep->shape.width || v >= sweep->shape.height)
            continue;
        size_t neighbour = wp_plane_index(sweep->shape, u, v);
        uint32_t other = wp_region_of(sweep, neighbour);
        if (other == region || other == WP_NO_LABEL)
            continue;
        uint64_t key = wp_edge_key(sweep, pixel, neighbour, i / 2);
        widest = key > widest ? key : widest;
    }
    if (widest)
        wp_shared_max(&sweep->edges[wp_set_index(region)], widest);
}

WP_INLINE bool wp_join_edge(const WpSweep *sweep, size_t pixel)
{
    uint64_t key = sweep->edges[pixel];
    if (!key)
        return false;
    sweep->edges[pixel] = 0;
    size_t from = wp_set_index((uint32_t)(key >> WP_EDGE_WAY_BITS));
    WpPoint way = wp_edge_way((int)(key & ((1 << WP_EDGE_WAY_BITS) - 1)));
    size_t to = from + wp_plane_index(sweep->shape, 1 + way.x, way.y) - 1;
    wp_set_join(sweep->labels, wp_region_of(sweep, from), wp_region_of(sweep, to));
    return true;
}

WP_INLINE void wp_mark_label(const WpSweep *sweep, WpPoint point)
{
    uint32_t region = wp_region_of(sweep, wp_plane_index(sweep->shape, point.x, point.y));
    if (region != WP_NO_LABEL)
        wp_shared_or(&sweep->out[wp_set_index(region) / WP_WORD_BITS], 1U << region % WP_WORD_BITS);
}

WP_INLINE void wp_rank_words(const WpSweep *sweep, int y)
{
    uint32_t before = 0;
    for (int column = 0; column < sweep->shape.pitch; column++) {
        size_t at = wp_mask_index(sweep->shape, column, y);
        sweep->out[at] = before;
        before += (uint32_t)wp_count_bits(sweep->in[at]);
    }
    sweep->rows[y] = before;
}

WP_INLINE void wp_rank_rows(const WpSweep *sweep)
{
    uint32_t before = 0;
    for (int y = 0; y < sweep->shape.height; y++) {
        uint32_t count = sweep->rows[y];
        sweep->rows[y] = before;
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

WP_INLINE uint32_t wp_region_color(const WpSweep *sweep, int x, int y)
{
    if (sweep->nearest) {
        uint32_t key = sweep->nearest[wp_plane_index(sweep->shape, x, y)];
        if (wp_nearest_squared(key) > sweep->limit)
            return 0;
        x += wp_nearest_way(key).x;
        y += wp_nearest_way(key).y;
    }
    uint32_t region = wp_region_of(sweep, wp_plane_index(sweep->shape, x, y));
    if (region == WP_NO_LABEL)
        return 0;
    uint32_t word = wp_set_index(region) / WP_WORD_BITS, lower = (1U << region % WP_WORD_BITS) - 1;
    return wp_flat_color(sweep->rows[word / (uint32_t)sweep->shape.pitch] + sweep->other[word] +
                             (uint32_t)wp_count_bits(sweep->in[word] & lower),
                         sweep->gray);
}
