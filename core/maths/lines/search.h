/* A search for lines, from a mask of edge pixels to a list. Its stages are:
 *
 *   wp_gather()          lists the pixels as voters, and transposes their mask
 *   wp_sort_voters()     orders them by direction, if they have one
 *   (each back end's own) counts the votes
 *   wp_find_peak()       lists the cells that stand out
 *   wp_pick_candidates() keeps the highest of those
 *   wp_refine()          fits each to the pixels along it, and claims these
 *   wp_collect()         reports those that won most of their pixels, and their segments
 *
 * Lists come in no fixed order, but with the same items on every back end. */
#pragma once

#include "core/maths/edges/thresholds.h"
#include "grid.h"

/* Coordinates have 19 bits. The direction and the weight go above them. */
enum { WP_VOTER_BITS = 20, WP_VOTER_MASK = (1 << WP_VOTER_BITS) - 1 };

typedef struct __attribute__((aligned(8))) {
    uint32_t x_and_more, y_and_more;
} WpVoter;

/* After the point, in the numbers that place a track. */
enum { WP_LINE_BITS = 24 };

/* A line that goes one step of u at a time, with v = offset + slope * u. For a steep line u is y.
 * A flat one has u as x, and follows the transposed mask. */
typedef struct {
    int64_t offset;
    int32_t slope;
    bool is_flat;
    uint8_t direction;
    uint16_t half_width; /* from the middle of a stroke to its sides, in WP_FINE */
} WpTrack;

/* Parts of a pixel. */
enum { WP_FINE_BITS = 8, WP_FINE = 1 << WP_FINE_BITS };

typedef struct {
    uint64_t rank; /* a score, and below it the cell; 0 for a candidate that is no line */
    WpTrack track;
    uint32_t clutter; /* the share of the steps beside it that have a pixel, in WP_FINE */
    uint32_t cut;     /* the weight of its background, and half way to its own */
} WpCandidate;

typedef struct {
    WpTrack track;
    uint64_t votes;
    int32_t first, last; /* a segment's steps; `last` is -1 for a whole line */
} WpTrace;

/* The counts include what found no room. */
typedef struct {
    uint32_t voters, peaks, candidates, traces;
    uint32_t facing[WP_HALF_TURN]; /* the voters of each direction */
    uint32_t sorted[WP_HALF_TURN]; /* how many of those have their place */
} WpLineCounts;

/* All pointers are to the back end's memory. */
typedef struct {
    WpMaskShape shape;
    const uint32_t *mask;
    const WpEdgeCandidate *edge_candidates; /* a plane; NULL where the pixels are given */
    WpLevels levels;                        /* for the weights of given pixels */
    bool is_weighted;
    int weight_shift; /* which keeps a bin's sum in 32 bits */
    int tolerance;    /* between a pixel's direction and its line's */

    WpVoteGrid grid;
    int pool;      /* bins that make one cell, where they are finer than a pixel */
    int peak_rows; /* to each side, that a peak must top */
    int peak_gap;  /* cells from a peak to its surroundings */
    uint32_t least_peak;

    int sure_steps; /* the stretch over which a cell's angle is good enough */
    int bin_reach;  /* pixels from a cell's middle to its line */
    int widest_stroke;
    int clumping; /* how many pixels in a row chance brings at once */
    uint64_t least_votes;
    int min_length, max_gap; /* of segments, in pixels; a length of 0 leaves them out */

    uint32_t voter_room, candidate_room, trace_room;
    uint32_t *transposed;
    uint32_t *first_voters; /* for each word of the mask */
    WpVoter *voters;
    uint64_t *owners; /* for each voter: the highest rank that claims it */
    uint32_t *votes;
    uint64_t *peaks;
    WpCandidate *candidates;
    WpLineCounts *counts; /* zeros at first */
    WpTrace *traces;
} WpLineSearch;

WP_INLINE WpVoter wp_voter(int x, int y, uint32_t direction, uint32_t weight)
{
    WpVoter voter = {(uint32_t)x | (weight & 15) << WP_VOTER_BITS | direction << 24,
                     (uint32_t)y | weight >> 4 << WP_VOTER_BITS};
    return voter;
}

WP_INLINE WpPoint wp_voter_place(WpVoter voter)
{
    WpPoint place = {(int)(voter.x_and_more & WP_VOTER_MASK),
                     (int)(voter.y_and_more & WP_VOTER_MASK)};
    return place;
}

WP_INLINE int wp_voter_direction(WpVoter voter)
{
    return (int)(voter.x_and_more >> 24);
}

WP_INLINE uint32_t wp_voter_weight(WpVoter voter)
{
    return voter.y_and_more >> WP_VOTER_BITS << 4 | (voter.x_and_more >> WP_VOTER_BITS & 15);
}

/* None if they did not all find room: the search is then run again. */
WP_INLINE uint32_t wp_count_voters(const WpLineSearch *search)
{
    return search->counts->voters <= search->voter_room ? search->counts->voters : 0;
}

/* A pixel of the mask as an edge candidate, whose strength is its vote. */
WP_INLINE WpEdgeCandidate wp_edge_pixel(const WpLineSearch *search, int x, int y)
{
    WpEdgeCandidate pixel = {1, 0, 0};
    if (search->edge_candidates)
        pixel = search->edge_candidates[wp_plane_index(search->shape, x, y)];
    else if (search->is_weighted)
        pixel.strength = (uint16_t)wp_level_over(
            wp_level_at(&search->levels, search->levels.image.format,
                        (size_t)y * (size_t)search->shape.width + (size_t)x),
            0);
    pixel.strength = search->is_weighted ? pixel.strength >> search->weight_shift : 1;
    return pixel;
}
