// Layers as a screen shows them, with a thread for each of its pixels.
#include "core/backend/primitives/render-viewport.h"
#include "cuda/pixel/any-format.cuh"

namespace wp
{
namespace
{

constexpr int THREADS = 128;

struct Layers {
    WpView view[WP_VIEWPORT_MAX_LAYERS];
    int count;
};

__device__ __forceinline__ WpPixel show(const Layers &layers, bool is_backdrop, size_t at)
{
    if (is_backdrop)
        return wp_viewport_among(read_pixel(layers.view[0], at), read_pixel(layers.view[1], at),
                                 read_pixel(layers.view[2], at), read_pixel(layers.view[3], at));
    WpPixel shown = {};
    for (int k = 0; k < layers.count; k++)
        shown = wp_viewport_over(read_pixel(layers.view[k], at), shown);
    return shown;
}

__global__ void __launch_bounds__(THREADS)
    render_pixels(Tiles tiles, const __grid_constant__ Layers layers, WpViewportGrid where,
                  WpView dst)
{
    const int column = tiles.column() * THREADS + threadIdx.x, width = layers.view[0].width;
    if (column >= dst.width)
        return;
    const WpFootprint across = wp_footprint_of(where.x, where.width, column, width);
    const WpFootprint down =
        wp_footprint_of(where.y, where.height, tiles.row(), layers.view[0].height);
    WpPixel sum = {};
    for (int y = down.first; y < down.end; y++) {
        WpPixel row = {};
        for (int x = across.first; x < across.end; x++)
            row = wp_add_share(row,
                               show(layers, where.is_backdrop, static_cast<size_t>(y) * width + x),
                               wp_footprint_weight(across, x));
        sum = wp_add_share(sum, row, wp_footprint_weight(down, y));
    }
    write_pixel(dst, static_cast<size_t>(tiles.row()) * dst.width + column,
                wp_scale(sum, 1 / (across.total * down.total)));
}

} // namespace

void render_viewport(Gpu &gpu, const WpTask *task)
{
    const WpViewportGrid where = WP_ARGS(WpViewportGrid, task);
    const WpView *dst = &task->out;
    Layers layers = {{}, wp_task_count_inputs(task)};
    std::copy_n(task->in, layers.count, layers.view);
    const int64_t covered =
        ((where.width >> WP_VIEWPORT_BITS) + 1) * ((where.height >> WP_VIEWPORT_BITS) + 1);
    launch(gpu, render_pixels,
           {wp_divide_up(dst->width, THREADS), dst->height, THREADS,
            static_cast<int>(std::min<int64_t>(THREADS * covered, INT_MAX))},
           layers, where, *dst);
}

} // namespace wp
