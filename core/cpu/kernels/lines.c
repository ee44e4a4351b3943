/* The stages of a search for lines. */
#include "isa.h"
#include "maths/lines/collect.h"
#include "maths/lines/refine.h"

/* A pass over the voters serves this many rows, whose increments do not wait for each other. */
enum { ROWS = 8 };

static void gather(const void *search, WpRect team, float *scratch)
{
    wp_gather(search, team.x, (WpGatherScratch *)scratch);
}

WP_INLINE void vote_rows(const WpLineSearch *search, int first, int count, bool has_directions)
{
    WpVoteRow rows[ROWS];
    int64_t biases[ROWS];
    uint32_t *votes[ROWS];
    int spread = 0;
    for (int i = 0; i < count; i++) {
        rows[i] = wp_vote_row(&search->grid, first + i);
        biases[i] = wp_vote_bias(rows[i]);
        votes[i] = search->votes + (size_t)(first + i) * search->grid.bins;
        spread = MAX(spread, abs((int8_t)(rows[i].direction - rows[0].direction)));
    }
    memset(votes[0], 0, sizeof **votes * count * search->grid.bins);

    int tolerance = search->tolerance;
    const WpVoter *end = search->voters + wp_count_voters(search);
    for (const WpVoter *voter = search->voters; voter < end; voter++) {
        int direction = wp_voter_direction(*voter);
        if (has_directions &&
            !wp_directions_agree(direction, rows[0].direction, tolerance + spread))
            continue;
        WpPoint place = wp_voter_place(*voter);
        uint32_t weight = wp_voter_weight(*voter);
#pragma GCC unroll 8
        for (int i = 0; i < count; i++)
            votes[i][wp_vote_bin(rows[i], biases[i], place.x, place.y)] +=
                !has_directions || wp_directions_agree(direction, rows[i].direction, tolerance)
                    ? weight
                    : 0;
    }
}

static void vote(const void *data, WpRect tile, G_GNUC_UNUSED float *scratch)
{
    const WpLineSearch *search = data;
    if (tile.height < ROWS)
        vote_rows(search, tile.y, tile.height, true);
    else if (search->ridges)
        vote_rows(search, tile.y, ROWS, true);
    else
        vote_rows(search, tile.y, ROWS, false);
}

static void find_peaks(const void *data, WpRect tile, G_GNUC_UNUSED float *scratch)
{
    const WpLineSearch search = *(const WpLineSearch *)data;
    for (int row = tile.y; row < tile.y + tile.height; row++)
        for (int column = 0; column < tile.width; column++)
            wp_find_peak(&search, column, row);
}

static void refine(const void *data, WpRect team, float *scratch)
{
    const WpLineSearch search = *(const WpLineSearch *)data;
    wp_refine(&search, team.x, (WpRefineScratch *)scratch);
}

static void collect(const void *data, WpRect team, float *scratch)
{
    const WpLineSearch search = *(const WpLineSearch *)data;
    wp_collect(&search, team.x, (WpCollectScratch *)scratch);
}

void wp_cpu_find_lines(WpBackend *self, const WpLineSearch *search)
{
    int columns = wp_cell_columns(search), angles = search->grid.angles;
    wp_cpu_run_teams(self, wp_gather_teams(search->shape), sizeof(WpGatherScratch), gather, search);
    wp_cpu_run_tiles(self, (WpTiling){1, angles, 1, ROWS, 0, vote, search});
    wp_cpu_run_tiles(self, (WpTiling){columns, angles, columns, ROWS, 0, find_peaks, search});
    if (!wp_backend_ok(self))
        return;
    wp_pick_candidates(search, &(WpPickScratch){0});
    int candidates = (int)search->counts->candidates;
    wp_cpu_run_teams(self, candidates, sizeof(WpRefineScratch), refine, search);
    wp_cpu_run_teams(self, candidates, sizeof(WpCollectScratch), collect, search);
}
