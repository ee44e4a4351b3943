/* Walking along a line, and what lies on it at each step. */
#pragma once

#include "peaks.h"

enum {
    WP_TRACK_REACH = 15,              /* pixels to each side that a step can see */
    WP_TRACK_SLACK = WP_FINE * 5 / 4, /* between a pixel and the side that it lies on */
};

/* Steps, from `first` up to `end`. */
typedef struct {
    int first, end;
} WpStretch;

/* What is left to see at one step. Bit 0 stands for the pixel WP_TRACK_REACH before `nearest`. */
typedef struct {
    int u, nearest;
    int fraction; /* from the pixel `nearest` to the track, in WP_FINE */
    uint32_t bits;
} WpCrossing;

typedef struct {
    WpPoint place;
    int distance; /* along v, in WP_FINE */
    uint32_t weight;
} WpSighting;

/* The outermost pixels of a stroke at one step. An edge is a stroke without width. */
typedef struct {
    WpSighting low, high;
    bool has_low, has_high;
    uint32_t vote;
} WpSides;

/* Of the mask that a track follows: u goes down it. */
WP_INLINE WpMaskShape wp_track_shape(const WpLineSearch *search, WpTrack track)
{
    return track.is_flat ? wp_mask_shape(search->shape.height, search->shape.width) : search->shape;
}

WP_INLINE WpTrack wp_track_of_cell(const WpLineSearch *search, uint32_t cell)
{
    int columns = wp_cell_columns(search), first_bin = (int)cell % columns * search->pool;
    WpVoteRow row = wp_vote_row(&search->grid, (int)cell / columns);
    int64_t halves = 2 * ((int64_t)row.first_bin + first_bin) + search->pool - 1;
    int64_t rho = halves * (1 << (search->grid.fraction_bits - 1));
    bool is_flat = wp_magnitude(row.sin) > wp_magnitude(row.cos);
    double across = is_flat ? row.sin : row.cos, along = is_flat ? row.cos : row.sin;
    WpTrack track = {(int64_t)((double)rho / across * (1 << WP_LINE_BITS)),
                     (int32_t)(-along / across * (1 << WP_LINE_BITS)), is_flat, row.direction, 0};
    return track;
}

WP_INLINE WpTrack wp_track_moved(WpTrack track, int distance)
{
    track.offset += (int64_t)distance * (1 << (WP_LINE_BITS - WP_FINE_BITS));
    return track;
}

/* `reach` is in pixels. */
WP_INLINE WpCrossing wp_cross(const WpLineSearch *search, WpTrack track, int u, int reach)
{
    const int coarse = WP_LINE_BITS - WP_FINE_BITS;
    int v = (int)((track.offset + (int64_t)track.slope * u + (1 << (coarse - 1))) >> coarse);
    int nearest = (v + WP_FINE / 2) >> WP_FINE_BITS, first = nearest - WP_TRACK_REACH;

    WpMaskShape shape = wp_track_shape(search, track);
    const uint32_t *mask = track.is_flat ? search->transposed : search->mask;
    uint64_t pair = (uint64_t)wp_mask_word(shape, mask, (first >> 5) + 1, u) << WP_WORD_BITS |
                    wp_mask_word(shape, mask, first >> 5, u);
    uint32_t wanted = ((2U << 2 * reach) - 1) << (WP_TRACK_REACH - reach);
    WpCrossing crossing = {u, nearest, v - nearest * WP_FINE,
                           (uint32_t)(pair >> (first & 31)) & wanted};
    return crossing;
}

/* Takes the next pixel whose edge runs the track's way. */
WP_INLINE bool wp_sight(const WpLineSearch *search, WpTrack track, WpCrossing *crossing,
                        WpSighting *seen)
{
    while (crossing->bits) {
        int aside = wp_lowest_bit(crossing->bits) - WP_TRACK_REACH, v = crossing->nearest + aside;
        crossing->bits &= crossing->bits - 1;
        seen->place.x = track.is_flat ? crossing->u : v;
        seen->place.y = track.is_flat ? v : crossing->u;
        WpEdgeCandidate pixel = wp_edge_pixel(search, seen->place.x, seen->place.y);
        if (!wp_directions_agree(pixel.direction, track.direction, search->tolerance))
            continue;
        seen->weight = pixel.strength;
        seen->distance = aside * WP_FINE - crossing->fraction;
        if (search->edge_candidates) {
            WpPoint shift = wp_candidate_shift(pixel);
            int du = track.is_flat ? shift.x : shift.y, dv = track.is_flat ? shift.y : shift.x;
            seen->distance += (dv - ((du * (track.slope >> 8) + (1 << 15)) >> (WP_LINE_BITS - 8))) *
                              (WP_FINE / (2 * WP_CANDIDATE_OFFSETS));
        }
        return true;
    }
    return false;
}

/* Pixels no heavier than `cut` vote, but are no side. */
WP_INLINE WpSides wp_sides_at(const WpLineSearch *search, WpTrack track, int u, uint32_t cut)
{
    int outer = track.half_width + WP_TRACK_SLACK, inner = track.half_width - WP_TRACK_SLACK;
    WpCrossing crossing =
        wp_cross(search, track, u, wp_lesser(outer / WP_FINE + 1, WP_TRACK_REACH));
    WpSides sides = {{{0, 0}, outer + 1, 0}, {{0, 0}, -outer - 1, 0}, false, false, 0};
    for (WpSighting seen; wp_sight(search, track, &crossing, &seen);) {
        if (wp_magnitude(seen.distance) > outer)
            continue;
        sides.vote = seen.weight > sides.vote ? seen.weight : sides.vote;
        if (seen.weight > cut && seen.distance < sides.low.distance)
            sides.low = seen;
        if (seen.weight > cut && seen.distance > sides.high.distance)
            sides.high = seen;
    }
    sides.has_low = sides.low.distance <= -inner;
    sides.has_high = sides.high.distance >= inner;
    return sides;
}

/* How far the stroke's middle lies from the track, where it has a side. */
WP_INLINE int wp_sides_middle(WpSides sides, WpTrack track)
{
    return !sides.has_high  ? sides.low.distance + track.half_width
           : !sides.has_low ? sides.high.distance - track.half_width
                            : (sides.low.distance + sides.high.distance) / 2;
}
