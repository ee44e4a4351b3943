/* A colour for each region. Regions are numbered from 1 in reading order, and each has a row of
 * colours to try. Where two that touch look alike, one goes on to its next. */
#pragma once

#include "regions.h"

/* What GIMP's magic wand takes for one colour, and a level for rounding. */
enum { WP_ALIKE_LEVELS = 16 };

/* In `counts`, beside the number of a region's tries. */
#define WP_CLASHES 0x80000000u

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

WP_INLINE uint32_t wp_region_number(const WpMaskOp *op, int x, int y)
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
    return op->rows[word / (uint32_t)op->shape.pitch] + op->other[word] +
           (uint32_t)wp_count_bits(op->plane[word] & lower) + 1;
}

WP_INLINE uint32_t wp_tries_of(const WpMaskOp *op, uint32_t number)
{
    return wp_shared_read(&op->counts[number]) & ~WP_CLASHES;
}

/* Greys are too few for chance, so later tries take them from a scale of unlike ones. */
WP_INLINE uint32_t wp_flat_gray(uint32_t number, uint32_t tries)
{
    uint32_t hash = (number * 2654435761U ^ number >> 7) + tries * 2246822519U;
    return 64 +
           (tries ? ((hash ^ hash >> 15) * 3266489917U >> 16) % 11 * 18 : number % 181 * 112 % 181);
}

/* Opaque 8-bit RGBA, light enough for ink to show on. An odd factor makes the first 2^21 colours
 * differ, and this one moves each channel far from one number to the next. `limit` is the count. */
WP_INLINE uint32_t wp_flat_color(const WpMaskOp *op, uint32_t number)
{
    uint32_t tries = wp_tries_of(op, number);
    uint32_t mixed = (number + tries * tries * op->limit) * (79U << 14 | 37U << 7 | 53U);
    uint32_t color = (mixed >> 14 & 127) | (mixed >> 7 & 127) << 8 | (mixed & 127) << 16;
    return 0xff000000U | (op->gray ? wp_flat_gray(number, tries) * 0x010101U : color + 0x787878U);
}

/* Of two that clash, the one that has tried less goes on. So one with many neighbours soon rests.
 */
WP_INLINE bool wp_find_clashes(const WpMaskOp *op, int x, int y)
{
    uint32_t own = op->image[wp_image_index(op->shape, x, y)];
    bool touches = false;
    for (int i = 0; own && i < 4; i++) {
        int u = x + wp_edge_way(i).x, v = y + wp_edge_way(i).y;
        uint32_t other =
            wp_shape_has(op->shape, u, v) ? op->image[wp_image_index(op->shape, u, v)] : 0;
        if (!other || other == own)
            continue;
        touches = true;
        if (wp_color_distance(wp_flat_color(op, own), wp_flat_color(op, other)) > WP_ALIKE_LEVELS)
            continue;
        uint32_t own_tries = wp_tries_of(op, own), other_tries = wp_tries_of(op, other);
        bool yields = own_tries == other_tries ? own > other : own_tries < other_tries;
        wp_shared_or(&op->counts[yields ? own : other], WP_CLASHES);
    }
    return touches;
}

WP_INLINE bool wp_recolor(const WpMaskOp *op, int number)
{
    bool clashes = op->counts[number] & WP_CLASHES;
    op->counts[number] = (op->counts[number] & ~WP_CLASHES) + clashes;
    return clashes;
}
