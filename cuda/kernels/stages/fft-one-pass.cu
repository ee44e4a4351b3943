// FFT correlation of one plane in a single pass over memory, where cuFFT's way takes five. A block
// holds a pair of tiles in its registers.
//
// Each thread has 32 cells, which it trades twice. It transforms every fourth row of a column; then
// four rows and every sixteenth column; and then sixteen columns, twice. The way back is the same
// in reverse. Every transform is forward: conjugating turns one into the inverse.
#include "fft-one-pass.cuh"

#include "correlate.cuh"
#include "cuda/pixel/sinks.cuh"
#include "fft-cells.cuh"

namespace wp
{
namespace
{

constexpr int SIDE = ONE_PASS_SIDE, CELLS = 32, THREADS = SIDE * SIDE / CELLS;
constexpr int ROWS = SIDE / CELLS, COLUMNS = 16, STRIDES = SIDE / COLUMNS;
constexpr int AT_ONCE = 8; // of the epilogue's pixels

using Cells = float2[CELLS];

// A quarter of the floats at a time. The odd pitches spread them over the banks.
struct Shared {
    union {
        float block[CELLS / 2][THREADS + COLUMNS];
        float teams[THREADS / COLUMNS][COLUMNS][COLUMNS + 1];
        float rows[SIDE / 2][SIDE];
    };
    float2 roots[SIDE];
    WpFftTile tiles[2];
};

__device__ __forceinline__ float &part(float2 &cell, int index)
{
    return index ? cell.y : cell.x;
}

__device__ __forceinline__ void find_roots(Shared &shared)
{
    if (threadIdx.x < SIDE)
        sincospif(-2.0f / SIDE * threadIdx.x, &shared.roots[threadIdx.x].y,
                  &shared.roots[threadIdx.x].x);
}

// From a thread's place in a column's transform to its team's, of 16 threads with one frequency.
template <bool BACK>
__device__ __forceinline__ void trade_in_block(Shared &shared, Cells &cells)
{
    const int team = threadIdx.x / COLUMNS;
    float *const of_team = &shared.block[team % (CELLS / 2)][threadIdx.x % COLUMNS];
#pragma unroll
    for (int p = 0; p < 2; p++) {
        float traded[CELLS];
#pragma unroll
        for (int half = 0; half < 2; half++) {
            const bool has_turn = team / (CELLS / 2) == half;
            __syncthreads();
#pragma unroll
            for (int i = 0; i < CELLS; i++) {
                if (BACK && has_turn)
                    of_team[i * COLUMNS] = part(cells[i], p);
                if (!BACK && i / (CELLS / 2) == half)
                    shared.block[i % (CELLS / 2)][threadIdx.x] = part(cells[i], p);
            }
            __syncthreads();
#pragma unroll
            for (int i = 0; i < CELLS; i++) {
                if (!BACK && has_turn)
                    traded[i] = of_team[i * COLUMNS];
                if (BACK && i / (CELLS / 2) == half)
                    traded[i] = shared.block[i % (CELLS / 2)][threadIdx.x];
            }
        }
#pragma unroll
        for (int i = 0; i < CELLS; i++)
            part(cells[i], p) = traded[i];
    }
}

__device__ __forceinline__ void trade_in_team(Shared &shared, Cells &cells)
{
    auto &square = shared.teams[threadIdx.x / COLUMNS];
#pragma unroll
    for (int turn = 0; turn < 4; turn++) {
        __syncwarp();
#pragma unroll
        for (int i = 0; i < COLUMNS; i++)
            square[i][threadIdx.x % COLUMNS] = part(cells[turn / 2 * COLUMNS + i], turn % 2);
        __syncwarp();
#pragma unroll
        for (int i = 0; i < COLUMNS; i++)
            part(cells[turn / 2 * COLUMNS + i], turn % 2) = square[threadIdx.x % COLUMNS][i];
    }
}

// Transforms the lines of LENGTH cells that lie STEP apart.
template <int LENGTH, int STEP>
__device__ __forceinline__ void transform_lines(const Roots<CELLS> &roots, Cells &cells)
{
#pragma unroll
    for (int index = 0; index < CELLS / LENGTH; index++) {
        const int first = index / STEP * STEP * LENGTH + index % STEP;
        float2 line[LENGTH];
#pragma unroll
        for (int i = 0; i < LENGTH; i++)
            line[i] = cells[first + i * STEP];
        transform_cells(roots, line);
#pragma unroll
        for (int i = 0; i < LENGTH; i++)
            cells[first + i * STEP] = line[i];
    }
}

// Turns the cells of such lines by their place in them, times `power`.
template <int LENGTH, int STEP>
__device__ __forceinline__ void turn_lines(const Shared &shared, int power, Cells &cells)
{
#pragma unroll
    for (int i = 0; i < CELLS; i++)
        if (i / STEP % LENGTH)
            cells[i] = times(cells[i], shared.roots[i / STEP % LENGTH * power]);
}

__device__ __forceinline__ void go_forth(Shared &shared, const Roots<CELLS> &roots, Cells &cells)
{
    transform_lines<CELLS, 1>(roots, cells);
    trade_in_block<false>(shared, cells);
    turn_lines<ROWS, STRIDES>(shared, threadIdx.x / COLUMNS, cells);
    transform_lines<ROWS, STRIDES>(roots, cells);
    transform_lines<STRIDES, 1>(roots, cells);
    turn_lines<STRIDES, 1>(shared, threadIdx.x % COLUMNS, cells);
    __syncthreads();
    trade_in_team(shared, cells);
    transform_lines<COLUMNS, 1>(roots, cells);
}

__device__ __forceinline__ void go_back(Shared &shared, const Roots<CELLS> &roots, Cells &cells)
{
    transform_lines<COLUMNS, 1>(roots, cells);
    trade_in_team(shared, cells);
    turn_lines<STRIDES, 1>(shared, threadIdx.x % COLUMNS, cells);
    transform_lines<STRIDES, 1>(roots, cells);
    transform_lines<ROWS, STRIDES>(roots, cells);
    turn_lines<ROWS, STRIDES>(shared, threadIdx.x / COLUMNS, cells);
    trade_in_block<true>(shared, cells);
    transform_lines<CELLS, 1>(roots, cells);
}

// The spectrum keeps the order in which the threads hold it.
__global__ void __launch_bounds__(THREADS, 1)
    transform_taps(Tiles, WpTaps2d taps, const __grid_constant__ Roots<CELLS> roots,
                   float2 *spectrum)
{
    __shared__ Shared shared;
    find_roots(shared);
    const int x = threadIdx.x % SIDE;
    Cells cells;
#pragma unroll
    for (int i = 0; i < CELLS; i++) {
        const int y = i * ROWS + threadIdx.x / SIDE;
        const bool inside = x < taps.width && y < taps.height;
        cells[i] = {inside ? taps.weights[y * taps.pitch + x] * (1.0f / (SIDE * SIDE)) : 0.0f,
                    0.0f};
    }
    go_forth(shared, roots, cells);
#pragma unroll
    for (int i = 0; i < CELLS; i++)
        spectrum[i * THREADS + threadIdx.x] = cells[i];
}

struct Job {
    GrayFloats src; // with the height of a frame
    WpFftPlan plan;
    int2 anchor;
    WpEdge edge;
    const float2 *spectrum;
    bool *unbounded; // may be NULL
};

// A tile at the border goes through shared memory, to keep its edge rule out of the unrolled code.
__device__ __forceinline__ void load_tile(Shared &shared, const Job &job, int half, Cells &cells)
{
    const WpFftTile tile = shared.tiles[half];
    const GrayFloats src = frame_of(job.src, tile.frame);
    const int column = threadIdx.x % SIDE, row = threadIdx.x / SIDE;
    const int left = tile.x - job.anchor.x, top = tile.y - job.anchor.y;
    if (left >= 0 && top >= 0 && left + SIDE <= src.width && top + SIDE <= src.height) {
        const float *at =
            static_cast<const float *>(src.pixels) + src.index(left + column, top + row);
#pragma unroll
        for (int i = 0; i < CELLS; i++, at += ROWS * src.width)
            part(cells[i], half) = __ldg(at);
        return;
    }
    const int x = tile.exists ? wp_edge_index(left + column, src.width, job.edge) : WP_OUTSIDE;
#pragma unroll
    for (int first = 0; first < CELLS; first += CELLS / 2) {
#pragma unroll 4
        for (int y = row; y < SIDE / 2; y += ROWS)
            shared.rows[y][column] =
                fetch_or_zero(src, x, wp_edge_index(top + first * ROWS + y, src.height, job.edge));
#pragma unroll
        for (int i = 0; i < CELLS / 2; i++)
            part(cells[first + i], half) = shared.rows[i * ROWS + row][column];
    }
}

// Returns whether there were any.
__device__ __forceinline__ bool clear_unbounded(Cells &cells)
{
    bool met_any = false;
#pragma unroll
    for (int i = 0; i < 2 * CELLS; i++) {
        float &value = part(cells[i / 2], i % 2);
        met_any |= wp_is_unbounded(value);
        value = wp_is_unbounded(value) ? 0.0f : value;
    }
    return met_any;
}

// Half a tile at a time passes through shared memory, so that a thread gets neighbouring rows.
template <class Sink>
__device__ __forceinline__ void store_pair(Shared &shared, const Job &job, const Sink &dst,
                                           Cells &cells)
{
    const int column = threadIdx.x % SIDE, row = threadIdx.x / SIDE;
#pragma unroll 1
    for (int turn = 0; turn < 4; turn++) {
        const WpFftTile tile = shared.tiles[turn / 2];
        const int x = tile.x + column, top = tile.y + turn % 2 * (SIDE / 2);
        const int rows = min(min(tile.y + job.plan.step_y, job.src.height) - top, SIDE / 2);
        __syncthreads();
#pragma unroll
        for (int known = 0; known < 4; known++)
#pragma unroll
            for (int i = 0; known == turn && i < CELLS / 2; i++)
                shared.rows[i * ROWS + row][column] = known / 2
                                                          ? -cells[known % 2 * CELLS / 2 + i].y
                                                          : cells[known % 2 * CELLS / 2 + i].x;
        __syncthreads();
        if (!tile.exists || column >= job.plan.step_x || x >= dst.width)
            continue;
#pragma unroll 1
        for (int y = row * AT_ONCE; y < rows; y += ROWS * AT_ONCE) {
            typename Sink::Held held[AT_ONCE];
            dst.hold(x, top + y, held);
            size_t at = dst.index(x, tile.frame * job.src.height + top + y);
#pragma unroll
            for (int i = 0; i < AT_ONCE; i++, at += dst.width)
                if (y + i < rows)
                    dst.store(at, shared.rows[y + i][column], held[i]);
        }
    }
}

template <class Sink>
__global__ void __launch_bounds__(THREADS, 1)
    correlate_pair(Tiles tiles, const __grid_constant__ Job job, Sink dst,
                   const __grid_constant__ Roots<CELLS> roots)
{
    __shared__ Shared shared;
    if (threadIdx.x < 2)
        shared.tiles[threadIdx.x] = wp_fft_tile(job.plan, tiles.column(), threadIdx.x);
    __syncthreads();
    find_roots(shared);
    Cells cells;
    load_tile(shared, job, 0, cells);
    load_tile(shared, job, 1, cells);
    if (std::is_same_v<Sink, Storing<GrayFloats>> && clear_unbounded(cells) && job.unbounded)
        job.unbounded[shared.tiles->frame] = true;
    go_forth(shared, roots, cells);

    // A multiprocessor has only this block, so nothing else would hide the epilogue's loads.
    for (int half = 0; half < 2 && threadIdx.x % SIDE < job.plan.step_y; half++) {
        const WpFftTile tile = shared.tiles[half];
        dst.prefetch(tile.x + threadIdx.x / SIDE * CELLS, tile.y + threadIdx.x % SIDE);
    }
#pragma unroll
    for (int i = 0; i < CELLS; i++) // the conjugate of cell * conj(kernel)
        cells[i] = times(conjugate(cells[i]), __ldg(job.spectrum + i * THREADS + threadIdx.x));
    go_back(shared, roots, cells);
    store_pair(shared, job, dst, cells);
}

} // namespace

void correlate_in_one_pass(Gpu &gpu, const WpTask *task, float2 *spectrum, bool *unbounded)
{
    static const Roots<CELLS> roots;
    const WpCorrelation how = WP_ARGS(WpCorrelation, task);
    WpTaps2d taps = wp_taps_2d_of(task);
    if (!how.has_spectrum) {
        Scratch weights(send_taps(gpu, taps));
        launch(gpu, transform_taps, {1, 1, THREADS, SIDE * SIDE}, taps, roots, spectrum);
    }
    auto correlate = [&](const WpView &src, auto sink) {
        const Job job = {GrayFloats(wp_view_frame(src, how.plan.frames, 0)),
                         how.plan,
                         {taps.anchor_x, taps.anchor_y},
                         task->edge,
                         spectrum,
                         unbounded};
        launch(gpu, correlate_pair<decltype(sink)>,
               {wp_fft_pairs(how.plan), 1, THREADS, SIDE * SIDE}, job, sink, roots);
    };
    if (task->epilogue.kind)
        return with_lucy_sink(task, [&](auto sink) { correlate(*task->in, sink); });
    with_like_views(gpu, *task->in, task->out, [&](const WpView &src, const WpView &dst) {
        correlate(src, Storing<GrayFloats>(GrayFloats(dst)));
    });
}

} // namespace wp
