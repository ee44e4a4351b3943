// A thread keeps a few rows of one column in its registers, and shuffles bring the sums across a
// patch. So the lanes at a warp's sides, and the rows at its ends, only serve the others.
#include "core/backend/primitives/nonlocal-means.h"
#include "cuda/kernels/stages/features.cuh"

namespace wp
{
namespace
{

constexpr int WARP = 32, WARPS = 4, ROWS = 8;

// An offset takes as long as so many multiply-adds, for a patch radius of 1.
constexpr int OFFSET_COST = 64;

template <int RADIUS>
__device__ __forceinline__ float sum_across(float value)
{
    float sum = value;
#pragma unroll
    for (int i = 1; i <= RADIUS; i++)
        sum += __shfl_up_sync(~0U, value, i) + __shfl_down_sync(~0U, value, i);
    return sum;
}

template <int RADIUS>
__device__ __forceinline__ float sum_down(const float *values)
{
    float sum = values[0];
#pragma unroll
    for (int i = 1; i <= 2 * RADIUS; i++)
        sum += values[i];
    return sum;
}

template <int RADIUS>
__global__ void __launch_bounds__(WARP *WARPS, RADIUS == 1 ? 3 : 2)
    weigh_patches(Tiles tiles, const __grid_constant__ FeatureImage image,
                  const __grid_constant__ WpNonlocalMeans how)
{
    constexpr int RIM = 2 * RADIUS, TALL = ROWS + 2 * RIM;
    const int place = threadIdx.x % WARP, x = tiles.column() * (WARP - 2 * RIM) + place - RIM;
    const int top = (tiles.row() * WARPS + threadIdx.x / WARP) * ROWS;
    if (top >= image.dst.height)
        return;
    WpPixel own[TALL], sums[ROWS] = {};
#pragma unroll
    for (int i = 0; i < TALL; i++)
        own[i] = image.load(image.at(x, top - RIM + i));

    for (int dy = -how.search_radius; dy <= how.search_radius; dy++) {
        for (int last = wp_nonlocal_half_row(&how, dy), dx = -last; dx <= last; dx++) {
            const float nearness = wp_nearness(how.falloff, dx, dy);
            const float4 *next = image.at(x + dx * how.stride, top - RIM + dy * how.stride);
            WpPixel differences[TALL];
            float likenesses[TALL], weights[ROWS + RIM];
#pragma unroll
            for (int i = 0; i < TALL; i++, next += image.pitch) {
                differences[i] = wp_difference(own[i], image.load(next));
                likenesses[i] = wp_likeness(differences[i], own[i].a, how.allowance);
            }
#pragma unroll
            for (int i = 0; i < ROWS + RIM; i++)
                weights[i] =
                    wp_patch_weight(sum_across<RADIUS>(sum_down<RADIUS>(likenesses + i)), nearness);
#pragma unroll
            for (int i = 0; i < ROWS; i++)
                sums[i] = wp_add_difference(sums[i], differences[RIM + i],
                                            sum_across<RADIUS>(sum_down<RADIUS>(weights + i)));
        }
    }
    if (place >= RIM && place < WARP - RIM)
        image.store(x, top, own + RIM, sums);
}

} // namespace

void nonlocal_means(Gpu &gpu, const WpTask *task)
{
    const WpNonlocalMeans how = WP_ARGS(WpNonlocalMeans, task);
    const int strip = WARP - 4 * how.patch_radius;
    const int offsets = wp_nonlocal_offsets(&how);
    const Features features(gpu, task, how.features, {strip, ROWS});
    launch_in_waves(gpu, how.patch_radius == 1 ? weigh_patches<1> : weigh_patches<2>,
                    {wp_divide_up(task->out.width, strip),
                     wp_divide_up(task->out.height, WARPS * ROWS), WARP * WARPS,
                     WARP * WARPS * ROWS * offsets * how.patch_radius * OFFSET_COST / 256},
                    features.image, how);
}

} // namespace wp
