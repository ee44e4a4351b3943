// The sky of a star field.
#include <cub/block/block_radix_sort.cuh>

#include "core/backend/primitives/measure-sky.h"
#include "cuda/runtime/gpu.cuh"

namespace wp
{
namespace
{

constexpr int THREADS = 256;
constexpr int SAMPLES_A_THREAD = WP_SKY_SAMPLES / THREADS;

__global__ void __launch_bounds__(THREADS)
    measure_cell(Tiles tiles, const float *values, WpSky sky, WpSkyCell *measured)
{
    using Sort = cub::BlockRadixSort<float, THREADS, SAMPLES_A_THREAD>;
    __shared__ Sort::TempStorage storage;
    __shared__ float quartiles[3];

    float samples[SAMPLES_A_THREAD];
#pragma unroll
    for (int i = 0; i < SAMPLES_A_THREAD; i++)
        samples[i] =
            wp_sky_sample(sky, values, tiles.column(), tiles.row(), i * THREADS + threadIdx.x);
    int count = 0;
    for (float sample : samples)
        count += __syncthreads_count(sample < INFINITY);
    Sort(storage).Sort(samples);

#pragma unroll
    for (int i = 0; i < SAMPLES_A_THREAD; i++)
        for (int q = 0; q < 3; q++)
            if (static_cast<int>(threadIdx.x) * SAMPLES_A_THREAD + i == wp_sky_rank(count, q + 1))
                quartiles[q] = samples[i];
    __syncthreads();
    if (threadIdx.x == 0)
        measured[tiles.row() * sky.columns + tiles.column()] = wp_sky_cell(count, quartiles);
}

__global__ void __launch_bounds__(THREADS)
    smooth_cells(Tiles tiles, WpSky sky, const WpSkyCell *measured)
{
    const int at = tiles.column() * THREADS + threadIdx.x;
    if (at < sky.columns * sky.rows)
        sky.cells[at] = wp_sky_smooth(sky, measured, at % sky.columns, at / sky.columns);
}

} // namespace

void measure_sky(Gpu &gpu, const WpTask *task)
{
    const auto [values, sky] = WP_ARGS(WpSkyMeasurement, task);
    Scratch measured(gpu, 2 * sky.columns, sky.rows);
    launch(gpu, measure_cell, {sky.columns, sky.rows, THREADS, 4 * WP_SKY_SAMPLES}, values, sky,
           measured.as<WpSkyCell>());
    launch(gpu, smooth_cells, {wp_divide_up(sky.columns * sky.rows, THREADS), 1, THREADS, THREADS},
           sky, measured.as<WpSkyCell>());
}

} // namespace wp
