/* Fitting a candidate to the pixels along it. Every member of the team keeps the same track. */
#pragma once

#include "core/maths/masks/sets.h"
#include "cross-section.h"
#include "gather.h"

enum { WP_MAX_CHUNKS = 512, WP_LEAST_CHUNK = 16, WP_MOST_FITS = 8 };

/* The steps in a short stretch that have a side. */
typedef struct {
    uint32_t count, steps, distances; /* the last is signed */
} WpChunk;

typedef struct {
    int64_t w, wt, wr, wtt, wtr; /* of the chunks' weights, places and distances */
    int64_t hits, pairs, widths;
} WpFitSums;

typedef struct {
    WpCrossSection section;
    int64_t score;
    WpFitSums sums;
    WpChunk chunks[WP_MAX_CHUNKS];
} WpRefineScratch;

/* On a long line a cell's angle is too coarse, and its track meets the line in one place only. */
WP_INLINE WpStretch wp_find_meeting(const WpLineSearch *search, WpTrack track, int length,
                                    WpChunk *chunks)
{
    int size = wp_greater(search->sure_steps / 2, wp_divide_up(length, WP_MAX_CHUNKS));
    int count = wp_divide_up(length, size), best = 0;
    wp_team_clear(chunks, count * sizeof *chunks);
    WP_TEAM_FOR (u, 0, length) {
        WpCrossing crossing = wp_cross(search, track, u, search->bin_reach);
        for (WpSighting seen; wp_sight(search, track, &crossing, &seen);)
            if (wp_magnitude(seen.distance) <= search->bin_reach * WP_FINE - WP_FINE / 4)
                wp_team_add(&chunks[u / size].count, seen.weight);
    }
    wp_team_wait();
    for (int i = 1; i + 1 < count; i++)
        if (chunks[i].count + chunks[i + 1].count > chunks[best].count + chunks[best + 1].count)
            best = i;
    WpStretch stretch = {best * size, wp_lesser((best + 2) * size, length)};
    return stretch;
}

/* With the fourth power of its density, a chunk of chance pixels counts for next to nothing.
 * Places are in sixteenths of a chunk, and distances in quarters of WP_FINE. */
WP_INLINE void wp_add_chunk(WpFitSums *sums, WpChunk chunk, int index, int size)
{
    int hits = (int)chunk.count, density = wp_divide_up(32 * hits, size);
    if (hits == 0)
        return;
    int64_t w = density * density * density * density, r = 4 * (int32_t)chunk.distances / hits;
    int64_t t = 16 * index + (32 * (int)chunk.steps + hits * size) / (2 * hits * size);
    sums->w += w;
    sums->wt += w * t;
    sums->wr += w * r;
    sums->wtt += w * t * t;
    sums->wtr += w * t * r;
    sums->hits += hits;
}

WP_INLINE void wp_sum_chunks(const WpLineSearch *search, WpTrack track, WpStretch stretch, int size,
                             uint32_t cut, WpRefineScratch *scratch)
{
    int count = wp_divide_up(stretch.end - stretch.first, size);
    WpFitSums own = {0, 0, 0, 0, 0, 0, 0, 0}, *sums = &scratch->sums;
    wp_team_clear(sums, sizeof *sums + count * sizeof(WpChunk));
    WP_TEAM_FOR (i, 0, stretch.end - stretch.first) {
        WpSides sides = wp_sides_at(search, track, stretch.first + i, cut);
        if (!sides.has_low && !sides.has_high)
            continue;
        WpChunk *chunk = &scratch->chunks[i / size];
        wp_team_add(&chunk->count, 1);
        wp_team_add(&chunk->steps, (uint32_t)(i % size));
        wp_team_add(&chunk->distances, (uint32_t)wp_sides_middle(sides, track));
        own.pairs += sides.has_low && sides.has_high;
        own.widths +=
            sides.has_low && sides.has_high ? sides.high.distance - sides.low.distance : 0;
    }
    wp_team_wait();

    WP_TEAM_FOR (i, 0, count)
        wp_add_chunk(&own, scratch->chunks[i], i, size);
    wp_team_sum(&sums->w, own.w);
    wp_team_sum(&sums->wt, own.wt);
    wp_team_sum(&sums->wr, own.wr);
    wp_team_sum(&sums->wtt, own.wtt);
    wp_team_sum(&sums->wtr, own.wtr);
    wp_team_sum(&sums->hits, own.hits);
    wp_team_sum(&sums->pairs, own.pairs);
    wp_team_sum(&sums->widths, own.widths);
    wp_team_wait();
}

/* Least squares. No product here is added to anything, so no compiler can fuse the two. */
WP_INLINE WpTrack wp_fit(const WpLineSearch *search, WpTrack track, WpStretch stretch, uint32_t cut,
                         WpRefineScratch *scratch)
{
    int size = wp_greater(WP_LEAST_CHUNK, wp_divide_up(stretch.end - stretch.first, WP_MAX_CHUNKS));
    wp_sum_chunks(search, track, stretch, size, cut, scratch);
    WpFitSums sums = scratch->sums;
    if (sums.w == 0)
        return track;

    const double unit = 1 << (WP_LINE_BITS - WP_FINE_BITS - 2), most = 1 << (WP_LINE_BITS - 3);
    double w = (double)sums.w, wt = (double)sums.wt, wr = (double)sums.wr;
    double spread = (double)(sums.wtt + sums.w) - wt * wt / w; /* a lone chunk keeps the slope */
    double tilt = ((double)sums.wtr - wt * wr / w) * (16 * unit) / (spread * size);
    int32_t turn = (int32_t)(tilt > most ? most : tilt < -most ? -most : tilt);
    track.offset += (int64_t)(wr * unit / w) - (int64_t)(wt * size * turn / (16 * w)) -
                    (int64_t)stretch.first * turn;
    track.slope += turn;
    if (sums.pairs > 0)
        track.half_width = (uint16_t)((int32_t)sums.widths / (2 * (int32_t)sums.pairs));
    return track;
}

