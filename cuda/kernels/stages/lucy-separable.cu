// A round of Richardson-Lucy with a short separable kernel, or half of one, in one pass.
//
// A warp walks along a strip, with four columns a thread. The sums down the columns fill the
// registers, so the rows ahead wait in shared memory. Shuffles bring the neighbours for the sums
// across. The planes are finite, so zeros may pad a kernel to one of a few radii. A block is one
// warp, so that the compiler knows its branches and row addresses to be uniform.
#include <cuda_pipeline_primitives.h>

#include "correlate.cuh"
#include "cuda/pixel/lanes.cuh"
#include "cuda/runtime/bands.cuh"

namespace wp
{
namespace
{

constexpr int WARP = 32, RUN = 4, ROWS_AHEAD = 3, MIN_BAND = 32, MAX_RADIUS = 12;

template <int RADIUS>
struct Weights {
    float x[2][2 * RADIUS + 1], y[2][2 * RADIUS + 1]; // forwards, and reversed
};

template <WpEpilogueKind KIND, int RADIUS>
struct Strip {
    static constexpr bool IS_ROUND = KIND == WP_EPILOGUE_ROUND;
    static constexpr int REACH = IS_ROUND ? 2 * RADIUS : RADIUS;
    static constexpr int HALO = wp_divide_up(REACH, RUN); // threads on each side
    static constexpr int WIDTH = (WARP - 2 * HALO) * RUN;
};

// On a multiprocessor, which leaves a thread 128, 168 or 255 registers.
constexpr int warps_that_fit(int reach)
{
    return reach <= 8 ? 16 : reach <= 12 ? 12 : 8;
}

struct Planes {
    const float *src, *data, *estimate, *before;
    float *dst;
    int width, height;
    WpEdge edge;
};

// A thread's columns of a band, whose rows count from where the walk starts.
struct Columns {
    const Planes &planes;
    int start, step;
    int first, x[RUN];
    bool are_aligned; // and in one piece, or all zeros, for each thread of the warp

    __device__ Columns(const Planes &all, int column, int row, int direction)
        : planes(all), start(row), step(direction), first(column)
    {
#pragma unroll
        for (int k = 0; k < RUN; k++)
            x[k] = wp_edge_index(first + k, planes.width, planes.edge);
        const bool is_run = x[0] % RUN == 0 && x[RUN - 1] == x[0] + RUN - 1;
        are_aligned =
            __all_sync(~0U, planes.width % RUN == 0 && (is_run || planes.edge == WP_EDGE_ZERO));
    }

    __device__ int row(int index) const
    {
        return start + index * step;
    }

    __device__ bool has_row(int index) const
    {
        return static_cast<unsigned>(row(index)) < planes.height;
    }

    // `is_plain` says that they are aligned, and that the image has the row.
    template <bool WRAPS>
    __device__ void start_copy(const float *plane, int index, bool is_plain, WpPixel &run) const
    {
        const int y = is_plain ? row(index) : wp_edge_index(row(index), planes.height, planes.edge);
        plane += static_cast<ptrdiff_t>(y) * planes.width;
        if (is_plain && !WRAPS && x[0] == WP_OUTSIDE) {
            run = {};
            return;
        }
        if (is_plain)
            return __pipeline_memcpy_async(&run, plane + x[0], sizeof run);
        asm("" : "+l"(plane)); // or each column works out the row's address anew
#pragma unroll
        for (int k = 0; k < RUN; k++) {
            if ((x[k] | y) < 0)
                lane(run, k) = 0.0f;
            else
                __pipeline_memcpy_async(&lane(run, k), plane + x[k], sizeof(float));
        }
    }

    // They start within the image.
    __device__ void store(int index, WpPixel run) const
    {
        float *out = planes.dst + static_cast<ptrdiff_t>(row(index)) * planes.width + first;
        if (are_aligned) {
            *reinterpret_cast<WpPixel *>(out) = run;
            return;
        }
#pragma unroll
        for (int k = 0; k < RUN; k++)
            if (first + k < planes.width)
                out[k] = lane(run, k);
    }
};

// So many rows of a plane, and those on their way. No thread reads another's.
template <int ROWS>
struct Ring {
    static constexpr unsigned SLOTS = ROWS + ROWS_AHEAD;
    WpPixel runs[SLOTS][WARP];

