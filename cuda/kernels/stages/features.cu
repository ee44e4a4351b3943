#include "features.cuh"

namespace wp
{
namespace
{

constexpr int THREADS = 128, ROWS = 4;

__global__ void __launch_bounds__(THREADS)
    find_features(Tiles tiles, const __grid_constant__ FeatureTask task, WpEdge edge, int margin,
                  WpView dst)
{
    const int x = tiles.column() * THREADS + threadIdx.x, top = tiles.row() * ROWS;
    if (x >= dst.width)
        return;
    WpPixel found[ROWS];
    task.find(edge, x - margin, top - margin, 1, found);
#pragma unroll
    for (int i = 0; i < ROWS; i++)
        if (top + i < dst.height)
            static_cast<WpPixel *>(dst.pixels)[static_cast<size_t>(top + i) * dst.width + x] =
                found[i];
}

WpView padded_shape(const WpTask *task, WpPoint group)
{
    WpView shape = wp_view_of_floats(
        nullptr, wp_divide_up(task->out.width, group.x) * group.x + task->window.width - 1,
        wp_divide_up(task->out.height, group.y) * group.y + task->window.height - 1);
    shape.format.colors = 3;
    shape.format.has_alpha = true;
    return shape;
}

} // namespace

Features::Features(Gpu &gpu, const WpTask *task, const WpFeatures &features, WpPoint group)
    : pixels(gpu, padded_shape(task, group))
{
    const WpView &view = pixels.view;
    const int margin = -task->window.x;
    image = {{task->in[0], task->out, features},
             pixels.as<float4>() + static_cast<size_t>(margin) * (view.width + 1),
             view.width};
    const WpProgress whole = gpu.progress;
    gpu.progress = wp_progress_part(whole, 0, 0);
    launch(gpu, find_features,
           {wp_divide_up(view.width, THREADS), wp_divide_up(view.height, ROWS), THREADS,
            THREADS * ROWS},
           image, task->edge, margin, view);
    gpu.progress = whole;
}

} // namespace wp