/* Noise within the slack holds each fit back, so it is repeated until its ends rest. */
WP_INLINE WpTrack wp_settle(const WpLineSearch *search, WpTrack track, WpStretch stretch,
                            uint32_t cut, WpRefineScratch *scratch)
{
    const int64_t rest = 1 << (WP_LINE_BITS - 3);
    for (int i = 0; i < WP_MOST_FITS; i++) {
        WpTrack before = track;
        track = wp_fit(search, track, stretch, cut, scratch);
        int64_t shift = track.offset - before.offset, turn = track.slope - before.slope;
        int64_t first = shift + turn * stretch.first, last = shift + turn * stretch.end;
        if (first < rest && first > -rest && last < rest && last > -rest)
            break;
    }
    return track;
}

/* Two humps are the sides of a stroke only if they run side by side. */
WP_INLINE WpTrack wp_fit_stroke(const WpLineSearch *search, WpTrack track, WpStretch stretch,
                                WpStroke stroke, WpRefineScratch *scratch)
{
    for (bool has_sides = true;; has_sides = false) {
        track.half_width = (uint16_t)(has_sides ? stroke.half_width : 0);
        WpTrack fitted =
            wp_settle(search, wp_track_moved(track, has_sides ? stroke.middle : stroke.peak),
                      stretch, stroke.cut, scratch);
        if (!has_sides || 3 * scratch->sums.pairs >= scratch->sums.hits)
            return fitted;
    }
}

/* The closer fit outranks another candidate for the same line, and a stroke its own side. */
WP_INLINE uint32_t wp_score(const WpLineSearch *search, WpTrack track, int length, uint32_t cut,
                            int64_t *total)
{
    int64_t score = 0;
    wp_team_clear(total, sizeof *total);
    WP_TEAM_FOR (u, 0, length) {
        WpSides sides = wp_sides_at(search, track, u, cut);
        int off = wp_sides_middle(sides, track), count = sides.has_low + sides.has_high;
        if (track.half_width < WP_FINE * 3 / 4)
            count = count > 0;
        if (count > 0)
            score += (int64_t)(WP_TRACK_SLACK * WP_TRACK_SLACK - off * off) * count * sides.vote;
    }
    wp_team_sum(total, score);
    wp_team_wait();
    union {
        float value;
        uint32_t bits; /* which rise with it */
    } rounded = {(float)(*total > 0 ? *total : 0)};
    return rounded.bits;
}

WP_INLINE void wp_claim(const WpLineSearch *search, WpCandidate candidate, int length)
{
    WpTrack track = candidate.track;
    int outer = track.half_width + WP_TRACK_SLACK + WP_FINE / 2;
    WP_TEAM_FOR (u, 0, length) {
        WpCrossing crossing =
            wp_cross(search, track, u, wp_lesser(outer / WP_FINE + 1, WP_TRACK_REACH));
        for (WpSighting seen; wp_sight(search, track, &crossing, &seen);)
            if (wp_magnitude(seen.distance) <= outer)
                wp_shared_max(wp_owner_of(search, seen.place), candidate.rank);
    }
}

WP_INLINE void wp_refine(const WpLineSearch *search, int index, WpRefineScratch *scratch)
{
    uint32_t cell = wp_cell_of_rank(search->candidates[index].rank);
    WpTrack track = wp_track_of_cell(search, cell);
    int length = wp_track_shape(search, track).height;
    WpStretch stretch = {0, length};
    if (2 * length > 3 * search->sure_steps)
        stretch = wp_find_meeting(search, track, length, scratch->chunks);

    /* The fit grows from there, and each stretch foretells one that is thrice as long. */
    WpStroke stroke;
    for (int round = 0; round < 2; round++) {
        int reach =
            round ? wp_lesser(track.half_width / WP_FINE + 1, WP_TRACK_REACH - WP_SECTION_OUTER)
                  : search->bin_reach;
        wp_section_measure(search, track, stretch, &scratch->section);
        stroke = wp_section_read(search, &scratch->section, track, reach, round,
                                 stretch.end - stretch.first < length ? WP_STRETCH_SIGMAS
                                                                      : WP_LINE_SIGMAS);
        if (!stroke.stands_out)
            break;
        track = wp_fit_stroke(search, track, stretch, stroke, scratch);
        for (int size; (size = stretch.end - stretch.first) < length;) {
            stretch.first = wp_greater(stretch.first - size, 0);
            stretch.end = wp_lesser(stretch.end + size, length);
            track = wp_fit(search, track, stretch, stroke.cut, scratch);
        }
    }

    WpCandidate candidate = {0, track, stroke.clutter, stroke.cut};
    if (stroke.stands_out) {
        candidate.rank =
            wp_rank(wp_score(search, track, length, stroke.cut, &scratch->score), cell);
        wp_claim(search, candidate, length);
    }
    if (wp_team_leads())
        search->candidates[index] = candidate;
}