    __device__ WpPixel &operator[](int index)
    {
        return runs[(index + SLOTS * 2 * MAX_RADIUS) % SLOTS][threadIdx.x];
    }
};

// The value so many columns from a thread's first.
__device__ __forceinline__ float beside(WpPixel run, int offset)
{
    const int threads = (offset + MAX_RADIUS) / RUN - MAX_RADIUS / RUN;
    const float value = lane(run, offset - threads * RUN);
    return threads < 0   ? __shfl_up_sync(~0U, value, -threads)
           : threads > 0 ? __shfl_down_sync(~0U, value, threads)
                         : value;
}

template <int RADIUS>
__device__ __forceinline__ WpPixel sum_across(const float (&weights)[2 * RADIUS + 1], WpPixel run)
{
    WpPixel sums = {};
#pragma unroll
    for (int offset = -RADIUS; offset < RUN + RADIUS; offset++) {
        const float value = beside(run, offset);
#pragma unroll
        for (int k = 0; k < RUN; k++)
            if (offset - k >= -RADIUS && offset - k <= RADIUS)
                lane(sums, k) += weights[offset - k + RADIUS] * value;
    }
    return sums;
}

__device__ __forceinline__ WpPixel divide(WpLucyRound round, WpPixel sums, WpPixel data)
{
#pragma unroll
    for (int k = 0; k < RUN; k++)
        lane(sums, k) = wp_lucy_divide(round, lane(sums, k), lane(data, k));
    return sums;
}

// At a border, a pixel is its own neighbour.
template <class Estimate>
__device__ __forceinline__ WpPixel update(WpLucyRound round, WpPixel sums, const Columns &columns,
                                          int index, Estimate &estimate, WpPixel before)
{
    auto run_at = [&](int other) { return estimate[columns.has_row(other) ? other : index]; };
    WpPixel last = run_at(index - 1), middle = estimate[index], next = run_at(index + 1);
#pragma unroll
    for (int k = 0; k < RUN; k++) {
        const float own = lane(middle, k), left = beside(middle, k - 1),
                    right = beside(middle, k + 1);
        const WpCross cross = {own, k == 0 && columns.first == 0 ? own : left,
                               columns.first + k + 1 == columns.planes.width ? own : right,
                               lane(last, k), lane(next, k)};
        lane(sums, k) =
            wp_lucy_update(round, lane(sums, k), own, wp_lucy_drift(round, cross, lane(before, k)));
    }
    return sums;
}

// Rows before the band fill the sums. Only the thread that replaces a pixel of the earlier
// estimate uses it.
template <WpEpilogueKind KIND, int RADIUS>
__device__ __forceinline__ void walk(const Columns &columns, const Weights<RADIUS> &weights,
                                     WpLucyRound round, int count, bool stores)
{
    constexpr bool IS_ROUND = KIND == WP_EPILOGUE_ROUND;
    constexpr int REACH = Strip<KIND, RADIUS>::REACH, LEAD = REACH - RADIUS; // of the ratio
    __shared__ Ring<IS_ROUND ? REACH + 2 : 1> src; // which in a round is the estimate too
    __shared__ Ring<1> data, before;
    __shared__ Ring<3> estimate;
    auto start_copies = [&](int index, bool is_plain) {
        const Planes &planes = columns.planes;
        columns.start_copy<IS_ROUND>(planes.src, index + REACH, is_plain, src[index + REACH]);
        if (KIND != WP_EPILOGUE_UPDATE && index >= -2 * LEAD)
            columns.start_copy<IS_ROUND>(planes.data, index + LEAD, is_plain, data[index]);
        if (KIND == WP_EPILOGUE_UPDATE && index >= -2)
            columns.start_copy<IS_ROUND>(planes.estimate, index + 1, is_plain, estimate[index + 1]);
        if (KIND != WP_EPILOGUE_DIVIDE && index >= 0)
            columns.start_copy<IS_ROUND>(planes.before, index, is_plain, before[index]);
    };
    const bool goes_up = columns.step < 0;
    WpPixel pending[2 * RADIUS] = {}, pending_ratios[2 * RADIUS] = {};
#pragma unroll 1
    for (int index = -2 * REACH - ROWS_AHEAD; index < count; index++) {
        const int ahead = index + ROWS_AHEAD;
        if (ahead < count && columns.are_aligned && columns.has_row(ahead) &&
            columns.has_row(ahead + REACH))
            start_copies(ahead, true);
        else if (ahead < count)
            start_copies(ahead, false);
        __pipeline_commit();
        if (index < -2 * REACH)
            continue;
        __pipeline_wait_prior(ROWS_AHEAD);
        WpPixel sums = push_down<RADIUS>(weights.y[goes_up], pending, src[index + REACH]);
        if (index < -2 * LEAD)
            continue;
        sums = sum_across<RADIUS>(weights.x[0], sums);
        if (KIND != WP_EPILOGUE_UPDATE)
            sums = divide(round, sums, data[index]);
        if (IS_ROUND)
            sums = push_down<RADIUS>(weights.y[!goes_up], pending_ratios, sums);
        if (index < 0)
            continue;
        if (IS_ROUND)
            sums = update(round, sum_across<RADIUS>(weights.x[1], sums), columns, index, src,
                          before[index]);
        if (KIND == WP_EPILOGUE_UPDATE)
            sums = update(round, sums, columns, index, estimate, before[index]);
        if (stores)
            columns.store(index, sums);
    }
}

// Half a round waits for memory. There, neighbouring bands walk in opposite directions, and so need
// the rows that they share at the same time. The two halves do too, so that each starts with what
// is still in the cache.
template <WpEpilogueKind KIND, int RADIUS>
__global__ void __launch_bounds__(WARP, warps_that_fit(Strip<KIND, RADIUS>::REACH))
    walk_strips(Tiles tiles, const __grid_constant__ Planes planes,
                const __grid_constant__ Weights<RADIUS> weights, WpLucyRound round, int rows)
{
    using Shape = Strip<KIND, RADIUS>;
    const int place = threadIdx.x;
    const int x = tiles.column() * Shape::WIDTH + (place - Shape::HALO) * RUN;
    const bool stores = place >= Shape::HALO && place < WARP - Shape::HALO && x < planes.width;
    const bool goes_up = !Shape::IS_ROUND && (tiles.row() + (KIND == WP_EPILOGUE_UPDATE)) % 2;
    const int top = tiles.row() * rows, count = min(rows, planes.height - top);
    const Columns columns(planes, x, goes_up ? top + count - 1 : top, goes_up ? -1 : 1);
    walk<KIND>(columns, weights, round, count, stores);
}

template <int RADIUS>
void pad(WpTaps taps, float (&both_ways)[2][2 * RADIUS + 1])
{
    std::copy_n(taps.weights, taps.count, both_ways[0] + RADIUS - taps.anchor);
    std::reverse_copy(both_ways[0], both_ways[0] + 2 * RADIUS + 1, both_ways[1]);
}

template <WpEpilogueKind KIND, int RADIUS = 4>
void launch_kind(Gpu &gpu, const WpTask *task)
{
    if constexpr (RADIUS < (KIND == WP_EPILOGUE_ROUND ? MAX_ROUND_RADIUS : MAX_RADIUS)) {
        if (std::max(task->window.width, task->window.height) / 2 > RADIUS)
            return launch_kind<KIND, (RADIUS < 8 ? RADIUS + 2 : MAX_RADIUS)>(gpu, task);
    }
    Weights<RADIUS> weights = {};
    pad<RADIUS>(wp_taps_of(task, WP_AXIS_X), weights.x);
    pad<RADIUS>(wp_taps_of(task, WP_AXIS_Y), weights.y);

    auto floats = [](const WpView &view) { return static_cast<float *>(view.pixels); };
    const Planes planes = {
        floats(task->in[0]), floats(task->in[1]), floats(task->in[KIND == WP_EPILOGUE_UPDATE]),
        floats(task->in[2]), floats(task->out),   task->out.width,
        task->out.height,    task->edge};
    constexpr int WIDTH = Strip<KIND, RADIUS>::WIDTH;
    auto kernel = walk_strips<KIND, RADIUS>;
    const int strips = wp_divide_up(planes.width, WIDTH);
    const int band = choose_band(gpu, kernel, {strips, planes.height, WARP, 1, MIN_BAND});
    launch(gpu, kernel, {strips, wp_divide_up(planes.height, band), WARP, WIDTH * band}, planes,
           weights, task->epilogue.round, band);
}

} // namespace

bool lucy_fuses(int across, int down)
{
    return std::max(across, down) / 2 <= MAX_RADIUS;
}

bool lucy_fused(Gpu &gpu, const WpTask *task)
{
    const WpRect taps = task->window;
    if (!lucy_fuses(taps.width, taps.height))
        return false;
    const WpEpilogueKind kind = task->epilogue.kind;
    (kind == WP_EPILOGUE_DIVIDE   ? launch_kind<WP_EPILOGUE_DIVIDE>
     : kind == WP_EPILOGUE_UPDATE ? launch_kind<WP_EPILOGUE_UPDATE>
                                  : launch_kind<WP_EPILOGUE_ROUND>)(gpu, task);
    return true;
}

} // namespace wp
