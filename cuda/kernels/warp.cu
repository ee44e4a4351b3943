#include "core/backend/primitives/warp.h"
#include "cuda/pixel/any-format.cuh"
#include "cuda/pixel/constant-format.cuh"

namespace wp
{
namespace
{

constexpr int THREADS = 256, SIDE = WP_WARP_TILE, TAPS = 4;

// Where no curve applies, the views' spaces are constants too.
__device__ __forceinline__ WpView as(WpView view, WpFormat format)
{
    view.format = format;
    view.space = format.space;
    return view;
}

template <bool IS_INSIDE>
__device__ __forceinline__ WpPixel interpolate(const WpView &src, const WpWarp &how, int left,
                                               int top, WpSpot phase)
{
    WpPixel sum = {};
#pragma unroll
    for (int j = 0; j < TAPS; j++) {
        WpPixel row = {};
#pragma unroll
        for (int i = 0; i < TAPS; i++) {
            const int x = IS_INSIDE ? left + i : min(max(left + i, 0), src.width - 1);
            const int y = IS_INSIDE ? top + j : min(max(top + j, 0), src.height - 1);
            const WpPixel p = how.extends || (x == left + i && y == top + j)
                                  ? read_pixel(src, static_cast<size_t>(y) * src.width + x)
                                  : how.outside;
            row = wp_add_share(row, p, wp_cubic_weight(i, phase.x));
        }
        sum = wp_add_share(sum, row, wp_cubic_weight(j, phase.y));
    }
    return sum;
}

// `src` is stored in the space that it is seen in.
__global__ void __launch_bounds__(THREADS)
    warp_tile(Tiles tiles, WpView src, WpView dst, WpWarp how)
{
    __shared__ WpLocalWarp shared;
    const WpPoint corner = {tiles.column() * SIDE, tiles.row() * SIDE};
    if (threadIdx.x == 0)
        shared = wp_warp_around(&how.to_source, corner.x, corner.y);
    __syncthreads();

    const WpLocalWarp local = shared;
    const int dx = threadIdx.x % SIDE, rows = min(SIDE, dst.height - corner.y);
    for (int dy = threadIdx.x / SIDE; dy < rows && corner.x + dx < dst.width;
         dy += THREADS / SIDE) {
        const WpSpot place = wp_warp_place(&local, dx, dy);
        const WpSpot whole = {floorf(place.x), floorf(place.y)};
        const WpSpot phase = {place.x - whole.x, place.y - whole.y};
        const int left = local.origin.x + static_cast<int>(whole.x) - 1;
        const int top = local.origin.y + static_cast<int>(whole.y) - 1;
        WpPixel p;
        if (left < 0 || top < 0 || left + TAPS > src.width || top + TAPS > src.height)
            p = interpolate<false>(as(src, src.format), how, left, top, phase);
        else
            with_format(src.format, [&](WpFormat format) {
                p = interpolate<true>(as(src, format), how, left, top, phase);
            });
        write_pixel(dst, static_cast<size_t>(corner.y + dy) * dst.width + corner.x + dx, p);
    }
}

} // namespace

void warp(Gpu &gpu, const WpTask *task)
{
    // A curve is applied once, and not for each of sixteen taps.
    WpView src = task->in[0];
    const bool is_curved = src.space != src.format.space;
    Scratch plain(is_curved ? wp_buffer_new(&gpu, wp_view_floats(src)) : wp_buffer_borrow(src));
    if (is_curved) {
        WpView straight = plain.view;
        src.premultiplied = straight.premultiplied = false;
        wp_pointwise(&gpu, WpPointwise{WP_POINTWISE_COPY}, &src, 1, &straight);
    }
    const WpView &dst = task->out;
    launch(
        gpu, warp_tile,
        {wp_divide_up(dst.width, SIDE), wp_divide_up(dst.height, SIDE), THREADS, 4 * SIDE * SIDE},
        plain.view, dst, WP_ARGS(WpWarp, task));
}

} // namespace wp
