#include "core/backend/primitives/sample-pixels.h"
#include "cuda/pixel/any-format.cuh"

namespace wp
{
namespace
{

constexpr int THREADS = 64;

__global__ void __launch_bounds__(THREADS)
    take_samples(Tiles tiles, WpView image, WpSample *samples)
{
    const int index = tiles.column() * THREADS + threadIdx.x;
    const WpPoint start = wp_sample_start(&image, index);
    for (int i = 0; i < WP_SAMPLE_RUN; i++)
        samples[index].run[i] = read_extended(image, WP_EDGE_CLAMP, start.x + i, start.y);
}

} // namespace

void sample_pixels(Gpu &gpu, const WpTask *task)
{
    launch(gpu, take_samples, {WP_SAMPLES / THREADS, 1, THREADS, THREADS * WP_SAMPLE_RUN},
           task->in[0], static_cast<WpSample *>(task->out.pixels));
}

} // namespace wp
