// 3x3 gradients. A thread takes a few rows of one column; the cache serves its neighbours' pixels.
#include "core/backend/primitives/gradient.h"
#include "cuda/pixel/codec.cuh"

namespace wp
{
namespace
{

constexpr int THREADS = 128;
constexpr int ROWS = 8;

// `w`, `c` and `e` point at three rows of the left, the middle and the right column.
__device__ __forceinline__ float gradient_of(WpGradient how, const float *w, const float *c,
                                             const float *e)
{
    return wp_gradient_at(how, w[0], c[0], e[0], w[1], e[1], w[2], c[2], e[2]);
}

__device__ __forceinline__ WpPixel gradient_of(WpGradient how, const WpPixel *w, const WpPixel *c,
                                               const WpPixel *e)
{
    auto channel = [&](float WpPixel::*v) {
        return wp_gradient_at(how, w[0].*v, c[0].*v, e[0].*v, w[1].*v, e[1].*v, w[2].*v, c[2].*v,
                              e[2].*v);
    };
    return {channel(&WpPixel::r), channel(&WpPixel::g), channel(&WpPixel::b), c[1].a};
}

// MAGNITUDE spares the usual case the code of the others.
template <class Codec, bool MAGNITUDE>
__global__ void __launch_bounds__(THREADS)
    gradient_rows(Tiles tiles, Codec src, Codec dst, WpGradient how, WpEdge edge)
{
    const int x = tiles.column() * THREADS + threadIdx.x, top = tiles.row() * ROWS;
    if (MAGNITUDE)
        how.show = WP_SHOW_MAGNITUDE;

    typename Codec::Raw raw[3][ROWS + 2];
#pragma unroll
    for (int k = 0; k < 3; k++)
        fetch_column(src, wp_edge_index(x + k - 1, src.width, edge), top - 1, edge, raw[k]);
    src.prepare();
    if (x >= src.width)
        return;

    typename Codec::Pixel in[3][ROWS + 2];
#pragma unroll
    for (int i = 0; i < ROWS + 2; i++) {
#pragma unroll
        for (int k = 0; k < 3; k++)
            in[k][i] = src.decode(raw[k][i]);
        int row = i - 2;
        if (row >= 0 && top + row < dst.height)
            dst.store(dst.index(x, top + row),
                      gradient_of(how, &in[0][row], &in[1][row], &in[2][row]));
    }
}

} // namespace

void gradient(Gpu &gpu, const WpTask *task)
{
    const WpView *src = task->in, *dst = &task->out;
    const WpGradient how = WP_ARGS(WpGradient, task);
    Launch shape = {wp_divide_up(src->width, THREADS), wp_divide_up(src->height, ROWS), THREADS,
                    THREADS * ROWS};
    reading_and_writing(gpu, *src, *dst, [&](auto from, auto to) {
        using Codec = decltype(from);
        launch(gpu,
               how.show == WP_SHOW_MAGNITUDE ? gradient_rows<Codec, true>
                                             : gradient_rows<Codec, false>,
               shape, from, to, how, task->edge);
    });
}

} // namespace wp
