// A thread takes a few rows of one column. As it goes down a column of neighbours, each pixel that
// it loads serves all its rows in turn.
#include "core/backend/primitives/bilateral.h"
#include "cuda/kernels/stages/features.cuh"

namespace wp
{
namespace
{

constexpr int WARP = 32, WARPS = 8, ROWS = 4;

// A neighbour takes as long as so many multiply-adds.
constexpr int NEIGHBOUR_COST = 16;

__global__ void __launch_bounds__(WARP *WARPS, 3)
    weigh_neighbours(Tiles tiles, const __grid_constant__ FeatureImage image, float falloff,
                     const WpColumn *__restrict__ columns, int count)
{
    const int x = tiles.column() * WARP + threadIdx.x % WARP;
    const int top = (tiles.row() * WARPS + threadIdx.x / WARP) * ROWS;
    if (top >= image.dst.height)
        return;
    WpPixel own[ROWS], sums[ROWS] = {};
#pragma unroll
    for (int k = 0; k < ROWS; k++)
        own[k] = image.load(image.at(x, top + k));

    for (int c = 0; c < count; c++) {
        const WpColumn column = columns[c];
        const float4 *next = image.at(x + column.x, top + column.top);
        WpPixel others[ROWS];
#pragma unroll
        for (int k = 0; k < ROWS - 1; k++, next += image.pitch)
            others[k] = image.load(next);
        for (float y = column.top, end = y + column.count; y < end;) {
#pragma unroll
            for (int turn = 0; turn < ROWS && y < end; turn++, y++, next += image.pitch) {
                others[(turn + ROWS - 1) % ROWS] = image.load(next);
                const float nearness = wp_nearness(falloff, column.x, y);
#pragma unroll
                for (int k = 0; k < ROWS; k++)
                    sums[k] =
                        wp_bilateral_add(sums[k], own[k], others[(turn + k) % ROWS], nearness);
            }
        }
    }
    image.store(x, top, own, sums);
}

} // namespace

void bilateral(Gpu &gpu, const WpTask *task)
{
    const WpBilateral how = WP_ARGS(WpBilateral, task);
    const WpBytes blob = task->blobs[0];
    const int count = static_cast<int>(blob.size / sizeof(WpColumn));
    int neighbours = 0;
    for (int c = 0; c < count; c++)
        neighbours += static_cast<const WpColumn *>(blob.data)[c].count + 1;

    const Scratch columns(wp_buffer_from_host(&gpu, wp_view_of_bytes(blob.data, blob.size, 1)));
    const Features features(gpu, task, how.features, {WARP, ROWS});
    launch_in_waves(gpu, weigh_neighbours,
                    {wp_divide_up(task->out.width, WARP),
                     wp_divide_up(task->out.height, WARPS * ROWS), WARP * WARPS,
                     WARP * WARPS * ROWS * (1 + neighbours * NEIGHBOUR_COST / 256)},
                    features.image, how.falloff, columns.as<const WpColumn>(), count);
}

} // namespace wp
