#include "core/backend/primitives/subtract-background.h"
#include "cuda/kernels/stages/sky-pixels.cuh"

namespace wp
{
namespace
{

__global__ void __launch_bounds__(THREADS)
    subtract_pixels(Tiles tiles, const float *values, WpSky sky, float support, float *subtracted)
{
    for_my_pixels(tiles, sky, [&](int x, int y) {
        subtracted[wp_sky_index(sky, x, y)] = wp_sky_subtract(sky, values, support, x, y);
    });
}

} // namespace

void subtract_background(Gpu &gpu, const WpTask *task)
{
    const auto [values, sky, support, subtracted] = WP_ARGS(WpSkySubtraction, task);
    launch(gpu, subtract_pixels, over_pixels(sky), values, sky, support, subtracted);
}

} // namespace wp
