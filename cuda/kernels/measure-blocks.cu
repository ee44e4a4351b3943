#include "core/backend/primitives/measure-blocks.h"
#include "cuda/pixel/any-format.cuh"

namespace wp
{
namespace
{

constexpr int THREADS = 32;

__global__ void __launch_bounds__(THREADS) measure_block(Tiles tiles, WpBlockSurvey survey)
{
    const int index = tiles.column() * THREADS + threadIdx.x;
    const WpPoint corner = wp_block_corner(&survey.image, index);
    WpPixel pixels[WP_BLOCK_PIXELS];
    for (int i = 0; i < WP_BLOCK_PIXELS; i++)
        pixels[i] = read_extended(survey.image, WP_EDGE_MIRROR, corner.x + i % WP_BLOCK_SIDE,
                                  corner.y + i / WP_BLOCK_SIDE);
    survey.blocks[index] = wp_measure_block(pixels, survey.image.format.colors);
}

} // namespace

void measure_blocks(Gpu &gpu, const WpTask *task)
{
    launch(gpu, measure_block, {WP_BLOCKS / THREADS, 1, THREADS, THREADS * WP_BLOCK_PIXELS},
           WP_ARGS(WpBlockSurvey, task));
}

} // namespace wp
