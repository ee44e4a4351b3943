/* The stages of a search for lines. */
#include "core/backend/primitives/find-lines.h"
#include "core/backend/cpu/simd/isa.h"
#include "core/maths/lines/collect.h"
#include "core/maths/lines/refine.h"

/* A group of voters serves this many rows while it is in the first cache. */
enum { ROWS = 16, AT_ONCE = 512 };

static void gather(const void *search, WpRect team, float *scratch)
{
    wp_gather(search, team.x, (WpGatherScratch *)scratch);
}

static void sort_voters(const void *search, WpRect team, float *scratch)
{
    wp_sort_voters(search, team.x, (WpSortScratch *)scratch);
}

/* Neighbours in the list often share a bin, and an increment would wait for the one before it. So
 * the group's four quarters take turns. */
static void vote_group(const WpLineSearch *search, WpVoteRow row, const WpVoter *voters, int count,
                       uint32_t *restrict votes)
{
    uint32_t bins[AT_ONCE];
    for (int i = 0; i < count; i++)
        bins[i] = wp_vote_bin(row, search->grid.fraction_bits, wp_voter_place(voters[i]));
    if (count == AT_ONCE && !search->is_weighted) {
        for (int i = 0; i < AT_ONCE / 4; i++)
            for (int quarter = 0; quarter < 4; quarter++)
                votes[bins[quarter * (AT_ONCE / 4) + i]]++;
    } else {
        /* NOLINTNEXTLINE(clang-analyzer-core.uninitialized.ArraySubscript): it loses count */
        for (int i = 0; i < count; i++)
            votes[bins[i]] += wp_voter_weight(voters[i]);
    }
}

static void vote(const void *data, WpRect tile, G_GNUC_UNUSED float *scratch)
{
    const WpLineSearch *search = data;
    size_t pitch = search->grid.bins;
    uint32_t *votes = search->votes + tile.y * pitch, total = wp_count_voters(search);
    memset(votes, 0, sizeof *votes * pitch * tile.height);
    WpVoteRow rows[ROWS];
    for (int i = 0; i < tile.height; i++)
        rows[i] = wp_vote_row(&search->grid, tile.y + i);

    for (size_t first = 0, direction = 0; first < total; direction++) {
        size_t end = search->edge_candidates ? first + search->counts->facing[direction] : total;
        for (; first < end; first = MIN(first + AT_ONCE, end))
            for (int i = 0; i < tile.height; i++)
                if (wp_directions_agree((int)direction, rows[i].direction, search->tolerance))
                    vote_group(search, rows[i], &search->voters[first],
                               (int)MIN(AT_ONCE, end - first), votes + i * pitch);
    }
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

void WP_KERNEL(find_lines)(WpBackend *self, const WpTask *task)
{
    const WpLineSearch *search = task->args.data;
    int columns = wp_cell_columns(search), angles = search->grid.angles;
    WpProgress whole = self->progress;
    wp_backend_enter(self, wp_progress_part(whole, 0, 0));
    wp_cpu_run_teams(self, wp_gather_teams(search->shape), sizeof(WpGatherScratch), gather, search);
    wp_cpu_run_teams(self, wp_sort_teams(search), sizeof(WpSortScratch), sort_voters, search);
    wp_backend_enter(self, wp_progress_part(whole, 0, 0.7));
    wp_cpu_run_tiles(self, (WpTiling){1, angles, 1, ROWS, 0, vote, search});
    wp_backend_enter(self, wp_progress_part(whole, 0.7, 0.75));
    wp_cpu_run_tiles(self, (WpTiling){columns, angles, columns, ROWS, 0, find_peaks, search});
    if (!wp_backend_ok(self))
        return;
    wp_pick_candidates(search, &(WpPickScratch){0});
    int candidates = (int)search->counts->candidates;
    wp_backend_enter(self, wp_progress_part(whole, 0.75, 0.95));
    wp_cpu_run_teams(self, candidates, sizeof(WpRefineScratch), refine, search);
    wp_backend_enter(self, wp_progress_part(whole, 0.95, 1));
    wp_cpu_run_teams(self, candidates, sizeof(WpCollectScratch), collect, search);
}
