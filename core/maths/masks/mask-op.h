/* One step of a mask op. A back end takes them in any order, and as many at once as it likes. */
#pragma once

#include "flats.h"
#include "hysteresis.h"
#include "line-ends.h"
#include "relief.h"
#include "spills.h"

/* The columns and rows of a mask op's steps. */
WP_INLINE WpPoint wp_mask_op_extent(const WpMaskOp *op)
{
    WpMaskOpKind kind = op->kind;
    WpPoint words = {op->shape.pitch, op->shape.height};
    WpPoint line = {kind == WP_MASK_RANK_WORDS  ? op->shape.height
                    : kind == WP_MASK_RANK_ROWS ? 1
                    : kind == WP_MASK_RECOLOR   ? (int)op->limit + 1
                                                : op->point_count,
                    1};
    bool is_line = kind == WP_MASK_MARK_RUNS || kind == WP_MASK_MARK_LABELS ||
                   kind == WP_MASK_RANK_WORDS || kind == WP_MASK_RANK_ROWS ||
                   kind == WP_MASK_RECOLOR;
    return is_line ? line : words;
}

#define WP_MASK_BY_PIXELS(kind) ((kind) >= WP_MASK_LOOK_ACROSS)

/* The pixels of a word that such a mask op visits. */
WP_INLINE uint32_t wp_mask_op_visits(const WpMaskOp *op, int column, int y)
{
    return op->in ? op->in[wp_mask_index(op->shape, column, y)] : wp_mask_pixels(op->shape, column);
}

/* `kind` is the mask op's, apart so that it can be a constant. */
WP_INLINE bool wp_mask_op_pixel(WpMaskOpKind kind, const WpMaskOp *op, int x, int y)
{
    size_t pixel = wp_plane_index(op->shape, x, y), place = wp_image_index(op->shape, x, y);
    switch (kind) {
    case WP_MASK_WITHIN:
        return wp_nearest_squared(op->nearest[pixel]) <= op->limit;
    case WP_MASK_NEARER:
        return op->nearest[pixel] < op->plane[pixel];
    case WP_MASK_PICK_EDGES:
        return wp_pick_edge(op, x, y);
    case WP_MASK_JOIN_EDGES:
        return wp_join_edge(op, pixel);
    case WP_MASK_TAKE_LABELS:
        return wp_mask_has(op->other, wp_set_index(wp_region_of(op, pixel)));
    case WP_MASK_FIND_ROOTS:
        return wp_set_index(op->labels[pixel]) == pixel;
    case WP_MASK_FIND_SMALL:
        return op->counts[wp_set_index(wp_region_of(op, pixel))] < op->limit;
    case WP_MASK_LABEL_SLOPES:
        return wp_label_slope(op, x, y);
    case WP_MASK_TAKE_COLORS:
        return wp_take_color(op, x, y);
    case WP_MASK_FIND_CLASHES:
        return wp_find_clashes(op, x, y);
    case WP_MASK_FIND_SPILLS:
        return wp_is_spill(op, pixel);
    case WP_MASK_ADD_FRONTS:
        wp_add_fronts(op, x, y);
        break;
    case WP_MASK_FIND_BORDERS:
        return wp_is_on_border(op, x, y);
    case WP_MASK_SHORTEN_PATHS:
        wp_shared_write(&op->labels[pixel], wp_region_of(op, pixel));
        break;
    case WP_MASK_LOOK_ACROSS:
        wp_look_across(op, x, y);
        break;
    case WP_MASK_RAISE:
        wp_raise(op, x, y);
        break;
    case WP_MASK_ADOPT:
        wp_adopt(op, pixel);
        break;
    case WP_MASK_NUMBER:
        op->image[place] = wp_region_number(op, x, y);
        break;
    default:
        op->image[place] = op->image[place] ? wp_flat_color(op, op->image[place]) : 0;
    }
    return false;
}

/* For the other kinds. Returns the bits that count. */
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
    case WP_MASK_RECOLOR:
        return wp_recolor(op, column);
    case WP_MASK_MARK_RUNS:
        wp_mark_runs(op, op->points[column]);
        break;
    case WP_MASK_MARK_MEETING:
        wp_mark_meeting(op, at);
        break;
    case WP_MASK_MARK_TOUCHING:
        wp_mark_touching(op, column, y);
        break;
    case WP_MASK_MARK_LABELS:
        wp_mark_label(op, op->points[column]);
        break;
    case WP_MASK_LABEL_RUNS:
        wp_label_runs(op, at);
        break;
    case WP_MASK_FIND_ENDS:
        wp_find_ends(op, column, y);
        break;
    case WP_MASK_LOOK_DOWN:
        wp_look_down(op, column, y, 0);
        break;
    case WP_MASK_ADD_RUNS:
        wp_add_runs(op, at);
        break;
    case WP_MASK_ADD_SIZES:
        wp_add_sizes(op, at);
        break;
    case WP_MASK_RANK_WORDS:
        wp_rank_words(op, column);
        break;
    default:
        wp_rank_rows(op);
    }
    return 0;
}
