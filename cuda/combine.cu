// Pointwise work, in every format.
#include "any-format.cuh"

namespace wp
{
namespace
{

constexpr int THREADS = 256;

struct Inputs {
    WpView view[WP_COMBINE_MAX_INPUTS];
};

__device__ void copy_bytes(const WpView &src, const WpView &dst, size_t index)
{
    size_t bytes = wp_format_bytes(dst.format);
    for (size_t i = index * bytes; i < (index + 1) * bytes; i++)
        static_cast<char *>(dst.pixels)[i] = static_cast<const char *>(src.pixels)[i];
}

template <int COUNT>
__global__ void __launch_bounds__(THREADS)
    combine_pixels(Tiles tiles, WpCombine how, Inputs inputs, WpView dst)
{
    int x = tiles.column() * THREADS + threadIdx.x;
    if (x >= dst.width)
        return;
    size_t index = static_cast<size_t>(tiles.row()) * dst.width + x;

    WpPixel in[WP_COMBINE_MAX_INPUTS] = {};
#pragma unroll
    for (int k = 0; k < COUNT; k++)
        in[k] = read_pixel(inputs.view[k], index);
    if (wp_combine_keeps_bytes(how, in))
        copy_bytes(inputs.view[COUNT - 1], dst, index);
    else
        write_pixel(dst, index, wp_combine(how, in));
}

} // namespace

void combine(WpBackend *self, WpCombine how, const WpView *views, int count, const WpView *dst)
{
    constexpr decltype(&combine_pixels<1>) kernels[WP_COMBINE_MAX_INPUTS] = {
        combine_pixels<1>, combine_pixels<2>, combine_pixels<3>, combine_pixels<4>};
    Inputs inputs = {};
    std::copy_n(views, count, inputs.view);
    launch(gpu_of(self), kernels[count - 1],
           {wp_divide_up(dst->width, THREADS), dst->height, THREADS, THREADS}, how, inputs, *dst);
}

} // namespace wp
