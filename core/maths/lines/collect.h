/* The last stage: the candidates that are lines of their own, and their segments. */
#pragma once

#include "gather.h"
#include "track.h"

enum { WP_SEGMENT_STEPS = 4096 }; /* steps that are looked at before the leader joins them up */

typedef struct {
    int64_t votes, hits, owned;
} WpSupport;

typedef struct {
    WpSupport support;
    uint32_t steps[WP_SEGMENT_STEPS]; /* as wp_look_at() gives them */
} WpCollectScratch;

enum { WP_STEP_HIT = 1, WP_STEP_OWNED = 2, WP_STEP_FLAGS = 2 };

/* The step's vote, and below it its flags. */
WP_INLINE uint32_t wp_look_at(const WpLineSearch *search, WpCandidate line, int u)
{
    WpSides sides = wp_sides_at(search, line.track, u, line.cut);
    bool is_hit = sides.has_low || sides.has_high;
    bool is_owned = is_hit &&
                    (!sides.has_low || *wp_owner_of(search, sides.low.place) == line.rank) &&
                    (!sides.has_high || *wp_owner_of(search, sides.high.place) == line.rank);
    return sides.vote << WP_STEP_FLAGS | is_hit * WP_STEP_HIT | is_owned * WP_STEP_OWNED;
}

WP_INLINE void wp_support_add(WpSupport *support, uint32_t step)
{
    support->votes += step >> WP_STEP_FLAGS;
    support->hits += (step & WP_STEP_HIT) != 0;
    support->owned += (step & WP_STEP_OWNED) != 0;
}

WP_INLINE void wp_report_trace(const WpLineSearch *search, WpTrace trace)
{
    uint32_t place = wp_shared_add(&search->counts->traces, 1);
    if (place < search->trace_room)
        search->traces[place] = trace;
}

/* A segment as it grows. Each hit adds to its `gain` and each step takes from it, so that it ends
 * where only clutter goes on. */
typedef struct {
    int first, last, latest_hit;
    int gain, best_gain;
    WpSupport so_far, kept;
} WpSegment;

/* Lengths in pixels, as steps. */
WP_INLINE int wp_steps_in(WpTrack track, int pixels)
{
    WpSlope diagonal = {1 << WP_LINE_BITS, track.slope};
    return (int)(((int64_t)pixels << WP_LINE_BITS) / wp_slope_length(diagonal));
}

WP_INLINE void wp_segment_end(const WpLineSearch *search, WpTrack track, WpSegment *segment)
{
    WpSupport kept = segment->kept;
    WpTrace trace = {track, (uint64_t)kept.votes, segment->first, segment->last};
    if (2 * kept.owned > kept.hits &&
        segment->last - segment->first + 1 >= wp_steps_in(track, search->min_length))
        wp_report_trace(search, trace);
    WpSegment none = {0, 0, 0, 0, 0, {0, 0, 0}, {0, 0, 0}};
    *segment = none;
}

WP_INLINE void wp_join_segments(const WpLineSearch *search, WpCandidate line, int length,
                                uint32_t *steps)
{
    /* Chance hits 2.5 times as many steps as the clutter says. The toll stays well above that, and
     * below the share of a dashed line. */
    int toll = wp_lesser(10 * (int)line.clutter, WP_FINE * 2 / 5 + (int)line.clutter / 2);
    int max_gap = wp_steps_in(line.track, search->max_gap);
    WpSegment segment = {0, 0, 0, 0, 0, {0, 0, 0}, {0, 0, 0}};
    for (int first = 0; first < length; first += WP_SEGMENT_STEPS) {
        int count = wp_lesser(WP_SEGMENT_STEPS, length - first);
        wp_team_wait();
        WP_TEAM_FOR (i, 0, count)
            steps[i] = wp_look_at(search, line, first + i);
        wp_team_wait();
        for (int u = first; wp_team_leads() && u < first + count; u++) {
            if (!(steps[u - first] & WP_STEP_HIT))
                continue;
            int gap = u - segment.latest_hit - 1;
            if (segment.gain > 0 && (gap > max_gap || segment.gain <= gap * toll))
                wp_segment_end(search, line.track, &segment);
            segment.first = segment.gain > 0 ? segment.first : u;
            segment.gain += WP_FINE - toll - (segment.gain > 0 ? gap * toll : 0);
            segment.latest_hit = u;
            wp_support_add(&segment.so_far, steps[u - first]);
            if (segment.gain > segment.best_gain) {
                segment.best_gain = segment.gain;
                segment.last = u;
                segment.kept = segment.so_far;
            }
        }
    }
    if (wp_team_leads())
        wp_segment_end(search, line.track, &segment);
}

WP_INLINE void wp_collect(const WpLineSearch *search, int index, WpCollectScratch *scratch)
{
    WpCandidate line = search->candidates[index];
    if (line.rank == 0)
        return;
    int length = wp_track_shape(search, line.track).height;
    WpSupport own = {0, 0, 0}, *all = &scratch->support;
    wp_team_clear(all, sizeof *all);
    WP_TEAM_FOR (u, 0, length)
        wp_support_add(&own, wp_look_at(search, line, u));
    wp_team_sum(&all->votes, own.votes);
    wp_team_sum(&all->hits, own.hits);
    wp_team_sum(&all->owned, own.owned);
    wp_team_wait();
    if (2 * all->owned <= all->hits || (uint64_t)all->votes < search->least_votes)
        return;

    WpTrace whole = {line.track, (uint64_t)all->votes, 0, -1};
    if (wp_team_leads())
        wp_report_trace(search, whole);
    if (search->min_length > 0)
        wp_join_segments(search, line, length, scratch->steps);
}
