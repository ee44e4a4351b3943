// Lines and rings. A thread owns a piece of a row, so none needs an atomic.
#include "core/backend/primitives/draw-shapes.h"
#include "cuda/runtime/gpu.cuh"

namespace wp
{
namespace
{

constexpr int ROWS = 128, WIDTH = 512; // of a block

__global__ void __launch_bounds__(ROWS)
    draw_rows(Tiles tiles, const WpShape *shapes, int count, double width, WpView dst)
{
    const int x = tiles.column() * WIDTH, y = tiles.row() * ROWS + threadIdx.x;
    if (y < dst.height)
        wp_shapes_draw(shapes, count, width, {x, y, min(WIDTH, dst.width - x), 1}, &dst);
}

} // namespace

void draw_shapes(Gpu &gpu, const WpTask *task)
{
    const WpView *dst = &task->out;
    const auto *shapes = static_cast<const WpShape *>(task->blobs->data);
    const int count = static_cast<int>(task->blobs->size / sizeof(WpShape));
    const double width = WP_ARGS(double, task);
    if (gpu.ready())
        gpu.check(cudaMemsetAsync(dst->pixels, 0, wp_view_bytes(dst), gpu.stream),
                  "clearing memory");
    // The wider the shapes, the fewer a launch takes, to stay clear of a display's watchdog.
    const int most = std::max(16, static_cast<int>(4096 / (1 + width)));
    for (int first = 0; first < count && gpu.ready(); first += most) {
        const int some = std::min(most, count - first);
        Scratch sent(
            wp_buffer_from_host(&gpu, wp_view_of_bytes(shapes + first, sizeof(WpShape), some)));
        launch(
            gpu, draw_rows,
            {wp_divide_up(dst->width, WIDTH), wp_divide_up(dst->height, ROWS), ROWS, ROWS * WIDTH},
            sent.as<const WpShape>(), some, width, *dst);
    }
}

} // namespace wp
