#include "core/backend/primitives/epilogue.h"
#include "cuda/pixel/any-format.cuh"
#include "cuda/pixel/sinks.cuh"

namespace wp
{
namespace
{

constexpr int THREADS = 256, ROWS = 8;

template <class Sink>
__global__ void __launch_bounds__(THREADS) finish_planes(Tiles tiles, GrayFloats sums, Sink dst)
{
    const int x = tiles.column() * THREADS + threadIdx.x, top = tiles.row() * ROWS;
    float values[ROWS];
    typename Sink::Held held[ROWS];
    fetch_column(sums, min(x, dst.width - 1), top, WP_EDGE_CLAMP, values);
    dst.hold(x, top, held);
#pragma unroll
    for (int i = 0; i < ROWS; i++)
        if (x < dst.width && top + i < dst.height)
            dst.store(dst.index(x, top + i), values[i], held[i]);
}

__global__ void __launch_bounds__(THREADS)
    sharpen_pixels(Tiles tiles, WpSharpening how, WpView sums, WpView image, WpView dst)
{
    const int x = tiles.column() * THREADS + threadIdx.x;
    if (x >= dst.width)
        return;
    const size_t index = static_cast<size_t>(tiles.row()) * dst.width + x;
    WpPixel blurred = read_pixel(sums, index);
    blurred.a = image.format.has_alpha ? blurred.a : 1.0f;
    write_pixel(dst, index, wp_sharpen(how, read_pixel(image, index), blurred));
}

} // namespace

void epilogue(Gpu &gpu, const WpTask *task)
{
    const WpView &dst = task->out;
    const int columns = wp_divide_up(dst.width, THREADS);
    if (task->epilogue.kind == WP_EPILOGUE_SHARPEN)
        return launch(gpu, sharpen_pixels, {columns, dst.height, THREADS, THREADS},
                      task->epilogue.sharpening, task->in[0], task->in[1], dst);
    with_lucy_sink(task, [&](auto sink) {
        launch(gpu, finish_planes<decltype(sink)>,
               {columns, wp_divide_up(dst.height, ROWS), THREADS, THREADS * ROWS},
               GrayFloats(task->in[0]), sink);
    });
}

} // namespace wp
