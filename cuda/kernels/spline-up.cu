#include "core/backend/primitives/spline-up.h"
#include "cuda/pixel/codec.cuh"

namespace wp
{
namespace
{

constexpr int THREADS = 128, EXPANDED_ROWS = 32;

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

void spline_up(Gpu &gpu, const WpTask *task)
{
    const WpView *src = task->in, *dst = &task->out;
    const WpSplineUp grids = WP_ARGS(WpSplineUp, task);
    Launch shape = {wp_divide_up(dst->width, THREADS), wp_divide_up(dst->height, EXPANDED_ROWS),
                    THREADS, THREADS * EXPANDED_ROWS};
    writing(gpu, *dst, [&](auto to) {
        using Out = decltype(to);
        launch(gpu, expand_both<Out>, shape, LanesOf<Out>(*src), to, grids.x, grids.y, task->edge);
    });
}

} // namespace wp
