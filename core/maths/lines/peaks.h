/* The cells of the accumulator that are worth a closer look. */
#pragma once

#include "search.h"

enum {
    WP_PEAK_CELLS = 2,    /* to each side, that a peak must top */
    WP_PEAK_SURROUND = 8, /* cells on each side that give its background */
    WP_PEAK_SIGMAS = 4,
};

WP_INLINE int wp_cell_columns(const WpLineSearch *search)
{
    return search->grid.bins / search->pool;
}

/* Two peaks cannot share a block of this size. */
WP_INLINE WpPoint wp_peak_blocks(const WpLineSearch *search)
{
    WpPoint blocks = {wp_divide_up(wp_cell_columns(search), WP_PEAK_CELLS + 1),
                      wp_divide_up(search->grid.angles, search->peak_rows + 1)};
    return blocks;
}

/* Higher scores come first, and among equal ones the earlier cell. */
WP_INLINE uint64_t wp_rank(uint32_t score, uint32_t cell)
{
    return (uint64_t)score << 32 | ~cell;
}

WP_INLINE uint32_t wp_cell_of_rank(uint64_t rank)
{
    return ~(uint32_t)rank;
}

WP_INLINE uint32_t wp_cell_votes(const WpLineSearch *search, int column, int row)
{
    if (row < 0 || row >= search->grid.angles || column < 0 ||
        (column + 1) * search->pool > search->grid.bins)
        return 0;
    const uint32_t *bins = search->votes + row * search->grid.bins + column * search->pool;
    uint32_t votes = bins[0];
    for (int i = 1; i < search->pool; i++)
        votes += bins[i];
    return votes;
}

/* Of equal neighbours, the first is the peak. */
WP_INLINE bool wp_tops_row(const WpLineSearch *search, int column, int row, int down,
                           uint32_t votes)
{
    bool tops = true;
    for (int across = -WP_PEAK_CELLS; across <= WP_PEAK_CELLS; across++) {
        uint32_t other = wp_cell_votes(search, column + across, row + down);
        tops &= down < 0 || (down == 0 && across < 0) ? votes > other : votes >= other;
    }
    return tops;
}

/* The busier side counts, so that the border of a busy area is no peak. */
WP_INLINE uint32_t wp_peak_background(const WpLineSearch *search, int column, int row)
{
    uint64_t before = 0, after = 0;
    for (int i = 0; i < WP_PEAK_SURROUND; i++) {
        before += wp_cell_votes(search, column - search->peak_gap - i, row);
        after += wp_cell_votes(search, column + search->peak_gap + i, row);
    }
    return (uint32_t)((before > after ? before : after) / WP_PEAK_SURROUND);
}

WP_INLINE void wp_find_peak(const WpLineSearch *search, int column, int row)
{
    uint32_t votes = wp_cell_votes(search, column, row);
    if (votes < search->least_peak || !wp_tops_row(search, column, row, 0, votes))
        return;
    for (int down = 1; down <= search->peak_rows; down++)
        if (!wp_tops_row(search, column, row, -down, votes) ||
            !wp_tops_row(search, column, row, down, votes))
            return;

    uint32_t background = wp_peak_background(search, column, row);
    uint64_t height = votes > background ? votes - background : 0;
    uint64_t chance =
        search->is_weighted ? 0 : (uint64_t)background * WP_PEAK_SIGMAS * WP_PEAK_SIGMAS;
    if (height >= search->least_peak && height * height >= chance)
        search->peaks[wp_shared_add(&search->counts->peaks, 1)] =
            wp_rank((uint32_t)height, (uint32_t)(row * wp_cell_columns(search) + column));
}

typedef struct {
    uint32_t counts[256];
    uint32_t taken;
} WpPickScratch;

/* A rank that exactly `wanted` of the peaks reach, found a byte at a time. */
WP_INLINE uint64_t wp_rank_that_admits(const uint64_t *peaks, int count, uint32_t wanted,
                                       WpPickScratch *scratch)
{
    uint64_t known = 0;
    for (int shift = 56; shift >= 0 && wanted > 0; shift -= 8) {
        wp_team_clear(scratch->counts, sizeof scratch->counts);
        WP_TEAM_FOR (i, 0, count)
            if ((peaks[i] ^ known) >> shift < 256)
                wp_team_add(&scratch->counts[peaks[i] >> shift & 255], 1);
        wp_team_wait();
        int byte = 255;
        for (; scratch->counts[byte] < wanted; byte--)
            wanted -= scratch->counts[byte];
        known |= (uint64_t)byte << shift;
        if (scratch->counts[byte] == wanted)
            break;
    }
    return known;
}

/* For one team. */
WP_INLINE void wp_pick_candidates(const WpLineSearch *search, WpPickScratch *scratch)
{
    uint32_t count = search->counts->peaks, room = search->candidate_room;
    uint64_t least =
        count > room ? wp_rank_that_admits(search->peaks, (int)count, room, scratch) : 0;
    wp_team_clear(&scratch->taken, sizeof scratch->taken);
    WP_TEAM_FOR (i, 0, (int)count)
        if (search->peaks[i] >= least)
            search->candidates[wp_team_add(&scratch->taken, 1)].rank = search->peaks[i];
    if (wp_team_leads())
        search->counts->candidates = count < room ? count : room;
}
