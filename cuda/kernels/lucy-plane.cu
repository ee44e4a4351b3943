#include "core/backend/primitives/lucy-plane.h"
#include "cuda/runtime/gpu.cuh"

namespace wp
{
namespace
{

constexpr int THREADS = 256, ROWS = 4;

struct Inputs {
    WpView view[WP_MAX_INPUTS];
};

// All loads come first, since the output may be an input.
template <WpLucyPlaneKind KIND>
__global__ void __launch_bounds__(THREADS)
    make_plane(Tiles tiles, WpLucyPlane how, const __grid_constant__ Inputs inputs, WpView dst)
{
    const int x = tiles.column() * THREADS + threadIdx.x, top = tiles.row() * ROWS;
    if (x >= dst.width)
        return;
    float values[ROWS];
#pragma unroll
    for (int i = 0; i < ROWS; i++)
        values[i] = wp_lucy_plane_value(KIND, how, inputs.view, x, min(top + i, dst.height - 1));
#pragma unroll
    for (int i = 0; i < ROWS; i++)
        if (top + i < dst.height)
            *wp_plane_at(&dst, x, top + i) = values[i];
}

} // namespace

void lucy_plane(Gpu &gpu, const WpTask *task)
{
    static constexpr decltype(&make_plane<WP_LUCY_CUT>) kernels[] = {
        make_plane<WP_LUCY_FLOOR>,  make_plane<WP_LUCY_START>, make_plane<WP_LUCY_DATA>,
        make_plane<WP_LUCY_RESULT>, make_plane<WP_LUCY_SPILL>, make_plane<WP_LUCY_CUT>};
    const WpLucyPlane how = WP_ARGS(WpLucyPlane, task);
    const WpView &dst = task->out;
    Inputs inputs = {};
    std::copy_n(task->in, WP_MAX_INPUTS, inputs.view);
    launch(
        gpu, kernels[how.kind],
        {wp_divide_up(dst.width, THREADS), wp_divide_up(dst.height, ROWS), THREADS, THREADS * ROWS},
        how, inputs, dst);
}

} // namespace wp
