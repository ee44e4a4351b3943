// A thread takes a few rows of one column. As it goes down a column of neighbours, each pixel that
// it loads serves all its rows in turn.
#include "core/backend/primitives/bilateral.h"
#include "cuda/kernels/stages/features.cuh"

namespace wp
{
namespace
{

constexpr int WARP = 32, WARPS = 8, ROWS = 4, THREADS = WARP * WARPS, SIDE = WARP;
static_assert(WARPS * ROWS == SIDE, "a block's tile is square");

// Up to this reach a block finds its own features, which spares them the way through memory.
constexpr int MAX_SHARED_REACH = 6;

// A neighbour takes as long as so many multiply-adds.
constexpr int NEIGHBOUR_COST = 16;

struct Neighbours {
    const WpColumn *columns;
    int count;
    float falloff;
};

// `first` has the features of the pixel at `x` and `top`.
template <class Load>
__device__ __forceinline__ void weigh(const FeatureTask &task, Neighbours neighbours, int x,
                                      int top, const float4 *first, int pitch, Load load)
{
    WpPixel own[ROWS], sums[ROWS] = {};
#pragma unroll
    for (int k = 0; k < ROWS; k++)
        own[k] = load(first + k * pitch);

    for (int c = 0; c < neighbours.count; c++) {
        const WpColumn column = neighbours.columns[c];
        const float4 *next = first + (column.top * pitch + column.x);
        WpPixel others[ROWS];
#pragma unroll
        for (int k = 0; k < ROWS - 1; k++, next += pitch)
            others[k] = load(next);
        for (float y = column.top, end = y + column.count; y < end;) {
#pragma unroll
            for (int turn = 0; turn < ROWS && y < end; turn++, y++, next += pitch) {
                others[(turn + ROWS - 1) % ROWS] = load(next);
                const float nearness = wp_nearness(neighbours.falloff, column.x, y);
#pragma unroll
                for (int k = 0; k < ROWS; k++)
                    sums[k] =
                        wp_bilateral_add(sums[k], own[k], others[(turn + k) % ROWS], nearness);
            }
        }
    }
    task.store(x, top, own, sums);
}

__global__ void __launch_bounds__(THREADS, 3)
    weigh_far(Tiles tiles, const __grid_constant__ FeatureImage image, Neighbours neighbours)
{
    const int x = tiles.column() * SIDE + threadIdx.x % WARP;
    const int top = tiles.row() * SIDE + threadIdx.x / WARP * ROWS;
    if (top < image.dst.height)
        weigh(image, neighbours, x, top, image.at(x, top), image.pitch,
              [](const float4 *place) { return FeatureImage::load(place); });
}

__global__ void __launch_bounds__(THREADS, 4)
    weigh_near(Tiles tiles, const __grid_constant__ FeatureTask task, Neighbours neighbours,
               WpEdge edge, int reach)
{
    constexpr int PITCH = SIDE + 2 * MAX_SHARED_REACH;
    __shared__ float4 tile[PITCH][PITCH];
    const int left = tiles.column() * SIDE, top = tiles.row() * SIDE, side = SIDE + 2 * reach;

    // The threads cover `step` whole rows at a time, and the few left over store nothing.
    const int column = threadIdx.x % side, step = THREADS / side;
    for (int row = threadIdx.x / side; row < side; row += ROWS * step) {
        WpPixel found[ROWS];
        task.find(edge, left - reach + column, top - reach + row, step, found);
#pragma unroll
        for (int k = 0; k < ROWS; k++)
            if (row + k * step < side && threadIdx.x < step * side)
                tile[row + k * step][column] = {found[k].r, found[k].g, found[k].b, found[k].a};
    }
    __syncthreads();

    const int x = threadIdx.x % WARP, y = threadIdx.x / WARP * ROWS;
    if (top + y < task.dst.height)
        weigh(task, neighbours, left + x, top + y, &tile[reach + y][reach + x], PITCH,
              [](const float4 *place) {
                  const float4 p = *place;
                  return WpPixel{p.x, p.y, p.z, p.w};
              });
}

} // namespace

void bilateral(Gpu &gpu, const WpTask *task)
{
    const WpBilateral how = WP_ARGS(WpBilateral, task);
    const WpBytes blob = task->blobs[0];
    const int count = static_cast<int>(blob.size / sizeof(WpColumn)), reach = -task->window.x;
    int loads = 0;
    for (int c = 0; c < count; c++)
        loads += static_cast<const WpColumn *>(blob.data)[c].count + 1;

    const Scratch columns(wp_buffer_from_host(&gpu, wp_view_of_bytes(blob.data, blob.size, 1)));
    const Neighbours neighbours = {columns.as<const WpColumn>(), count, how.falloff};
    const Launch shape = {wp_divide_up(task->out.width, SIDE), wp_divide_up(task->out.height, SIDE),
                          THREADS, SIDE * SIDE * (1 + loads * NEIGHBOUR_COST / 256)};
    if (reach <= MAX_SHARED_REACH)
        return launch_in_waves(gpu, weigh_near, shape,
                               FeatureTask{task->in[0], task->out, how.features}, neighbours,
                               task->edge, reach);
    const Features features(gpu, task, how.features, {WARP, ROWS});
    launch_in_waves(gpu, weigh_far, shape, features.image, neighbours);
}

} // namespace wp
