/* The loose ends of lines, which are what is closed in a mask. Only beside one can there be a gap.
 *
 * An end is the outermost ink in one of four directions. From there two walkers follow the outline,
 * one each way. It is an end if what they have gone round is solid and slender. */
#pragma once

#include "mask.h"
#include "sets.h"

enum {
    WP_END_WIDEST = 48,
    WP_END_STEPS = 128,
    WP_END_REACH = WP_END_WIDEST + WP_END_STEPS + 1, /* of the pixels that decide */
    WP_SPECK_STEPS = 20, /* half way round a dot, such as a dotted line has */
};

/* The mean width of an end, beside its length. A right angle has 1, and a disc 0.79. */
#define WP_END_SLENDERNESS 0.42f

/* It stands on ink, with paper at one hand. */
typedef struct {
    WpPoint at, way;
    int hand; /* 1 for the left, and -1 for the right */
} WpWalker;

WP_INLINE bool wp_is_ink(const WpMaskOp *op, int x, int y)
{
    return !wp_shape_has(op->shape, x, y) || !wp_mask_has(op->in, wp_plane_index(op->shape, x, y));
}

/* Returns 1 for a turn round the ink, -1 for one towards the paper, and else 0. */
WP_INLINE int wp_walk(const WpMaskOp *op, WpWalker *walker)
{
    WpPoint way = walker->way, side = {way.y * walker->hand, -way.x * walker->hand};
    WpPoint ahead = {walker->at.x + way.x, walker->at.y + way.y},
            corner = {ahead.x + side.x, ahead.y + side.y};
    bool goes_on = wp_is_ink(op, ahead.x, ahead.y);
    if (wp_is_ink(op, corner.x, corner.y) && (goes_on || !op->diagonal)) {
        walker->at = corner;
        walker->way = side;
        return -1;
    }
    WpPoint inwards = {-side.x, -side.y};
    walker->at = goes_on ? ahead : walker->at;
    walker->way = goes_on ? way : inwards;
    return !goes_on;
}

WP_INLINE WpWalker wp_turned_back(WpWalker walker)
{
    WpWalker back = {walker.at, {-walker.way.x, -walker.way.y}, -walker.hand};
    return back;
}

/* A thin slanted line lets one pixel of paper in. */
WP_INLINE bool wp_is_solid_between(const WpMaskOp *op, WpPoint a, WpPoint b)
{
    int dx = b.x - a.x, dy = b.y - a.y, paper = 0;
    int length = wp_greater(abs(dx), abs(dy));
    for (int i = 1; i < length && paper < 2; i++)
        paper += !wp_is_ink(op, a.x + dx * i / length, a.y + dy * i / length);
    return paper < 2;
}

WP_INLINE int wp_cross(WpPoint origin, WpPoint a, WpPoint b)
{
    return (a.x - origin.x) * (b.y - origin.y) - (a.y - origin.y) * (b.x - origin.x);
}

/* The steps after which it is seen to be an end, or 0. */
WP_INLINE int wp_measure_end(const WpMaskOp *op, WpWalker a)
{
    const WpPoint tip = a.at;
    WpWalker b = wp_turned_back(a);
    for (int step = 1, due = 4, twice_area = 0; step <= WP_END_STEPS; step++) {
        WpPoint last_a = a.at, last_b = b.at;
        wp_walk(op, &a);
        wp_walk(op, &b);
        twice_area += wp_cross(tip, last_a, a.at) + wp_cross(tip, b.at, last_b);
        bool have_met =
            a.at.x == b.at.x && a.at.y == b.at.y && a.way.x == -b.way.x && a.way.y == -b.way.y;
        if (have_met && step <= WP_SPECK_STEPS)
            return 2 * step;
        if (step < due && !have_met)
            continue;
        due += due / 4;
        if (!wp_is_solid_between(op, a.at, b.at))
            return 0;
        int dx = a.at.x + b.at.x - 2 * tip.x, dy = a.at.y + b.at.y - 2 * tip.y;
        int area = twice_area + wp_cross(tip, a.at, b.at),
            length = dx * dx + dy * dy; /* squared, times 4 */
        if (length >= 36 && (float)(2 * area) <= WP_END_SLENDERNESS * (float)length)
            return step;
        if (have_met)
            return 0;
    }
    return 0;
}

WP_INLINE void wp_mark_outline(const WpMaskOp *op, WpWalker walker, int steps)
{
    for (int step = 0; step <= steps; step++, wp_walk(op, &walker)) {
        size_t pixel = wp_plane_index(op->shape, walker.at.x, walker.at.y);
        if (wp_shape_has(op->shape, walker.at.x, walker.at.y))
            wp_shared_or(&op->out[pixel / WP_WORD_BITS], 1U << pixel % WP_WORD_BITS);
    }
}

/* The walker has just come round a corner. With another next, the side between is outermost. */
WP_INLINE void wp_try_end(const WpMaskOp *op, WpWalker start)
{
    WpWalker scout = start;
    int length = 0, turn = wp_walk(op, &scout);
    for (; !turn && length < WP_END_WIDEST; length++)
        turn = wp_walk(op, &scout);
    if (turn <= 0)
        return;
    start.at.x += start.way.x * (length / 2);
    start.at.y += start.way.y * (length / 2);
    int steps = wp_measure_end(op, start);
    if (!steps)
        return;
    wp_mark_outline(op, start, steps / 2);
    wp_mark_outline(op, wp_turned_back(start), steps / 2);
}

WP_INLINE void wp_find_ends(const WpMaskOp *op, int column, int y)
{
    const int last = WP_WORD_BITS - 1;
    uint32_t paper = op->in[wp_mask_index(op->shape, column, y)];
    uint32_t left = paper << 1 | wp_mask_word(op->shape, op->in, column - 1, y) >> last;
    uint32_t right = paper >> 1 | wp_mask_word(op->shape, op->in, column + 1, y) << last;
    uint32_t above = wp_mask_word(op->shape, op->in, column, y - 1);
    uint32_t below = wp_mask_word(op->shape, op->in, column, y + 1);
    for (int i = 0; i < 4; i++) {
        uint32_t corners = ~paper & wp_mask_pixels(op->shape, column) & (i < 2 ? above : below) &
                           (i % 3 ? right : left);
        for (; corners; corners &= corners - 1) {
            WpWalker start = {{column * WP_WORD_BITS + wp_lowest_bit(corners), y},
                              {(i == 0) - (i == 2), (i == 1) - (i == 3)},
                              1};
            wp_try_end(op, start);
        }
    }
}
