#include "core/backend/primitives/measure-stars.h"
#include "cuda/runtime/gpu.cuh"

namespace wp
{
namespace
{

// The pixels that a star's rounds visit, for each square of its width.
constexpr int THREADS = 32, VISITS = 600;

__global__ void __launch_bounds__(THREADS)
    measure_star(Tiles tiles, const __grid_constant__ WpStarSurvey survey)
{
    wp_measure_star(&survey, tiles.column());
}

} // namespace

void measure_stars(Gpu &gpu, const WpTask *task)
{
    const WpStarSurvey survey = WP_ARGS(WpStarSurvey, task);
    const int effort =
        static_cast<int>(VISITS * std::clamp(survey.width * survey.width, 4.0f, 400.0f));
    launch(gpu, measure_star, {survey.count, 1, THREADS, effort}, survey);
}

} // namespace wp
