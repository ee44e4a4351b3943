#include <cub/block/block_reduce.cuh>

#include "core/backend/primitives/shear-profiles.h"
#include "cuda/runtime/gpu.cuh"

namespace wp
{
namespace
{

constexpr int THREADS = 512;

__global__ void __launch_bounds__(THREADS) project(Tiles tiles, WpShear shear)
{
    using Reduce = cub::BlockReduce<float, THREADS>;
    __shared__ Reduce::TempStorage storage;
    const int group = tiles.column(), slope = tiles.row(), length = wp_shear_length(&shear);
    const int first = wp_shear_first_strip(&shear, group),
              end = wp_shear_first_strip(&shear, group + 1);
    const size_t index = static_cast<size_t>(slope) * shear.groups + group;
    float energy = 0.0f;
    for (int y = threadIdx.x; y < length; y += THREADS) {
        float sum = 0.0f;
        for (int strip = first; strip < end; strip++) {
            const WpShearTaps taps = wp_shear_taps(&shear, slope, group, strip);
            if (y + taps.first >= 0 && y + taps.first + 3 < shear.lines)
                sum +=
                    wp_shear_apply(taps, shear.cells + static_cast<size_t>(strip) * shear.lines, y);
        }
        energy += sum * sum;
        if (shear.profiles)
            shear.profiles[index * length + y] = sum;
    }
    energy = Reduce(storage).Sum(energy);
    if (threadIdx.x == 0)
        shear.energies[index] = energy;
}

} // namespace

void shear_profiles(Gpu &gpu, const WpTask *task)
{
    const WpShear shear = WP_ARGS(WpShear, task);
    const int effort = wp_shear_length(&shear) * wp_divide_up(shear.strips, shear.groups);
    launch(gpu, project, {shear.groups, shear.slopes, THREADS, effort}, shear);
}

} // namespace wp
