// Half a round of Richardson-Lucy with a short separable kernel, at the speed of memory.
//
// A warp walks along a strip, with four columns a thread. The sums down the columns stay in
// registers, and shuffles bring the neighbours for those across. The planes are finite, so zeros
// may pad a kernel to one of a few radii. A block is one warp, so that the compiler knows its
// branches and row addresses to be uniform.
#include "correlate.cuh"
#include "cuda/pixel/lanes.cuh"
#include "cuda/runtime/bands.cuh"

namespace wp
{
namespace
{

constexpr int WARP = 32, RUN = 4, ROWS_AHEAD = 2, MIN_BAND = 32, MAX_RADIUS = 12;

template <int RADIUS>
struct Weights {
    static constexpr int HALO = wp_divide_up(RADIUS, RUN); // threads on each side
    static constexpr int STRIP = (WARP - 2 * HALO) * RUN;
    float x[2 * RADIUS + 1], y[2][2 * RADIUS + 1]; // for walking down, and up
};

struct Planes {
    const float *src, *first, *second; // the last two are the operands
    float *dst;
    int width, height;
    WpEdge edge;
};

// A thread's columns. With WHOLE they lie within the image, and one access takes all.
template <bool WHOLE>
struct Columns {
    int x[RUN];

    __device__ Columns(int first, int width, WpEdge edge)
    {
#pragma unroll
        for (int k = 0; k < RUN; k++)
            x[k] = WHOLE ? first + k : wp_edge_index(first + k, width, edge);
    }

    __device__ WpPixel load(const float *row) const
    {
        WpPixel run;
        if constexpr (WHOLE) {
            const float4 all = __ldg(reinterpret_cast<const float4 *>(row + x[0]));
            run = {all.x, all.y, all.z, all.w};
        } else {
#pragma unroll
            for (int k = 0; k < RUN; k++)
                lane(run, k) = x[k] == WP_OUTSIDE ? 0.0f : __ldg(row + x[k]);
        }
        return run;
    }

