#include "core/backend/primitives/auto-thresholds.h"
#include "cuda/runtime/gpu.cuh"

namespace wp
{
namespace
{

constexpr int THREADS = 256;

__global__ void __launch_bounds__(THREADS) count_candidates(Tiles tiles, WpThresholdSearch search)
{
    __shared__ WpStrengthHistogram histogram;
    wp_thresholds_count(&search, tiles.column(), &histogram);
}

__global__ void __launch_bounds__(THREADS) choose_thresholds(Tiles, WpThresholdSearch search)
{
    __shared__ WpStrengthHistogram histogram;
    WP_TEAM_FOR (i, 0, WP_STRENGTH_CLASSES)
        histogram.candidates[i] = search.histogram->candidates[i];
    __syncthreads();
    if (wp_team_leads()) {
        histogram.pixels = search.histogram->pixels;
        wp_thresholds_choose(&search, &histogram);
    }
}

} // namespace

void auto_thresholds(Gpu &gpu, const WpTask *task)
{
    const WpThresholdSearch search = WP_ARGS(WpThresholdSearch, task);
    launch(gpu, count_candidates,
           {wp_thresholds_teams(search.shape), 1, THREADS, WP_THRESHOLD_WORDS * WP_WORD_BITS},
           search);
    launch(gpu, choose_thresholds, {1, 1, THREADS, THREADS}, search);
}

} // namespace wp
