// For kernels that walk down the strips of an image.
#pragma once

#include "cuda/pixel/lanes.cuh"
#include "gpu.cuh"

namespace wp
{

// Adds a pixel to every unfinished sum of its column, and returns the one that it completes.
// Writing each sum one place further on shifts the queue for free.
template <int RADIUS, class Pixel>
__device__ __forceinline__ Pixel push_down(const float (&weights)[2 * RADIUS + 1],
                                           Pixel (&pending)[2 * RADIUS], Pixel pixel)
{
    constexpr int LAST = 2 * RADIUS;
    Pixel complete = pending[0] + weights[LAST] * pixel;
#pragma unroll
    for (int k = 1; k < LAST; k++)
        pending[k - 1] = pending[k] + weights[LAST - k] * pixel;
    pending[LAST - 1] = weights[0] * pixel;
    return complete;
}

struct Walk {
    int strips, height;
    int threads;
    int rows_a_step, fewest_rows;
};

// Tall bands waste the fewest rows on getting started, but the blocks should fill whole waves.
template <class Kernel>
int choose_band(Gpu &gpu, Kernel kernel, Walk walk)
{
    constexpr int MOST_ROWS = 512;
    int resident = wave_of(gpu, kernel, walk.threads);
    int waves = wp_divide_up(walk.strips * wp_divide_up(walk.height, MOST_ROWS), resident);
    int rows = wp_divide_up(walk.height, std::max(1, waves * resident / walk.strips));
    return std::max(walk.fewest_rows, wp_divide_up(rows, walk.rows_a_step) * walk.rows_a_step);
}

} // namespace wp
