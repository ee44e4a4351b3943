#include "core/backend/primitives/spline-down.h"
#include "cuda/pixel/codec.cuh"

namespace wp
{
namespace
{

constexpr int THREADS = 128;
constexpr int AT_ONCE = 8;
constexpr int GATHERED_ROWS = 2, GATHERED_COLUMNS = 4;
constexpr int MIN_REDUCED_ROWS = 96, MIN_REDUCED_SAMPLES = 12;

// A thread walks down a column, adding each pixel to the four samples that it reaches.
template <class In>
__global__ void __launch_bounds__(THREADS)
    reduce_down(Tiles tiles, In src, LanesOf<In> dst, WpGrid grid, WpEdge edge, int samples)
{
    using Pixel = typename In::Pixel;
    src.prepare();
    const int x = tiles.column() * THREADS + threadIdx.x;
    if (x >= src.width)
        return;
    const int top = tiles.row() * samples, bottom = min(top + samples, dst.height);
    const float density = wp_grid_density(grid);

    Pixel sums[4] = {};
    int sample = top - 3;
    int y = wp_grid_first_fine(grid, top - 2);
    for (int64_t position = wp_grid_position(grid, y); sample < bottom; y += AT_ONCE) {
        typename In::Raw raw[AT_ONCE];
        fetch_column(src, x, y, edge, raw);
#pragma unroll
        for (int i = 0; i < AT_ONCE; i++, position += grid.step) {
            WpSpline spline = wp_spline_at(position);
            if (spline.first != sample) {
                if (sample >= top && sample < bottom)
                    dst.store(dst.index(x, sample), density * sums[0]);
                sample++;
#pragma unroll
                for (int k = 0; k < 4; k++)
                    sums[k] = k < 3 ? sums[k + 1] : Pixel{};
            }
            Pixel pixel = src.decode(raw[i]);
#pragma unroll
            for (int k = 0; k < 4; k++)
                sums[k] += spline.weight[k] * pixel;
        }
    }
}

// A thread gathers one sample on each of a few rows, which share their weights.
template <class In>
__global__ void __launch_bounds__(THREADS)
    reduce_across(Tiles tiles, In src, LanesOf<In> dst, WpGrid grid, WpEdge edge)
{
    src.prepare();
    const int sample = tiles.column() * THREADS + threadIdx.x, top = tiles.row() * GATHERED_ROWS;
    if (sample >= dst.width)
        return;

    typename In::Pixel sums[GATHERED_ROWS] = {};
    const int end = wp_grid_first_fine(grid, sample + 2);
    for (int x = wp_grid_first_fine(grid, sample - 2); x < end; x += GATHERED_COLUMNS) {
        typename In::Raw raw[GATHERED_COLUMNS][GATHERED_ROWS];
#pragma unroll
        for (int k = 0; k < GATHERED_COLUMNS; k++) {
            int column = x + k < end ? wp_edge_index(x + k, src.width, edge) : WP_OUTSIDE;
#pragma unroll
            for (int i = 0; i < GATHERED_ROWS; i++)
                raw[k][i] = fetch_or_zero(src, column, min(top + i, src.height - 1));
        }
#pragma unroll
        for (int k = 0; k < GATHERED_COLUMNS; k++) {
            WpSpline spline = wp_spline_at(wp_grid_position(grid, x + k));
            const float *w = spline.weight;
            int slot = sample - spline.first;
            float weight = slot < 2 ? (slot == 0 ? w[0] : w[1]) : (slot == 2 ? w[2] : w[3]);
#pragma unroll
            for (int i = 0; i < GATHERED_ROWS; i++)
                sums[i] += weight * src.decode(raw[k][i]);
        }
    }
#pragma unroll
    for (int i = 0; i < GATHERED_ROWS; i++)
        if (top + i < dst.height)
            dst.store(dst.index(sample, top + i), wp_grid_density(grid) * sums[i]);
}

} // namespace

void spline_down(Gpu &gpu, const WpTask *task)
{
    const WpView *src = task->in, *dst = &task->out;
    const WpEdge edge = task->edge;
    const WpAxis axis = WP_ARGS(WpSplineDown, task).axis;
    const WpGrid grid = WP_ARGS(WpSplineDown, task).grid;
    int stride = static_cast<int>(WP_GRID_ONE / grid.step);
    int columns = wp_divide_up(dst->width, THREADS);
    reading(gpu, *src, [&](auto from) {
        using In = decltype(from);
        LanesOf<In> to(*dst);
        if (axis == WP_AXIS_X)
            return launch(gpu, reduce_across<In>,
                          {columns, wp_divide_up(dst->height, GATHERED_ROWS), THREADS,
                           THREADS * GATHERED_ROWS * stride},
                          from, to, grid, edge);
        int samples = std::max(MIN_REDUCED_SAMPLES, MIN_REDUCED_ROWS / stride);
        launch(gpu, reduce_down<In>,
               {columns, wp_divide_up(dst->height, samples), THREADS, THREADS * samples * stride},
               from, to, grid, edge, samples);
    });
}

} // namespace wp
