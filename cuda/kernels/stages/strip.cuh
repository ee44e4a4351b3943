// Short, square separable kernels in one pass over the image.
//
// A block walks down a strip with a thread on each column. The sums down the column stay in
// registers; every AT_ONCE rows they meet in shared memory to be summed across. Each radius has its
// own kernel, because a padding weight of zero would spread a NaN.
#pragma once

#include "correlate.cuh"
#include "cuda/pixel/sinks.cuh"
#include "cuda/runtime/bands.cuh"

namespace wp::strip
{

constexpr int MAX_RADIUS = 12;
constexpr int THREADS = 256;
constexpr int AT_ONCE = 8;
constexpr int MIN_BAND = 32;

template <int RADIUS>
struct Weights {
    static constexpr int TAPS = 2 * RADIUS + 1;
    static constexpr int STRIP = (THREADS - 2 * RADIUS) / AT_ONCE * AT_ONCE;
    float x[TAPS], y[TAPS];
};

// Two blocks on a multiprocessor leave a thread 128 registers; more would spill.
template <class Codec>
constexpr int blocks_that_fit(int radius)
{
    int sums = (2 * radius + AT_ONCE) * sizeof(typename Codec::Pixel) / 4;
    int loads = AT_ONCE * sizeof(typename Codec::Raw) / 4;
    return sums + loads <= 104 ? 2 : 1;
}

template <int RADIUS, class Pixel>
__device__ __forceinline__ void sum_across(const Weights<RADIUS> &weights, const Pixel *in,
                                           Pixel (&sums)[AT_ONCE])
{
#pragma unroll
    for (int i = 0; i < AT_ONCE + 2 * RADIUS; i++) {
        Pixel pixel = in[i];
#pragma unroll
        for (int o = 0; o < AT_ONCE; o++) {
            if (i == o)
                sums[o] = weights.x[0] * pixel;
            else if (i > o && i - o <= 2 * RADIUS)
                sums[o] += weights.x[i - o] * pixel;
        }
    }
}

template <class Codec, class Sink, int RADIUS>
__global__ void __launch_bounds__(THREADS, blocks_that_fit<Codec>(RADIUS))
    correlate_strip(Tiles tiles, Codec src, Sink dst, const Weights<RADIUS> weights, WpEdge edge,
                    int band)
{
    using Pixel = typename Codec::Pixel;
    constexpr int STRIP = Weights<RADIUS>::STRIP;
    __shared__ Pixel rows[AT_ONCE][THREADS + 1]; // the odd pitch spreads a column over the banks

    const int thread = threadIdx.x;
    const int x = tiles.column() * STRIP + thread;
    const int column = wp_edge_index(x - RADIUS, src.width, edge);
    const int top = tiles.row() * band, bottom = min(top + band, src.height);
    Pixel *const run = &rows[thread % AT_ONCE][thread / AT_ONCE * AT_ONCE];

    int y = top - wp_divide_up(2 * RADIUS, AT_ONCE) * AT_ONCE;
    typename Codec::Raw raw[AT_ONCE];
    fetch_column(src, column, y + RADIUS, edge, raw);
    src.prepare();

    Pixel pending[2 * RADIUS] = {};
    for (; y < bottom; y += AT_ONCE) {
#pragma unroll
        for (int i = 0; i < AT_ONCE; i++)
            rows[i][thread] = push_down<RADIUS>(weights.y, pending, src.decode(raw[i]));
        if (y + AT_ONCE < bottom) // these arrive while the rows are summed across
            fetch_column(src, column, y + AT_ONCE + RADIUS, edge, raw);
        if (y < top)
            continue;

        typename Sink::Held held[AT_ONCE];
        dst.hold(x, y, held);
        __syncthreads();
        Pixel sums[AT_ONCE];
        if (thread < STRIP)
            sum_across(weights, run, sums);
        __syncthreads();
        if (thread < STRIP) {
#pragma unroll
            for (int o = 0; o < AT_ONCE; o++)
                run[o] = sums[o];
        }
        __syncthreads();

        if (thread < STRIP && x < dst.width) {
            size_t at = dst.index(x, y);
#pragma unroll
            for (int i = 0; i < AT_ONCE; i++, at += dst.width)
                if (y + i < bottom)
                    dst.store(at, rows[i][thread], held[i]);
        }
    }
}

inline bool takes(const WpTask *task)
{
    const WpRect taps = task->window;
    return fuses(taps.width, taps.height) && -taps.x == taps.width / 2 && taps.y == taps.x;
}

template <int RADIUS = 1, class Codec, class Sink>
void correlate(Gpu &gpu, Codec src, Sink dst, const WpTask *task)
{
    const WpTaps x = wp_taps_of(task, WP_AXIS_X), y = wp_taps_of(task, WP_AXIS_Y);
    if constexpr (RADIUS < MAX_RADIUS) {
        if (x.anchor > RADIUS)
            return correlate<RADIUS + 1>(gpu, src, dst, task);
    }
    Weights<RADIUS> weights;
    std::copy_n(x.weights, x.count, weights.x);
    std::copy_n(y.weights, y.count, weights.y);

    auto kernel = correlate_strip<Codec, Sink, RADIUS>;
    int strips = wp_divide_up(src.width, weights.STRIP);
    int band = choose_band(gpu, kernel, {strips, src.height, THREADS, AT_ONCE, MIN_BAND});
    launch(gpu, kernel, {strips, wp_divide_up(src.height, band), THREADS, weights.STRIP * band},
           src, dst, weights, task->edge, band);
}

} // namespace wp::strip
