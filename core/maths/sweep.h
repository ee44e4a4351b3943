/* One step of a sweep. A back end takes them in any order, and as many at once as it likes. */
#pragma once

#include "hysteresis.h"
#include "regions.h"

/* The columns and rows of a sweep's steps. */
WP_INLINE WpPoint wp_sweep_extent(const WpSweep *sweep)
{
    WpSweepKind kind = sweep->kind;
    WpPoint words = {sweep->shape.pitch, sweep->shape.height};
    WpPoint line = {kind == WP_SWEEP_RANK_WORDS  ? sweep->shape.height
                    : kind == WP_SWEEP_RANK_ROWS ? 1
                                                 : sweep->point_count,
                    1};
    bool is_line = kind == WP_SWEEP_MARK_RUNS || kind == WP_SWEEP_MARK_LABELS ||
                   kind == WP_SWEEP_RANK_WORDS || kind == WP_SWEEP_RANK_ROWS;
    return is_line ? line : words;
}

/* Visits the pixels of a word of `in`, and returns those for which the answer is yes. */
WP_INLINE uint32_t wp_sweep_pixels(WpSweepKind kind, const WpSweep *sweep, int column, int y)
{
    uint32_t chosen = 0;
    for (uint32_t rest = sweep->in [wp_mask_index(sweep->shape, column, y)]; rest;
         rest &= rest - 1) {
        int bit = wp_lowest_bit(rest), x = column * WP_WORD_BITS + bit;
        size_t pixel = wp_plane_index(sweep->shape, x, y);
        bool yes = false;
        if (kind == WP_SWEEP_PICK_EDGES)
            wp_pick_edge(sweep, x, y);
        else if (kind == WP_SWEEP_JOIN_EDGES)
            yes = wp_join_edge(sweep, pixel);
        else if (kind == WP_SWEEP_FIND_ROOTS)
            yes = wp_set_index(sweep->labels[pixel]) == pixel;
        else
            yes = wp_mask_has(sweep->other, wp_set_index(wp_region_of(sweep, pixel)));
        chosen |= (uint32_t)yes << bit;
    }
    return chosen;
}

/* Here `out` is an image, whose rows have no padding. */
WP_INLINE void wp_sweep_colors(const WpSweep *sweep, int column, int y)
{
    uint32_t *row = sweep->out + (size_t)y * (size_t)sweep->shape.width;
    for (int x = column * WP_WORD_BITS; x < (column + 1) * WP_WORD_BITS && x < sweep->shape.width;
         x++)
        row[x] = wp_region_color(sweep, x, y);
}

/* `kind` is the sweep's, apart so that it can be a constant. Returns the bits that count. */
WP_INLINE uint32_t wp_sweep_step(WpSweepKind kind, const WpSweep *sweep, int column, int y)
{
    size_t at = wp_mask_index(sweep->shape, column, y);
    switch (kind) {
    case WP_SWEEP_CLEAR:
        return sweep->out[at] = 0;
    case WP_SWEEP_INVERT:
        return sweep->out[at] = ~sweep->in[at] & wp_mask_pixels(sweep->shape, column);
    case WP_SWEEP_OR:
        return sweep->out[at] = sweep->in[at] | sweep->other[at];
    case WP_SWEEP_AND:
        return sweep->out[at] = sweep->in[at] & sweep->other[at];
    case WP_SWEEP_WITHOUT:
        return sweep->out[at] = sweep->in[at] & ~sweep->other[at];
    case WP_SWEEP_COUNT:
        return sweep->in[at];
    case WP_SWEEP_TAKE_RUNS:
        return sweep->out[at] = wp_take_runs(sweep, at);
    case WP_SWEEP_STRONG:
        return sweep->out[at] = wp_strong_ridges(sweep, at);
    case WP_SWEEP_WITHIN:
        return sweep->out[at] = wp_within(sweep, column, y);
    case WP_SWEEP_TAKE_LABELS:
    case WP_SWEEP_FIND_ROOTS:
        return sweep->out[at] = wp_sweep_pixels(kind, sweep, column, y);
    case WP_SWEEP_PICK_EDGES:
    case WP_SWEEP_JOIN_EDGES:
        return wp_sweep_pixels(kind, sweep, column, y);
    case WP_SWEEP_MARK_RUNS:
        wp_mark_runs(sweep, sweep->points[column]);
        break;
    case WP_SWEEP_MARK_STRONG:
        wp_mark_strong_ridges(sweep, at);
        break;
    case WP_SWEEP_MARK_LABELS:
        wp_mark_label(sweep, sweep->points[column]);
        break;
    case WP_SWEEP_LABEL_RUNS:
        wp_label_runs(sweep, at);
        break;
    case WP_SWEEP_LOOK_DOWN:
        wp_look_down(sweep, column, y);
        break;
    case WP_SWEEP_LOOK_ACROSS:
        wp_look_across(sweep, column, y);
        break;
    case WP_SWEEP_RANK_WORDS:
        wp_rank_words(sweep, column);
        break;
    case WP_SWEEP_RANK_ROWS:
        wp_rank_rows(sweep);
        break;
    default:
        wp_sweep_colors(sweep, column, y);
    }
    return 0;
}
