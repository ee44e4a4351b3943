/* The votes across a line, summed along it: they show whether it stands out from what lies beside
 * it, and whether it is one side of a stroke. Unlike the accumulator's bins, each of these has one
 * pixel a step at every angle. */
#pragma once

#include "track.h"

enum {
    WP_SECTION_BINS = 2 * WP_TRACK_REACH + 1,
    WP_SECTION_OUTER = 7,  /* bins at each end that give the floor */
    WP_LINE_SIGMAS = 7,    /* of the millions of lines in an image, chance takes some near 6 */
    WP_STRETCH_SIGMAS = 5, /* for the best part of a long line */
};

typedef struct {
    uint32_t bins[WP_SECTION_BINS];
    int64_t steps;   /* within the image */
    int64_t squares; /* of the weights in the outer bins */
} WpCrossSection;

/* Distances are from the track that was profiled, in WP_FINE. */
typedef struct {
    int peak, middle, half_width;
    bool stands_out;
    uint32_t cut; /* for wp_sides_at() */
    uint32_t clutter;
} WpStroke;

WP_INLINE void wp_section_measure(const WpLineSearch *search, WpTrack track, WpStretch stretch,
                                  WpCrossSection *section)
{
    int64_t steps = 0, squares = 0;
    wp_team_clear(section, sizeof *section);
    WP_TEAM_FOR (u, stretch.first, stretch.end) {
        WpCrossing crossing = wp_cross(search, track, u, WP_TRACK_REACH);
        steps += crossing.nearest >= 0 && crossing.nearest < wp_track_shape(search, track).width;
        for (WpSighting seen; wp_sight(search, track, &crossing, &seen);) {
            int bin = (seen.distance + WP_FINE / 2) >> WP_FINE_BITS;
            if (wp_magnitude(bin) > WP_TRACK_REACH)
                continue;
            wp_team_add(&section->bins[bin + WP_TRACK_REACH], seen.weight);
            if (wp_magnitude(bin) > WP_TRACK_REACH - WP_SECTION_OUTER)
                squares += seen.weight * seen.weight;
        }
    }
    wp_team_sum(&section->steps, steps);
    wp_team_sum(&section->squares, squares);
    wp_team_wait();
}

WP_INLINE int64_t wp_section_above(const WpCrossSection *section, int64_t floor, int bin)
{
    return bin >= 0 && bin < WP_SECTION_BINS ? section->bins[bin] - floor : 0;
}

/* A line may fall between two bins. */
WP_INLINE int64_t wp_section_hump(const WpCrossSection *section, int64_t floor, int bin)
{
    int64_t before = wp_section_above(section, floor, bin - 1),
            own = wp_section_above(section, floor, bin),
            after = wp_section_above(section, floor, bin + 1);
    return own < before || own < after ? 0 : own + (before > after ? before : after);
}

/* The nearest hump that is about as high as the peak, or else the peak. */
WP_INLINE int wp_section_partner(const WpCrossSection *section, int64_t floor, int peak,
                                 int farthest)
{
    int64_t least = wp_section_hump(section, floor, peak) / 2;
    for (int distance = 2; distance <= farthest; distance++) {
        int64_t before = wp_section_hump(section, floor, peak - distance);
        int64_t after = wp_section_hump(section, floor, peak + distance);
        if ((before > after ? before : after) > (least > 0 ? least : 0))
            return before > after ? peak - distance : peak + distance;
    }
    return peak;
}

/* The peak is sought within `reach` pixels of the track. */
WP_INLINE WpStroke wp_section_read(const WpLineSearch *search, const WpCrossSection *section,
                                   WpTrack track, int reach, bool is_final, int sigmas)
{
    int64_t before = 0, after = 0, steps = section->steps + 1;
    for (int i = 0; i < WP_SECTION_OUTER; i++) {
        before += section->bins[i];
        after += section->bins[WP_SECTION_BINS - 1 - i];
    }
    /* At first the track may run along one side of a wide stroke, which is then no floor. */
    int64_t floor = ((before > after) == is_final ? before : after) / WP_SECTION_OUTER;

    int peak = WP_TRACK_REACH;
    for (int i = 1; i <= 2 * wp_lesser(reach, WP_TRACK_REACH); i++) {
        int bin = WP_TRACK_REACH + (i & 1 ? -(i + 1) / 2 : i / 2);
        peak = section->bins[bin] > section->bins[peak] ? bin : peak;
    }
    int64_t height = wp_section_above(section, floor, peak);
    int low = peak, high = peak;
    bool may_be_solid = height > 0 && !search->edge_candidates;
    while (may_be_solid && 2 * wp_section_above(section, floor, low - 1) >= height)
        low--;
    while (may_be_solid && 2 * wp_section_above(section, floor, high + 1) >= height)
        high++;
    /* A slanting stroke is wider along v, by about 0.4 of its slope's square. One that has been
     * fitted stays a stroke, however its sides fall into the bins. */
    int slope = track.slope >> (WP_LINE_BITS - 6);
    int widest = wp_greater(search->widest_stroke * (10240 + slope * slope) / 10240,
                            2 * track.half_width / WP_FINE + 2);
    int partner = wp_section_partner(section, floor, peak, widest);
    if (high - low <= 1 && partner != peak) {
        low = wp_lesser(peak, partner);
        high = wp_greater(peak, partner);
    }

    /* The floor's variance, if each of its pixels is a matter of chance. */
    int64_t typical = section->squares / (before + after + 1) + !search->is_weighted;
    int64_t unexplained =
        typical - floor / (steps + WP_TRACK_REACH); /* across a corner it is longer */
    double variance =
        (double)floor * (double)(unexplained > 0 ? unexplained : 0) * search->clumping;
    WpStroke stroke = {
        (peak - WP_TRACK_REACH) * WP_FINE,
        (low + high - 2 * WP_TRACK_REACH) * WP_FINE / 2,
        (high - low) * WP_FINE / 2,
        height > 0 && (double)height * (double)height >= variance * (sigmas * sigmas),
        search->is_weighted && !search->edge_candidates ? (uint32_t)((floor + height / 2) / steps)
                                                        : 0,
        (uint32_t)(floor * WP_FINE / (steps * (typical + !typical)))};
    return stroke;
}
