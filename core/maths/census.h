/* Canny's thresholds, from a count of the ridges by their strength. */
#pragma once

#include "ridge.h"
#include "team.h"

/* Classes of strength rise by a sixteenth or less. */
enum { WP_CLASS_BITS = 4, WP_STRENGTH_CLASSES = (17 - WP_CLASS_BITS) << WP_CLASS_BITS };
enum { WP_CENSUS_WORDS = 2048 }; /* for a team */

typedef struct {
    uint32_t low, high; /* the least strengths */
} WpThresholds;

typedef struct {
    uint32_t pixels;
    uint32_t ridges[WP_STRENGTH_CLASSES];
} WpTally;

typedef struct WpCensus {
    WpMaskShape shape;
    const uint32_t *mask;
    const WpRidge *ridges;    /* a plane */
    const uint32_t *selected; /* may be NULL */
    WpTally *tally;           /* all zeros at first */
    uint32_t least_high;
    uint32_t low; /* 0 to choose it */
    WpThresholds *chosen;
} WpCensus;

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

WP_INLINE int wp_census_teams(WpMaskShape shape)
{
    return wp_divide_up(shape.pitch * shape.height, WP_CENSUS_WORDS);
}

WP_INLINE void wp_census_count(const WpCensus *census, int team, WpTally *scratch)
{
    WpMaskShape shape = census->shape;
    int first = team * WP_CENSUS_WORDS;
    uint32_t pixels = 0;
    wp_team_clear(scratch, sizeof *scratch);
    WP_TEAM_FOR (at, first, wp_lesser(first + WP_CENSUS_WORDS, shape.pitch * shape.height)) {
        uint32_t counted =
            census->selected ? census->selected[at] : wp_mask_pixels(shape, at % shape.pitch);
        const WpRidge *ridges = census->ridges + (size_t)at * WP_WORD_BITS;
        pixels += (uint32_t)wp_count_bits(counted);
        for (uint32_t rest = census->mask[at] & counted; rest; rest &= rest - 1)
            wp_team_add(&scratch->ridges[wp_strength_class(ridges[wp_lowest_bit(rest)].strength)],
                        1);
    }
    wp_team_add(&scratch->pixels, pixels);
    wp_team_wait();
    if (wp_team_leads())
        wp_shared_add(&census->tally->pixels, scratch->pixels);
    WP_TEAM_FOR (i, 0, WP_STRENGTH_CLASSES)
        if (scratch->ridges[i])
            wp_shared_add(&census->tally->ridges[i], scratch->ridges[i]);
}

/* The strength that more than `count` ridges reach. */
WP_INLINE uint32_t wp_strength_at_rank(const WpTally *tally, uint32_t count)
{
    int index = WP_STRENGTH_CLASSES - 1;
    for (uint32_t above = tally->ridges[index]; above <= count && index > 0;)
        above += tally->ridges[--index];
    return wp_least_of_class(index);
}

/* Ranks are shares of all pixels, so a clean drawing keeps its faintest edge. Noise makes a ridge
 * of over a quarter of its pixels, so the ridge at rank 1/7 is about the noise's median. Dense
 * print has as many, and there the strongest edges set the bound. */
WP_INLINE void wp_census_choose(const WpCensus *census, const WpTally *tally)
{
    int notable = (int)wp_strength_at_rank(tally, tally->pixels / 25);
    int above_noise = (int)wp_strength_at_rank(tally, tally->pixels / 7) * 3;
    int bound = (int)wp_strength_at_rank(tally, 0) / 2;
    int high =
        wp_greater(wp_lesser(wp_greater(notable, above_noise), bound), (int)census->least_high);
    census->chosen->high = (uint32_t)high;
    census->chosen->low = census->low ? census->low : (uint32_t)(high + 1) / 2;
}
