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

/* A row of the accumulator. Those beyond its ends have no columns. */
typedef struct {
    const uint32_t *bins;
    int columns, pool;
} WpCellRow;

WP_INLINE WpCellRow wp_cell_row(const WpLineSearch *search, int pool, int row)
{
    bool exists = row >= 0 && row < search->grid.angles;
    WpCellRow cells = {search->votes + (exists ? row * search->grid.bins : 0),
                       exists ? search->grid.bins / pool : 0, pool};
    return cells;
}

WP_INLINE uint32_t wp_cell_votes(WpCellRow row, int column)
{
    uint32_t votes = 0;
    for (int i = 0; i < row.pool; i++)
        votes += (unsigned)column < (unsigned)row.columns ? row.bins[column * row.pool + i] : 0;
    return votes;
}

/* Of equal neighbours, the first is the peak. `down` is the row's place beside the peak's own. */
WP_INLINE bool wp_tops_row(WpCellRow row, int column, int down, uint32_t votes)
{
    bool tops = true;
    for (int across = -WP_PEAK_CELLS; across <= WP_PEAK_CELLS; across++) {
        uint32_t other = wp_cell_votes(row, column + across);
        tops &= down < 0 || (down == 0 && across < 0) ? votes > other : votes >= other;
    }
    return tops;
}

/* How far the votes rise above the cells from `first` on; 0 if chance can do as much. */
WP_INLINE uint32_t wp_height_above(const WpLineSearch *search, WpCellRow row, int first,
                                   uint32_t votes)
{
    uint64_t sum = 0;
    for (int i = 0; i < WP_PEAK_SURROUND; i++)
        sum += wp_cell_votes(row, first + i);
    uint32_t background = (uint32_t)(sum / WP_PEAK_SURROUND);
    uint32_t height = votes > background ? votes - background : 0;
    uint64_t chance =
        search->is_weighted ? 0 : (uint64_t)background * WP_PEAK_SIGMAS * WP_PEAK_SIGMAS;
    return height >= search->least_peak && (uint64_t)height * height >= chance ? height : 0;
}

/* The busier side counts, so that the border of a busy area is no peak. */
WP_INLINE void wp_find_pooled_peak(const WpLineSearch *search, int pool, int column, int row)
{
    WpCellRow own = wp_cell_row(search, pool, row);
    uint32_t votes = wp_cell_votes(own, column);
    if (votes < search->least_peak || !wp_tops_row(own, column, 0, votes))
        return;
    uint32_t after = wp_height_above(search, own, column + search->peak_gap, votes);
    uint32_t before =
        after
            ? wp_height_above(search, own, column - search->peak_gap - WP_PEAK_SURROUND + 1, votes)
            : 0;
    if (!before)
        return;
    for (int down = 1; down <= search->peak_rows; down++)
        if (!wp_tops_row(wp_cell_row(search, pool, row - down), column, -down, votes) ||
            !wp_tops_row(wp_cell_row(search, pool, row + down), column, down, votes))
            return;
    search->peaks[wp_shared_add(&search->counts->peaks, 1)] =
        wp_rank(before < after ? before : after, (uint32_t)(row * own.columns + column));
}

WP_INLINE void wp_find_peak(const WpLineSearch *search, int column, int row)
{
    if (search->pool == 1) /* as a constant it takes the loops away */
        wp_find_pooled_peak(search, 1, column, row);
    else
        wp_find_pooled_peak(search, search->pool, column, row);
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
