// The stages of a search for lines. None waits for the host: a stage is launched for as many items
// as there is room for, and reads their number on the GPU.
#include "core/backend/primitives/find-lines.h"
#include "core/maths/lines/collect.h"
#include "core/maths/lines/refine.h"
#include "cuda/kernels/stages/vote.cuh"
#include "cuda/runtime/gpu.cuh"

namespace wp
{
namespace
{

constexpr int THREADS = 256, PICK_THREADS = 1024, REFINE_THREADS = 512;

#define SEARCH const __grid_constant__ WpLineSearch search

__global__ void __launch_bounds__(WP_GATHER_WORDS) gather(Tiles tiles, SEARCH)
{
    __shared__ WpGatherScratch scratch;
    wp_gather(&search, tiles.column(), &scratch);
}

__global__ void __launch_bounds__(THREADS) sort_voters(Tiles tiles, SEARCH)
{
    __shared__ WpSortScratch scratch;
    wp_sort_voters(&search, tiles.column(), &scratch);
}

__global__ void __launch_bounds__(THREADS) find_peaks(Tiles tiles, SEARCH)
{
    wp_find_peak(&search, tiles.column() * THREADS + threadIdx.x, tiles.row());
}

__global__ void __launch_bounds__(PICK_THREADS) pick_candidates(Tiles, SEARCH)
{
    __shared__ WpPickScratch scratch;
    wp_pick_candidates(&search, &scratch);
}

__global__ void __launch_bounds__(REFINE_THREADS, 2) refine(Tiles tiles, SEARCH)
{
    __shared__ WpRefineScratch scratch;
    if (static_cast<uint32_t>(tiles.column()) < search.counts->candidates)
        wp_refine(&search, tiles.column(), &scratch);
}

__global__ void __launch_bounds__(THREADS) collect(Tiles tiles, SEARCH)
{
    __shared__ WpCollectScratch scratch;
    if (static_cast<uint32_t>(tiles.column()) < search.counts->candidates)
        wp_collect(&search, tiles.column(), &scratch);
}

} // namespace

void find_lines(Gpu &gpu, const WpTask *task)
{
    const WpLineSearch *search = &WP_ARGS(WpLineSearch, task);
    const WpMaskShape shape = search->shape;
    launch(gpu, gather,
           {wp_gather_teams(shape), 1, WP_GATHER_WORDS, WP_GATHER_WORDS * WP_WORD_BITS}, *search);
    launch(gpu, sort_voters, {wp_sort_teams(search), 1, THREADS, WP_SORT_VOTERS}, *search);
    vote(gpu, *search);
    launch(gpu, find_peaks,
           {wp_divide_up(wp_cell_columns(search), THREADS), search->grid.angles, THREADS,
            THREADS * search->pool},
           *search);
    launch(gpu, pick_candidates, {1, 1, PICK_THREADS, PICK_THREADS}, *search);
    Launch tracks = {static_cast<int>(search->candidate_room), 1, REFINE_THREADS,
                     4 * std::max(shape.width, shape.height)};
    launch(gpu, refine, tracks, *search);
    tracks.threads = THREADS;
    launch(gpu, collect, tracks, *search);
}

} // namespace wp
