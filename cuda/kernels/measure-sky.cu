// The sky of a star field, and the peaks above it.
#include <cub/block/block_radix_sort.cuh>

#include "cuda/runtime/gpu.cuh"

namespace wp
{
namespace
{

constexpr int THREADS = 256;
constexpr int SAMPLES_A_THREAD = WP_SKY_SAMPLES / THREADS;
constexpr int ROWS_A_THREAD = 8;
constexpr int USUAL_PEAKS = 1 << 16;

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

template <class Body>
__device__ __forceinline__ void for_my_pixels(Tiles tiles, WpSky sky, Body body)
{
    const int x = tiles.column() * THREADS + threadIdx.x, top = tiles.row() * ROWS_A_THREAD;
    for (int y = top; x < sky.width && y < min(top + ROWS_A_THREAD, sky.height); y++)
        body(x, y);
}

Launch over_pixels(WpSky sky)
{
    return {wp_divide_up(sky.width, THREADS), wp_divide_up(sky.height, ROWS_A_THREAD), THREADS,
            THREADS * ROWS_A_THREAD};
}

__global__ void __launch_bounds__(THREADS)
    subtract_pixels(Tiles tiles, const float *values, WpSky sky, float support, float *subtracted)
{
    for_my_pixels(tiles, sky, [&](int x, int y) {
        subtracted[wp_sky_index(sky, x, y)] = wp_sky_subtract(sky, values, support, x, y);
    });
}

// It counts all peaks, also those that find no room.
__global__ void __launch_bounds__(THREADS)
    find_peaks(Tiles tiles, WpPeakSearch search, WpPeak *peaks, unsigned room, unsigned *count)
{
    for_my_pixels(tiles, search.sky, [&](int x, int y) {
        WpPeak peak;
        if (!wp_peak_at(&search, x, y, &peak))
            return;
        const unsigned place = atomicAdd(count, 1);
        if (place < room)
            peaks[place] = peak;
    });
}

} // namespace

void measure_sky(WpBackend *self, const float *values, WpSky sky)
{
    Gpu &gpu = gpu_of(self);
    Scratch measured(gpu, 2 * sky.columns, sky.rows);
    launch(gpu, measure_cell, {sky.columns, sky.rows, THREADS, 4 * WP_SKY_SAMPLES}, values, sky,
           measured.as<WpSkyCell>());
    launch(gpu, smooth_cells, {wp_divide_up(sky.columns * sky.rows, THREADS), 1, THREADS, THREADS},
           sky, measured.as<WpSkyCell>());
}

void clean(WpBackend *self, const float *values, WpSky sky, float support, float *subtracted)
{
    launch(gpu_of(self), subtract_pixels, over_pixels(sky), values, sky, support, subtracted);
}

void peaks(WpBackend *self, const WpPeakSearch *search, GArray *peaks)
{
    Gpu &gpu = gpu_of(self);
    for (int room = USUAL_PEAKS, count = 0; gpu.ready(); room = count) {
        Scratch counter(gpu, 1, 1), found(gpu, sizeof(WpPeak) / sizeof(float), room);
        counter.zero();
        launch(gpu, find_peaks, over_pixels(search->sky), *search, found.as<WpPeak>(),
               static_cast<unsigned>(room), counter.as<unsigned>());
        gpu.download(&gpu, &counter.view, &count);
        if (count > room)
            continue;

        WpView filled = found.view;
        filled.height = count;
        const guint before = peaks->len;
        g_array_set_size(peaks, before + count);
        gpu.download(&gpu, &filled, &g_array_index(peaks, WpPeak, before));
        if (!gpu.ready())
            g_array_set_size(peaks, before);
        return;
    }
}

} // namespace wp
