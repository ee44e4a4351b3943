/* One step of a mask op. A back end takes them in any order, and as many at once as it likes. */
#pragma once

#include "hysteresis.h"
#include "regions.h"

/* The columns and rows of a mask op's steps. */
WP_INLINE WpPoint wp_mask_op_extent(const WpMaskOp *op)
{
    WpMaskOpKind kind = op->kind;
    WpPoint words = {op->shape.pitch, op->shape.height};
    WpPoint line = {kind == WP_MASK_RANK_WORDS  ? op->shape.height
                    : kind == WP_MASK_RANK_ROWS ? 1
                                                : op->point_count,
                    1};
    bool is_line = kind == WP_MASK_MARK_RUNS || kind == WP_MASK_MARK_LABELS ||
                   kind == WP_MASK_RANK_WORDS || kind == WP_MASK_RANK_ROWS;
    return is_line ? line : words;
}

/* Visits the pixels of a word of `in`, and returns those for which the answer is yes. */
WP_INLINE uint32_t wp_mask_op_pixels(WpMaskOpKind kind, const WpMaskOp *op, int column, int y)
{
    uint32_t chosen = 0;
    for (uint32_t rest = op->in [wp_mask_index(op->shape, column, y)]; rest; rest &= rest - 1) {
        int bit = wp_lowest_bit(rest), x = column * WP_WORD_BITS + bit;
        size_t pixel = wp_plane_index(op->shape, x, y);
        bool yes = false;
        if (kind == WP_MASK_PICK_EDGES)
            wp_pick_edge(op, x, y);
        else if (kind == WP_MASK_JOIN_EDGES)
            yes = wp_join_edge(op, pixel);
        else if (kind == WP_MASK_FIND_ROOTS)
            yes = wp_set_index(op->labels[pixel]) == pixel;
        else
            yes = wp_mask_has(op->other, wp_set_index(wp_region_of(op, pixel)));
        chosen |= (uint32_t)yes << bit;
    }
    return chosen;
}

/* Here `out` is an image, whose rows have no padding. */
WP_INLINE void wp_mask_op_colors(const WpMaskOp *op, int column, int y)
{
    uint32_t *row = op->out + (size_t)y * (size_t)op->shape.width;
    for (int x = column * WP_WORD_BITS; x < (column + 1) * WP_WORD_BITS && x < op->shape.width; x++)
        row[x] = wp_region_color(op, x, y);
}

/* `kind` is the mask op's, apart so that it can be a constant. Returns the bits that count. */
WP_INLINE uint32_t wp_mask_op_step(WpMaskOpKind kind, const WpMaskOp *op, int column, int y)
{
    size_t at = wp_mask_index(op->shape, column, y);
    switch (kind) {
    case WP_MASK_CLEAR:
        return op->out[at] = 0;
    case WP_MASK_INVERT:
        return op->out[at] = ~op->in[at] & wp_mask_pixels(op->shape, column);
    case WP_MASK_OR:
        return op->out[at] = op->in[at] | op->other[at];
    case WP_MASK_AND:
        return op->out[at] = op->in[at] & op->other[at];
    case WP_MASK_WITHOUT:
        return op->out[at] = op->in[at] & ~op->other[at];
    case WP_MASK_COUNT:
        return op->in[at];
    case WP_MASK_TAKE_RUNS:
        return op->out[at] = wp_take_runs(op, at);
    case WP_MASK_STRONG:
        return op->out[at] = wp_strong_candidates(op, at);
    case WP_MASK_WITHIN:
        return op->out[at] = wp_within(op, column, y);
    case WP_MASK_TAKE_LABELS:
    case WP_MASK_FIND_ROOTS:
        return op->out[at] = wp_mask_op_pixels(kind, op, column, y);
    case WP_MASK_PICK_EDGES:
    case WP_MASK_JOIN_EDGES:
        return wp_mask_op_pixels(kind, op, column, y);
    case WP_MASK_MARK_RUNS:
        wp_mark_runs(op, op->points[column]);
        break;
    case WP_MASK_MARK_STRONG:
        wp_mark_strong_candidates(op, at);
        break;
    case WP_MASK_MARK_LABELS:
        wp_mark_label(op, op->points[column]);
        break;
    case WP_MASK_LABEL_RUNS:
        wp_label_runs(op, at);
        break;
    case WP_MASK_LOOK_DOWN:
        wp_look_down(op, column, y);
        break;
    case WP_MASK_LOOK_ACROSS:
        wp_look_across(op, column, y);
        break;
    case WP_MASK_RANK_WORDS:
        wp_rank_words(op, column);
        break;
    case WP_MASK_RANK_ROWS:
        wp_rank_rows(op);
        break;
    default:
        wp_mask_op_colors(op, column, y);
    }
    return 0;
}
