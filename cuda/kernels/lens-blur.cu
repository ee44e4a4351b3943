// A block takes a tile through the slices that reach it. Its warps sum some rows of a slice into
// shared memory, and then each thread takes the spans of those rows for a few pixels of a column.
#include "core/backend/primitives/lens-blur.h"
#include "cuda/pixel/any-format.cuh"

namespace wp
{
namespace
{

constexpr int WARP = 32, THREADS = 512, WARPS = THREADS / WARP;
constexpr int TILE_WIDTH = 64, BANDS = THREADS / TILE_WIDTH, ROWS = 4, TILE_HEIGHT = BANDS * ROWS;
constexpr int SLICES = 2 * WP_LENS_MAX_SLICES + 1, SUMS = 2304;

struct Scene {
    WpPixel *pixels;
    float *places;
    int *has_alpha; // or else all is opaque, and a slice covers as much as its light's alpha
    int width, height;

    __device__ size_t index(int x, int y) const
    {
        return static_cast<size_t>(min(max(y, 0), height - 1)) * width + min(max(x, 0), width - 1);
    }
};

struct Shared {
    WpPixel light_before[SUMS];
    float cover_before[SUMS];
    int top[SLICES], bottom[SLICES]; // the rows with which each slice reaches the tile
    bool is_lit[WARPS];
};

__global__ void __launch_bounds__(THREADS)
    place_pixels(Tiles tiles, WpView src, const float *defocus, const __grid_constant__ WpLens lens,
                 Scene scene)
{
    const int x = tiles.column() * THREADS + threadIdx.x;
    if (x >= scene.width)
        return;
    const size_t at = scene.index(x, tiles.row());
    const WpPixel p = scene.pixels[at] = read_pixel(src, at);
    scene.places[at] = wp_is_lit(p) ? wp_lens_place(&lens, defocus[at]) : NAN;
    if (p.a != 1.0f && !*scene.has_alpha)
        *scene.has_alpha = true;
}

// The rows from `top` up to `bottom` of a column that lies `away` from the tile.
__device__ void note_run(Shared &shared, const WpLens &lens, int slice, int away, int top,
                         int bottom)
{
    const int reach = lens.reaches[abs(slice)];
    top = max(top, -reach);
    bottom = min(bottom, TILE_HEIGHT + reach);
    if (away > reach || top >= bottom)
        return;
    atomicMin(&shared.top[slice + lens.slices], top);
    atomicMax(&shared.bottom[slice + lens.slices], bottom);
}

__device__ void find_slices(Shared &shared, const WpLens &lens, const Scene &scene, WpPoint corner)
{
    if (threadIdx.x < SLICES) {
        shared.top[threadIdx.x] = INT_MAX;
        shared.bottom[threadIdx.x] = INT_MIN;
    }
    __syncthreads();
    constexpr int RUN = 16;
    const int reach = lens.reaches[lens.slices], width = TILE_WIDTH + 2 * reach;
    for (int i = threadIdx.x; i < width * wp_divide_up(TILE_HEIGHT + 2 * reach, RUN);
         i += THREADS) {
        const int x = i % width - reach, first = i / width * RUN - reach;
        const int away = max(-x, x - (TILE_WIDTH - 1));
        float near = NAN, far = NAN;
        for (int y = first, start = first; y <= first + RUN; y++) {
            const float place =
                y < first + RUN ? scene.places[scene.index(corner.x + x, corner.y + y)] : NAN;
            if (floorf(place) == near && ceilf(place) == far)
                continue;
            for (float slice = near; slice <= far; slice++)
                note_run(shared, lens, static_cast<int>(slice), away, start, y);
            near = floorf(place);
            far = ceilf(place);
            start = y;
        }
    }
    __syncthreads();
}

__device__ __forceinline__ float sum_up_to_lane(float value, float &carried)
{
#pragma unroll
    for (int distance = 1; distance < WARP; distance *= 2) {
        const float before = __shfl_up_sync(~0U, value, distance);
        value += threadIdx.x % WARP >= distance ? before : 0;
    }
    value += carried;
    carried = __shfl_sync(~0U, value, WARP - 1);
    return value;
}

// By a warp. Returns whether the slice has any of these pixels.
template <bool HAS_ALPHA>
__device__ bool sum_along(const Scene &scene, WpPoint start, int count, int slice,
                          WpPixel *light_before, float *cover_before)
{
    WpSpread carried = {};
    for (int first = 0; first < count; first += WARP) {
        const int x = first + threadIdx.x % WARP;
        const size_t at = scene.index(start.x + x - 1, start.y);
        const float share = x > 0 && x < count ? wp_share_in_slice(scene.places[at], slice) : 0;
        WpSpread sum = carried;
        if (__any_sync(~0U, share > 0)) {
            const WpPixel own = share > 0 ? wp_scale(scene.pixels[at], share) : WpPixel{};
            sum = {{sum_up_to_lane(own.r, carried.light.r), sum_up_to_lane(own.g, carried.light.g),
                    sum_up_to_lane(own.b, carried.light.b), sum_up_to_lane(own.a, carried.light.a)},
                   HAS_ALPHA ? sum_up_to_lane(share, carried.cover) : 0};
        }
        if (x < count) {
            light_before[x] = sum.light;
            if (HAS_ALPHA)
                cover_before[x] = sum.cover;
        }
    }
    return (HAS_ALPHA ? carried.cover : carried.light.a) > 0;
}

// `at` is the pixel's column in a row of sums.
template <bool HAS_ALPHA>
__device__ __forceinline__ void take_span(const Shared &shared, int at, WpSpan span, WpSpread &sum)
{
    const int left = at + span.left, right = at + span.right;
    sum.light = wp_add_share(
        sum.light, wp_add_share(shared.light_before[right], shared.light_before[left], -1),
        span.weight);
    if (HAS_ALPHA)
        sum.cover += (shared.cover_before[right] - shared.cover_before[left]) * span.weight;
}

// One iris, from its middle row on.
struct Iris {
    int reach;
    const int *starts;
    const WpSpan *spans;
};

// Of the `count` rows that were summed, from `top` on.
template <bool HAS_ALPHA, bool IS_SOFT>
__device__ __forceinline__ void take_rows(const Shared &shared, Iris iris, int top, int count,
                                          WpSpread *sums)
{
    const int pitch = TILE_WIDTH + 2 * iris.reach + 1;
    const WpSpan *middle = iris.spans + __ldg(iris.starts);
    const int lane = threadIdx.x % WARP;
    for (unsigned lit = __ballot_sync(~0U, lane < count && shared.is_lit[lane]); lit;
         lit &= lit - 1) {
        const int row = __ffs(lit) - 1, at = row * pitch + iris.reach + threadIdx.x % TILE_WIDTH;
#pragma unroll
        for (int k = 0; k < ROWS; k++) {
            const int dy = top + row - static_cast<int>(threadIdx.x / TILE_WIDTH + k * BANDS);
            if (abs(dy) > iris.reach)
                continue;
            if constexpr (IS_SOFT) {
#pragma unroll 1
                for (int i = __ldg(iris.starts + dy), end = __ldg(iris.starts + dy + 1); i < end;
                     i++)
                    take_span<HAS_ALPHA>(shared, at, iris.spans[i], sums[k]);
            } else {
                take_span<HAS_ALPHA>(shared, at, middle[dy], sums[k]);
            }
        }
    }
}

// A thread's rows are BANDS apart, so that all warps have work for any rows of the source.
template <bool HAS_ALPHA>
__device__ __forceinline__ void spread_slice(Shared &shared, const WpLens &lens, WpIrises irises,
                                             const Scene &scene, WpPoint corner, int slice,
                                             WpSpread *sums)
{
    const int reach = lens.reaches[abs(slice)], pitch = TILE_WIDTH + 2 * reach + 1;
    const Iris iris = {reach, irises.starts + lens.middles[abs(slice)], irises.spans};
    const int bottom = shared.bottom[slice + lens.slices], most = min(SUMS / pitch, WARPS);
    const int warp = threadIdx.x / WARP;
    for (int top = shared.top[slice + lens.slices]; top < bottom; top += most) {
        const int count = min(most, bottom - top);
        if (warp < count) {
            const bool is_lit = sum_along<HAS_ALPHA>(
                scene, {corner.x - reach, corner.y + top + warp}, pitch, slice,
                &shared.light_before[warp * pitch], &shared.cover_before[warp * pitch]);
            if (threadIdx.x % WARP == 0)
                shared.is_lit[warp] = is_lit;
        }
        __syncthreads();
        if (reach <= WP_LENS_SOFT_REACH)
            take_rows<HAS_ALPHA, true>(shared, iris, top, count, sums);
        else
            take_rows<HAS_ALPHA, false>(shared, iris, top, count, sums);
        __syncthreads();
    }
#pragma unroll
    for (int k = 0; k < ROWS; k++)
        sums[k].cover = HAS_ALPHA ? sums[k].cover : sums[k].light.a;
}

__device__ WpSpread guess_behind(const WpLens &lens, const Scene &scene, int x, int y, float place)
{
    WpSpread guess = {};
    float tap[2] = {1, 0};
    for (int i = 0; i < WP_GUESS_TAPS; i++) {
        const WpPoint offset =
            wp_next_guess_tap(tap, i, lens.reaches[-static_cast<int>(floorf(place))]);
        const size_t at = scene.index(x + offset.x, y + offset.y);
        guess = wp_add_guess(guess, place, scene.places[at], scene.pixels[at]);
    }
    return guess;
}

__device__ __noinline__ void finish_pixel(const WpLens &lens, const Scene &scene, const WpView &dst,
                                          int x, int y, WpSpread spread)
{
    const size_t at = scene.index(x, y);
    if (wp_needs_guess(spread, scene.places[at]))
        spread = wp_lay_behind(spread, guess_behind(lens, scene, x, y, scene.places[at]));
    write_pixel(dst, at, wp_lens_result(spread, scene.pixels[at]));
}

__global__ void __launch_bounds__(THREADS, 2)
    lay_slices(Tiles tiles, const __grid_constant__ WpLens lens, WpIrises irises,
               const __grid_constant__ Scene scene, const __grid_constant__ WpView dst)
{
    __shared__ Shared shared;
    const WpPoint corner = {tiles.column() * TILE_WIDTH, tiles.row() * TILE_HEIGHT};
    const int x = corner.x + threadIdx.x % TILE_WIDTH, y = corner.y + threadIdx.x / TILE_WIDTH;
    find_slices(shared, lens, scene, corner);

    WpSpread shown[ROWS] = {};
    for (int slice = -lens.slices; slice <= lens.slices; slice++) {
        if (shared.top[slice + lens.slices] == INT_MAX)
            continue;
        WpSpread sums[ROWS] = {};
        if (slice && *scene.has_alpha)
            spread_slice<true>(shared, lens, irises, scene, corner, slice, sums);
        else if (slice)
            spread_slice<false>(shared, lens, irises, scene, corner, slice, sums);
#pragma unroll
        for (int k = 0; k < ROWS; k++) {
            const size_t at = scene.index(x, y + k * BANDS);
            if (!slice) // running sums would round these
                sums[k] = wp_spread_of(scene.pixels[at], wp_share_in_slice(scene.places[at], 0));
            shown[k] = wp_lay_behind(shown[k], sums[k]);
        }
    }
#pragma unroll
    for (int k = 0; k < ROWS; k++)
        if (x < scene.width && y + k * BANDS < scene.height)
            finish_pixel(lens, scene, dst, x, y + k * BANDS, shown[k]);
}

} // namespace

void lens_blur(Gpu &gpu, const WpTask *task)
{
    const WpLens &lens = WP_ARGS(WpLens, task);
    const int width = task->out.width, height = task->out.height;
    const Scratch pixels(gpu, 4 * width, height), places(gpu, width, height), has_alpha(gpu, 1, 1);
    has_alpha.zero();
    const Scene scene = {pixels.as<WpPixel>(), places.as<float>(), has_alpha.as<int>(), width,
                         height};
    launch(gpu, place_pixels, {wp_divide_up(width, THREADS), height, THREADS, THREADS}, task->in[0],
           static_cast<const float *>(task->in[1].pixels), lens, scene);

    const WpBytes *blobs = task->blobs;
    const Scratch starts(
        wp_buffer_from_host(&gpu, wp_view_of_bytes(blobs[0].data, blobs[0].size, 1)));
    const Scratch spans(
        wp_buffer_from_host(&gpu, wp_view_of_bytes(blobs[1].data, blobs[1].size, 1)));
    // For the few slices that a photograph's tile has. Noise for a depth map takes ten times as
    // long.
    const int effort = TILE_WIDTH * TILE_HEIGHT * (2 + lens.reaches[lens.slices] / 4);
    launch_in_waves(
        gpu, lay_slices,
        {wp_divide_up(width, TILE_WIDTH), wp_divide_up(height, TILE_HEIGHT), THREADS, effort}, lens,
        WpIrises{starts.as<const int>(), spans.as<const WpSpan>()}, scene, task->out);
}

} // namespace wp