    // They are clamped, and start within the image.
    __device__ void store(float *row, WpPixel run) const
    {
        if (WHOLE)
            *reinterpret_cast<WpPixel *>(row + x[0]) = run;
#pragma unroll
        for (int k = 0; k < RUN; k++)
            if (!WHOLE && x[k] == x[0] + k)
                row[x[k]] = lane(run, k);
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

// What is loaded for an output row. An update's estimate is that of the row after it.
struct Row {
    WpPixel src, first, second;
};

template <bool UPDATES>
__device__ __forceinline__ WpPixel finish(WpLucyRound round, WpPixel sums, Row row, WpPixel last,
                                          WpPixel middle)
{
    WpPixel out;
#pragma unroll
    for (int k = 0; k < RUN; k++) {
        if constexpr (UPDATES) {
            const WpCross cross = {lane(middle, k), beside(middle, k - 1), beside(middle, k + 1),
                                   lane(last, k), lane(row.first, k)};
            lane(out, k) = wp_lucy_update(round, lane(sums, k), cross.middle,
                                          wp_lucy_drift(round, cross, lane(row.second, k)));
        } else {
            lane(out, k) = wp_lucy_divide(round, lane(sums, k), lane(row.first, k));
        }
    }
    return out;
}

struct Band {
    int start, count, step;
};

// Rows before the band fill the sums. Their operands are loaded too, since a test would cost more.
// Only the thread that replaces a pixel of the earlier estimate uses it, so the cache is safe.
template <int RADIUS, bool UPDATES, bool WHOLE>
__device__ __forceinline__ void walk(const Planes &planes, const Weights<RADIUS> &weights,
                                     WpLucyRound round, Band band, int x, bool stores)
{
    const Columns<WHOLE> extended(x, planes.width, planes.edge),
        own(x, planes.width, WP_EDGE_CLAMP);
    auto offset = [&](int y) { return static_cast<ptrdiff_t>(y) * planes.width; };
    auto load = [&](int index, Row &row) {
        index = min(index, band.count - 1);
        const int y =
            wp_edge_index(band.start + (index + RADIUS) * band.step, planes.height, planes.edge);
        row.src = y == WP_OUTSIDE ? WpPixel{} : extended.load(planes.src + offset(y));
        const int at = band.start + max(index, 0) * band.step;
        const int ahead = band.start + max(index + 1, -1) * band.step;
        row.first =
            own.load(planes.first + offset(UPDATES ? min(max(ahead, 0), planes.height - 1) : at));
        if (UPDATES)
            row.second = own.load(planes.second + offset(at));
    };
    Row rows[ROWS_AHEAD];
#pragma unroll
    for (int i = 0; i < ROWS_AHEAD; i++)
        load(i - 2 * RADIUS, rows[i]);

    WpPixel pending[2 * RADIUS] = {}, last = {}, middle = {};
    for (int first = -2 * RADIUS; first < band.count; first += ROWS_AHEAD) {
#pragma unroll
        for (int i = 0; i < ROWS_AHEAD; i++) {
            const int index = first + i;
            const WpPixel down = push_down<RADIUS>(weights.y[band.step < 0], pending, rows[i].src);
            const Row row = rows[i];
            load(index + ROWS_AHEAD, rows[i]);
            if (static_cast<unsigned>(index) < static_cast<unsigned>(band.count)) {
                const WpPixel out =
                    finish<UPDATES>(round, sum_across<RADIUS>(weights.x, down), row, last, middle);
                if (stores)
                    own.store(planes.dst + offset(band.start + index * band.step), out);
            }
            last = middle;
            middle = row.first;
        }
    }
}

// Neighbouring bands walk in opposite directions, and so need the rows that they share at the same
// time. The two halves of a round do too, so that each starts with what is still in the cache.
template <int RADIUS, bool UPDATES>
__global__ void __launch_bounds__(WARP, RADIUS <= 6   ? 16
                                        : RADIUS <= 8 ? 12
                                                      : 8)
    walk_strips(Tiles tiles, const __grid_constant__ Planes planes,
                const __grid_constant__ Weights<RADIUS> weights, WpLucyRound round, int rows)
{
    constexpr int HALO = Weights<RADIUS>::HALO;
    const int place = threadIdx.x;
    const int left = tiles.column() * weights.STRIP - HALO * RUN, x = left + place * RUN;
    const bool stores = place >= HALO && place < WARP - HALO && x < planes.width;
    const int goes_up = (tiles.row() + UPDATES) % 2, top = tiles.row() * rows;
    const int count = min(rows, planes.height - top);
    const Band band = {top + goes_up * (count - 1), count, 1 - 2 * goes_up};
    if (planes.width % RUN == 0 && left >= 0 && left + WARP * RUN <= planes.width)
        walk<RADIUS, UPDATES, true>(planes, weights, round, band, x, stores);
    else
        walk<RADIUS, UPDATES, false>(planes, weights, round, band, x, stores);
}

template <int RADIUS>
void launch_radius(Gpu &gpu, const WpTask *task)
{
    const WpTaps x = wp_taps_of(task, WP_AXIS_X), y = wp_taps_of(task, WP_AXIS_Y);
    Weights<RADIUS> weights = {};
    std::copy_n(x.weights, x.count, weights.x + RADIUS - x.anchor);
    std::copy_n(y.weights, y.count, weights.y[0] + RADIUS - y.anchor);
    std::reverse_copy(weights.y[0], weights.y[0] + 2 * RADIUS + 1, weights.y[1]);

    auto floats = [](const WpView &view) { return static_cast<float *>(view.pixels); };
    const Planes planes = {floats(task->in[0]), floats(task->in[1]), floats(task->in[2]),
                           floats(task->out),   task->out.width,     task->out.height,
                           task->edge};
    auto kernel = task->epilogue.kind == WP_EPILOGUE_UPDATE ? walk_strips<RADIUS, true>
                                                            : walk_strips<RADIUS, false>;
    const int strips = wp_divide_up(planes.width, weights.STRIP);
    const int band = choose_band(gpu, kernel, {strips, planes.height, WARP, 1, MIN_BAND});
    launch(gpu, kernel, {strips, wp_divide_up(planes.height, band), WARP, weights.STRIP * band},
           planes, weights, task->epilogue.round, band);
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
    const int radius = std::max(taps.width, taps.height) / 2;
    (radius <= 4   ? launch_radius<4>
     : radius <= 6 ? launch_radius<6>
     : radius <= 8 ? launch_radius<8>
                   : launch_radius<MAX_RADIUS>)(gpu, task);
    return true;
}

} // namespace wp
