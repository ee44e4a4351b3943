// Transforms a tile's columns, multiplies them by the kernel's spectrum and transforms them back,
// in one pass over memory where cuFFT and a product take three.
//
// A column is a table of ROWS × RUN cells. A thread transforms one of that table's columns in its
// registers, and then, past shared memory, one of its rows. Every transform is forward: conjugating
// turns one into the inverse.
#include "cuda/runtime/cufft.cuh"
#include "fft-cells.cuh"

namespace wp
{
namespace
{

constexpr int COLUMNS = 8; // of the tile, for each block

struct Job {
    float2 *tiles;
    const float2 *spectrum, *roots; // those of a whole column
    int width, valid_rows;
};

__global__ void find_roots(Tiles tiles, float2 *roots, int count)
{
    const int power = tiles.column() * blockDim.x + threadIdx.x;
    sincospif(-__fdiv_rn(2.0f * power, count), &roots[power].y, &roots[power].x);
}

template <int RUN>
__device__ __forceinline__ void filter_row(const Roots<RUN> &along, const Job &job, int row,
                                           const float2 *kernel, int kernel_step, float2 *shared)
{
    float2 cells[RUN];
#pragma unroll
    for (int i = 0; i < RUN; i++)
        cells[i] = times(shared[i * COLUMNS], __ldg(job.roots + i * row));
    transform_cells(along, cells);
#pragma unroll
    for (int i = 0; i < RUN; i++) // the conjugate of cell * conj(kernel)
        cells[i] = times(conjugate(cells[i]), __ldg(kernel + i * kernel_step));
    transform_cells(along, cells);
#pragma unroll
    for (int i = 0; i < RUN; i++)
        shared[i * COLUMNS] = times(cells[i], __ldg(job.roots + i * row));
}

template <int ROWS, int RUN>
__global__ void __launch_bounds__(COLUMNS *RUN, 2)
    filter_tile_columns(Tiles tiles, Job job, const __grid_constant__ Roots<ROWS> down,
                        const __grid_constant__ Roots<RUN> along)
{
    static_assert(ROWS <= RUN);
    __shared__ float2 table[ROWS][RUN + 1][COLUMNS]; // the odd pitch spreads rows over the banks
    const int column = threadIdx.x % COLUMNS, own = threadIdx.x / COLUMNS,
              x = tiles.column() * COLUMNS + column;
    float2 *home =
        job.tiles + (static_cast<size_t>(tiles.row()) * ROWS * RUN + own) * job.width + x;

    float2 cells[ROWS];
#pragma unroll
    for (int i = 0; i < ROWS; i++)
        cells[i] = home[i * RUN * job.width];
    transform_cells(down, cells);
#pragma unroll
    for (int i = 0; i < ROWS; i++)
        table[i][own][column] = cells[i];
    __syncthreads();
    if (own < ROWS)
        filter_row(along, job, own, job.spectrum + own * job.width + x, ROWS * job.width,
                   &table[own][0][column]);
    __syncthreads();
#pragma unroll
    for (int i = 0; i < ROWS; i++)
        cells[i] = table[i][own][column];
    transform_cells(down, cells);
#pragma unroll
    for (int i = 0; i < ROWS; i++)
        if (i * RUN + own < job.valid_rows)
            home[i * RUN * job.width] = conjugate(cells[i]);
}

template <int ROWS, int RUN>
bool filter_if_it_fits(Gpu &gpu, WpFftPlan plan, float2 *tiles, const float2 *spectrum)
{
    if (plan.height != ROWS * RUN)
        return false;
    const int count = plan.group * plan.planes;
    Scratch roots(gpu, 2, plan.height);
    launch(gpu, find_roots, {ROWS, 1, RUN, RUN}, roots.as<float2>(), plan.height);
    transform(gpu, tiles, plan.width, 1, count * plan.height, false);
    launch(gpu, filter_tile_columns<ROWS, RUN>,
           {plan.width / COLUMNS, count, COLUMNS * RUN, COLUMNS * plan.height},
           Job{tiles, spectrum, roots.as<float2>(), plan.width, plan.step_y}, Roots<ROWS>(),
           Roots<RUN>());
    transform(gpu, tiles, plan.width, 1, count * plan.height, true);
    return true;
}

} // namespace

// Longer columns would spill registers.
bool filter_short_tiles(Gpu &gpu, WpFftPlan plan, float2 *tiles, const float2 *spectrum)
{
    for (auto filter :
         {filter_if_it_fits<8, 8>, filter_if_it_fits<12, 12>, filter_if_it_fits<16, 16>,
          filter_if_it_fits<20, 20>, filter_if_it_fits<20, 24>, filter_if_it_fits<24, 24>})
        if (filter(gpu, plan, tiles, spectrum))
            return true;
    return false;
}

} // namespace wp
