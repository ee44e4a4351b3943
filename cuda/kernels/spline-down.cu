// Reducing to a coarse grid and expanding from it.
#include "cuda/pixel/codec.cuh"

namespace wp
{
namespace
{

constexpr int THREADS = 128;
constexpr int AT_ONCE = 8;
constexpr int GATHERED_ROWS = 2, GATHERED_COLUMNS = 4;
constexpr int MIN_REDUCED_ROWS = 96, MIN_REDUCED_SAMPLES = 12, EXPANDED_ROWS = 32;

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

// A coarse row's value at one fine column.
template <class Lanes>
struct Across {
    Lanes src;
    WpEdge edge;
    bool resampled;
    WpSpline spline;
    int columns[4];

    __device__ Across(Lanes coarse, WpGrid grid, WpEdge rule, int x)
        : src(coarse), edge(rule), resampled(grid.coarse_length != 0),
          spline(wp_spline_at(wp_grid_position(grid, x)))
    {
#pragma unroll
        for (int k = 0; k < 4; k++)
            columns[k] = resampled ? wp_edge_index(spline.first + k, src.width, edge) : x;
    }

    __device__ typename Lanes::Pixel at(int y) const
    {
        int row = wp_edge_index(y, src.height, edge);
        if (!resampled)
            return src.decode(fetch_or_zero(src, columns[0], row));
        typename Lanes::Pixel sum = {};
#pragma unroll
        for (int k = 0; k < 4; k++)
            sum += spline.weight[k] * src.decode(fetch_or_zero(src, columns[k], row));
        return sum;
    }
};

// A thread walks down a column, holding the four coarse rows around it.
template <class Out>
__global__ void __launch_bounds__(THREADS)
    expand_both(Tiles tiles, LanesOf<Out> src, Out dst, WpGrid grid_x, WpGrid grid_y, WpEdge edge)
{
    const int x = tiles.column() * THREADS + threadIdx.x;
    if (x >= dst.width)
        return;
    const int top = tiles.row() * EXPANDED_ROWS, bottom = min(top + EXPANDED_ROWS, dst.height);
    const Across<LanesOf<Out>> across(src, grid_x, edge, x);
    if (!grid_y.coarse_length) {
        for (int y = top; y < bottom; y++)
            dst.store(dst.index(x, y), across.at(y));
        return;
    }

    int64_t position = wp_grid_position(grid_y, top);
    int first = wp_spline_at(position).first;
    typename Out::Pixel rows[4];
#pragma unroll
    for (int k = 0; k < 4; k++)
        rows[k] = across.at(first + k);

    size_t at = dst.index(x, top);
    for (int y = top; y < bottom; y++, position += grid_y.step, at += dst.width) {
        WpSpline spline = wp_spline_at(position);
        if (spline.first != first) {
            first++;
#pragma unroll
            for (int k = 0; k < 4; k++)
                rows[k] = k < 3 ? rows[k + 1] : across.at(first + 3);
        }
        const float *w = spline.weight;
        dst.store(at, w[0] * rows[0] + w[1] * rows[1] + w[2] * rows[2] + w[3] * rows[3]);
    }
}

} // namespace

void reduce(WpBackend *self, const WpView *src, const WpView *dst, WpAxis axis, WpGrid grid,
            WpEdge edge)
{
    Gpu &gpu = gpu_of(self);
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

void expand(WpBackend *self, const WpView *src, const WpView *dst, WpGrid x, WpGrid y, WpEdge edge)
{
    Gpu &gpu = gpu_of(self);
    Launch shape = {wp_divide_up(dst->width, THREADS), wp_divide_up(dst->height, EXPANDED_ROWS),
                    THREADS, THREADS * EXPANDED_ROWS};
    writing(gpu, *dst, [&](auto to) {
        using Out = decltype(to);
        launch(gpu, expand_both<Out>, shape, LanesOf<Out>(*src), to, x, y, edge);
    });
}

} // namespace wp
