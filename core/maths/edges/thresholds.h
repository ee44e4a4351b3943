/* Canny's thresholds, from a count of the candidates by their strength. */
#pragma once

#include "candidate.h"
#include "core/maths/team.h"

/* Classes of strength rise by a sixteenth or less. */
enum { WP_CLASS_BITS = 4, WP_STRENGTH_CLASSES = (17 - WP_CLASS_BITS) << WP_CLASS_BITS };
enum { WP_THRESHOLD_WORDS = 2048 }; /* for a team */

typedef struct {
    uint32_t low, high; /* the least strengths */
} WpThresholds;

typedef struct {
    uint32_t pixels;
    uint32_t candidates[WP_STRENGTH_CLASSES];
} WpStrengthHistogram;

typedef struct {
    WpMaskShape shape;
    const uint32_t *mask;
    const WpEdgeCandidate *candidates; /* a plane */
    const uint32_t *selected;          /* may be NULL */
    WpStrengthHistogram *histogram;    /* all zeros at first */
    uint32_t least_high;
    uint32_t noise; /* the strength that the noise which was sampled hardly reaches */
    uint32_t low;   /* 0 to choose it */
    WpThresholds *chosen;
} WpThresholdSearch;

WP_INLINE int wp_strength_class(uint32_t strength)
{
    int shift = wp_highest_bit(strength | 1U << WP_CLASS_BITS) - WP_CLASS_BITS;
    return (shift << WP_CLASS_BITS) + (int)(strength >> shift);
}

WP_INLINE uint32_t wp_least_of_class(int index)
{
    int shift = wp_greater(index >> WP_CLASS_BITS, 1) - 1;
    return (uint32_t)(index - (shift << WP_CLASS_BITS)) << shift;
}

WP_INLINE int wp_thresholds_teams(WpMaskShape shape)
{
    return wp_divide_up(shape.pitch * shape.height, WP_THRESHOLD_WORDS);
}

WP_INLINE void wp_thresholds_count(const WpThresholdSearch *search, int team,
                                   WpStrengthHistogram *scratch)
{
    WpMaskShape shape = search->shape;
    int first = team * WP_THRESHOLD_WORDS;
    uint32_t pixels = 0;
    wp_team_clear(scratch, sizeof *scratch);
    WP_TEAM_FOR (at, first, wp_lesser(first + WP_THRESHOLD_WORDS, shape.pitch * shape.height)) {
        uint32_t counted =
            search->selected ? search->selected[at] : wp_mask_pixels(shape, at % shape.pitch);
        const WpEdgeCandidate *candidates = search->candidates + (size_t)at * WP_WORD_BITS;
        pixels += (uint32_t)wp_count_bits(counted);
        for (uint32_t rest = search->mask[at] & counted; rest; rest &= rest - 1)
            wp_team_add(
                &scratch->candidates[wp_strength_class(candidates[wp_lowest_bit(rest)].strength)],
                1);
    }
    wp_team_add(&scratch->pixels, pixels);
    wp_team_wait();
    if (wp_team_leads())
        wp_shared_add(&search->histogram->pixels, scratch->pixels);
    WP_TEAM_FOR (i, 0, WP_STRENGTH_CLASSES)
        if (scratch->candidates[i])
            wp_shared_add(&search->histogram->candidates[i], scratch->candidates[i]);
}

/* The strength that more than `count` candidates reach. */
WP_INLINE uint32_t wp_strength_at_rank(const WpStrengthHistogram *histogram, uint32_t count)
{
    int index = WP_STRENGTH_CLASSES - 1;
    for (uint32_t above = histogram->candidates[index]; above <= count && index > 0;)
        above += histogram->candidates[--index];
    return wp_least_of_class(index);
}

/* Ranks are shares of all pixels, so a clean drawing keeps its faintest edge. Noise makes a
 * candidate of over a quarter of its pixels, so the candidate at rank 1/7 is about the noise's
 * median. Dense print has as many, and there the strongest edges set the bound. It leaves out
 * as many as a few hot pixels make. */
WP_INLINE void wp_thresholds_choose(const WpThresholdSearch *search,
                                    const WpStrengthHistogram *histogram)
{
    int notable = (int)wp_strength_at_rank(histogram, histogram->pixels / 25);
    int above_noise = (int)wp_strength_at_rank(histogram, histogram->pixels / 7) * 3;
    uint32_t hot = (uint32_t)wp_lesser((int)(histogram->pixels / 4096), 64);
    int bound = wp_greater((int)wp_strength_at_rank(histogram, hot) / 2, (int)search->noise);
    int high =
        wp_greater(wp_lesser(wp_greater(notable, above_noise), bound), (int)search->least_high);
    search->chosen->high = (uint32_t)high;
    search->chosen->low = search->low ? search->low : (uint32_t)(high + 1) / 2;
}
