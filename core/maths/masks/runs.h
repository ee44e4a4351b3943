/* Connected components, as sets of runs. A run is a stretch of set bits within one word, so a word
 * has at most 16. They are numbered in reading order. */
#pragma once

#include "mask.h"
#include "sets.h"

enum { WP_WORD_RUNS = WP_WORD_BITS / 2 };

/* For a pixel that belongs to no set. */
#define WP_NO_LABEL UINT32_MAX

WP_INLINE uint32_t wp_run_starts(uint32_t word)
{
    return word & ~(word << 1);
}

WP_INLINE uint32_t wp_lowest_run(uint32_t word)
{
    return word & ~(word + (word & (0 - word)));
}

/* The place within its word of the run that holds `bit`. */
WP_INLINE uint32_t wp_run_at(uint32_t word, int bit)
{
    return (uint32_t)wp_count_bits(wp_run_starts(word) << (WP_WORD_BITS - 1 - bit)) - 1;
}

/* A word and the neighbours that come before it; 0 for those that are to be left out. */
typedef struct {
    uint32_t own, left, above_left, above, above_right;
    uint32_t first, first_above; /* the numbers of the two middle words' first runs */
    uint32_t stride;             /* from a word's first run to the next word's */
} WpWords;

WP_INLINE WpWords wp_words_around(WpMaskShape shape, const uint32_t *mask, int column, int y)
{
    uint32_t first = (uint32_t)wp_mask_index(shape, column, y) * WP_WORD_RUNS;
    WpWords words = {
        mask[wp_mask_index(shape, column, y)],        wp_mask_word(shape, mask, column - 1, y),
        wp_mask_word(shape, mask, column - 1, y - 1), wp_mask_word(shape, mask, column, y - 1),
        wp_mask_word(shape, mask, column + 1, y - 1), first,
        first - (uint32_t)shape.pitch * WP_WORD_RUNS, WP_WORD_RUNS};
    return words;
}

/* The bits at which a word's runs begin to touch those above. */
WP_INLINE uint32_t wp_contacts(WpWords words)
{
    return wp_run_starts(words.own & words.above);
}

/* Each run starts out under the first run that it touches above, which takes no atomics. */
WP_INLINE void wp_runs_start(WpWords words, uint32_t *runs)
{
    uint32_t run = words.first;
    for (uint32_t rest = words.own; rest; rest &= ~wp_lowest_run(rest), run++) {
        uint32_t touching = wp_lowest_run(rest) & words.above;
        runs[run] =
            touching ? words.first_above + wp_run_at(words.above, wp_lowest_bit(touching)) : run;
    }
}

/* `shift` leads from each of `bits` to the pixel in the word above that it touches. */
WP_INLINE void wp_runs_join_above(WpWords words, uint32_t *runs, uint32_t bits, int shift)
{
    for (; bits; bits &= bits - 1) {
        int bit = wp_lowest_bit(bits);
        wp_set_join(runs, words.first + wp_run_at(words.own, bit),
                    words.first_above + wp_run_at(words.above, bit + shift));
    }
}

/* The contacts above that wp_runs_start() leaves. Adding a run's first bit to its bits without
 * contact carries up to the first contact. */
WP_INLINE uint32_t wp_later_contacts(WpWords words)
{
    uint32_t contacts = wp_contacts(words);
    return contacts & ~((words.own & ~contacts) + wp_run_starts(words.own));
}

/* The corners that touch in the word above, and no other way. */
WP_INLINE void wp_runs_join_corners(WpWords words, uint32_t *runs)
{
    uint32_t bare = words.own & ~words.above;
    wp_runs_join_above(words, runs, bare & words.above << 1 & ~(words.own << 1), -1);
    wp_runs_join_above(words, runs, bare & words.above >> 1 & ~(words.own >> 1), 1);
}

WP_INLINE void wp_runs_join_left(WpWords words, uint32_t *runs, bool diagonal)
{
    const int last = WP_WORD_BITS - 1;
    bool left = words.left >> last, above_left = words.above_left >> last, above = words.above & 1;
    if (!(words.own & 1) || (above && above_left)) /* then the row above has joined them */
        return;
    if (left)
        wp_set_join(runs, words.first, words.first - words.stride + wp_run_at(words.left, last));
    else if (diagonal && above_left)
        wp_set_join(runs, words.first,
                    words.first_above - words.stride + wp_run_at(words.above_left, last));
}

