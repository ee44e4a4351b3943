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

// These are constants, so that sRGB images pay nothing for a profile's tables, and floats that need
// no conversion nothing for the other formats.
enum Views { ANY, CURVED, FLOATS };

template <Views VIEWS>
__device__ __forceinline__ WpView simplified(WpView view)
{
    if (VIEWS == FLOATS) {
        view.format.component = WP_FLOAT;
        view.premultiplied = false;
    }
    return VIEWS == ANY ? view : wp_view_in(view, view.format.space);
}

template <Views VIEWS>
__device__ __forceinline__ WpPixel read(const WpCurves *curves, const WpView &view, size_t index)
{
    const WpPixel p = read_pixel(simplified<VIEWS>(view), index);
    return VIEWS == CURVED ? wp_apply_curves(curves, p, view.format.space, view.space) : p;
}

template <Views VIEWS>
__device__ __forceinline__ void write(const WpCurves *curves, const WpView &view, size_t index,
                                      WpPixel p)
{
    write_pixel(simplified<VIEWS>(view), index,
                VIEWS == CURVED ? wp_apply_curves(curves, p, view.space, view.format.space) : p);
}

template <int COUNT, Views VIEWS>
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
        in[k] = read<VIEWS>(how.curves, inputs.view[k], index);
    if (wp_pointwise_keeps_bytes(how, in))
        copy_bytes(inputs.view[COUNT - 1], dst, index);
    else
        write<VIEWS>(how.curves, dst, index, wp_pointwise_pixel(how, in));
}

template <Views VIEWS>
constexpr decltype(&pointwise_pixels<1, VIEWS>) KERNELS[WP_MAX_INPUTS] = {
    pointwise_pixels<1, VIEWS>, pointwise_pixels<2, VIEWS>, pointwise_pixels<3, VIEWS>,
    pointwise_pixels<4, VIEWS>};

bool is_plain_floats(const WpView &view)
{
    return view.format.component == WP_FLOAT && view.space == view.format.space &&
           !view.premultiplied;
}

} // namespace

void pointwise(Gpu &gpu, const WpTask *task)
{
    const WpPointwise how = wp_pointwise_of(task);
    const WpView *dst = &task->out;
    const int count = wp_task_count_inputs(task);
    Inputs inputs = {};
    std::copy_n(task->in, count, inputs.view);
    const bool are_floats =
        is_plain_floats(*dst) && std::all_of(task->in, task->in + count, is_plain_floats);
    launch(gpu,
           (how.curves   ? KERNELS<CURVED>
            : are_floats ? KERNELS<FLOATS>
                         : KERNELS<ANY>)[count - 1],
           {wp_divide_up(dst->width, THREADS), dst->height, THREADS, THREADS}, how, inputs, *dst);
}

} // namespace wp
