// Pointwise work, in every format.
#include "cuda/pixel/any-format.cuh"

namespace wp
{
namespace
{

constexpr int THREADS = 256;

struct Inputs {
    WpView view[WP_MAX_INPUTS];
};

__device__ void copy_bytes(const WpView &src, const WpView &dst, size_t index)
{
    size_t bytes = wp_format_bytes(dst.format);
    for (size_t i = index * bytes; i < (index + 1) * bytes; i++)
        static_cast<char *>(dst.pixels)[i] = static_cast<const char *>(src.pixels)[i];
}

// CURVES is a constant, so that sRGB images pay nothing for a profile's tables.
template <bool CURVES>
__device__ __forceinline__ WpPixel read(const WpCurves *curves, const WpView &view, size_t index)
{
    if (!CURVES)
        return read_pixel(view, index);
    return wp_apply_curves(curves, read_pixel(wp_view_in(view, view.format.space), index),
                           view.format.space, view.space);
}

template <bool CURVES>
__device__ __forceinline__ void write(const WpCurves *curves, const WpView &view, size_t index,
                                      WpPixel p)
{
    if (CURVES)
        write_pixel(wp_view_in(view, view.format.space), index,
                    wp_apply_curves(curves, p, view.space, view.format.space));
    else
        write_pixel(view, index, p);
}

template <int COUNT, bool CURVES>
__global__ void __launch_bounds__(THREADS)
    pointwise_pixels(Tiles tiles, WpPointwise how, Inputs inputs, WpView dst)
{
    int x = tiles.column() * THREADS + threadIdx.x;
    if (x >= dst.width)
        return;
    size_t index = static_cast<size_t>(tiles.row()) * dst.width + x;

    WpPixel in[WP_MAX_INPUTS] = {};
#pragma unroll
    for (int k = 0; k < COUNT; k++)
        in[k] = read<CURVES>(how.curves, inputs.view[k], index);
    if (wp_pointwise_keeps_bytes(how, in))
        copy_bytes(inputs.view[COUNT - 1], dst, index);
    else
        write<CURVES>(how.curves, dst, index, wp_pointwise_pixel(how, in));
}

template <bool CURVES>
constexpr decltype(&pointwise_pixels<1, CURVES>) KERNELS[WP_MAX_INPUTS] = {
    pointwise_pixels<1, CURVES>, pointwise_pixels<2, CURVES>, pointwise_pixels<3, CURVES>,
    pointwise_pixels<4, CURVES>};

} // namespace

void pointwise(Gpu &gpu, const WpTask *task)
{
    const WpPointwise how = wp_pointwise_of(task);
    const WpView *dst = &task->out;
    const int count = wp_task_count_inputs(task);
    Inputs inputs = {};
    std::copy_n(task->in, count, inputs.view);
    launch(gpu, (how.curves ? KERNELS<true> : KERNELS<false>)[count - 1],
           {wp_divide_up(dst->width, THREADS), dst->height, THREADS, THREADS}, how, inputs, *dst);
}

} // namespace wp