WP_INLINE void wp_runs_join_right(WpWords words, uint32_t *runs, bool diagonal)
{
    const int last = WP_WORD_BITS - 1;
    if (diagonal && (words.own & ~words.above) >> last && words.above_right & 1)
        wp_set_join(runs, words.first + wp_run_at(words.own, last),
                    words.first_above + words.stride);
}

/* After wp_runs_start() has seen every word. */
WP_INLINE void wp_runs_join(WpWords words, uint32_t *runs, bool diagonal)
{
    wp_runs_join_above(words, runs, wp_later_contacts(words), 0);
    if (diagonal)
        wp_runs_join_corners(words, runs);
    wp_runs_join_left(words, runs, diagonal);
    wp_runs_join_right(words, runs, diagonal);
}

/* Points a word's runs straight at their roots, once all are joined. */
WP_INLINE void wp_runs_flatten(WpWords words, uint32_t *runs)
{
    uint32_t end = words.first + (uint32_t)wp_count_bits(wp_run_starts(words.own));
    for (uint32_t run = words.first; run < end; run++)
        wp_shared_write(&runs[run], wp_set_find(runs, run));
}

/* Marks the root of the run that holds a bit of the word `at`. */
WP_INLINE void wp_mark_root(const WpMaskOp *op, size_t at, int bit)
{
    uint32_t root = wp_set_root(op->runs, (uint32_t)at * WP_WORD_RUNS + wp_run_at(op->in[at], bit));
    uint32_t *marks = &op->out[root / WP_WORD_RUNS], mark = 1U << root % WP_WORD_RUNS;
    if (!(wp_shared_read(marks) & mark)) /* a long edge's runs would all queue for one word */
        wp_shared_or(marks, mark);
}

WP_INLINE void wp_mark_runs(const WpMaskOp *op, WpPoint point)
{
    size_t at = wp_mask_index(op->shape, point.x / WP_WORD_BITS, point.y);
    int bit = point.x % WP_WORD_BITS;
    if (op->in[at] >> bit & 1)
        wp_mark_root(op, at, bit);
}

WP_INLINE void wp_mark_meeting(const WpMaskOp *op, size_t at)
{
    for (uint32_t rest = op->in[at]; rest & op->other[at]; rest &= ~wp_lowest_run(rest))
        if (wp_lowest_run(rest) & op->other[at])
            wp_mark_root(op, at, wp_lowest_bit(rest));
}

WP_INLINE uint32_t wp_take_runs(const WpMaskOp *op, size_t at)
{
    uint32_t taken = 0, run = (uint32_t)at * WP_WORD_RUNS;
    for (uint32_t rest = op->in[at]; rest; rest &= ~wp_lowest_run(rest), run++) {
        uint32_t root = wp_set_root(op->runs, run);
        if (op->other[root / WP_WORD_RUNS] >> root % WP_WORD_RUNS & 1)
            taken |= wp_lowest_run(rest);
    }
    return taken;
}

WP_INLINE uint32_t wp_first_pixel_of_run(const uint32_t *mask, uint32_t run)
{
    uint32_t starts = wp_run_starts(mask[run / WP_WORD_RUNS]);
    for (uint32_t i = 0; i < run % WP_WORD_RUNS; i++)
        starts &= starts - 1;
    return run / WP_WORD_RUNS * WP_WORD_BITS + (uint32_t)wp_lowest_bit(starts);
}

/* A component's pixels go under its first. The other pixels of `other` each start a late set. */
WP_INLINE void wp_label_runs(const WpMaskOp *op, size_t at)
{
    uint32_t word = op->in[at], label = 0, run = (uint32_t)at * WP_WORD_RUNS;
    for (int bit = 0; bit < WP_WORD_BITS; bit++) {
        uint32_t pixel = (uint32_t)at * WP_WORD_BITS + (uint32_t)bit;
        if (wp_run_starts(word) >> bit & 1)
            label = wp_first_pixel_of_run(op->in, wp_set_root(op->runs, run++));
        bool is_late = (op->other[at] & ~word) >> bit & 1;
        op->labels[pixel] = word >> bit & 1 ? label : is_late ? pixel | WP_SET_LATE : WP_NO_LABEL;
        if (is_late)
            op->edges[pixel] = 0;
    }
}
