// Canny's smoothing and suppression in two passes.
#include "core/backend/primitives/canny-nms.h"
#include "cuda/pixel/constant-format.cuh"

namespace wp
{
namespace
{

constexpr int THREADS = 256;
constexpr int OUTPUTS = 4; // a thread sums this many neighbours, and loads their inputs once

// Sums OUTPUTS neighbouring windows. `load` gives the inputs in turn.
template <class Sum, class Load>
__device__ __forceinline__ void smooth(const WpCannyNms &how, Sum (&sums)[OUTPUTS], Load load)
{
    uint32_t window[OUTPUTS];
#pragma unroll
    for (int i = 1; i < OUTPUTS; i++)
        window[i] = load(i - 1);
#pragma unroll OUTPUTS
    for (int k = 0; k <= 2 * how.radius; k++) {
        const uint32_t weight = how.weights[k], next = load(k + OUTPUTS - 1);
#pragma unroll
        for (int i = 0; i < OUTPUTS; i++) {
            window[i] = i + 1 < OUTPUTS ? window[(i + 1) % OUTPUTS] : next;
            sums[i] += static_cast<Sum>(weight) * window[i];
        }
    }
}

// The rows after the first pass. They have the margins that the second one needs, and room for its
// last tiles.
struct Across {
    uint32_t *sums;
    int pitch;
};

// A block takes several rows, which share the work of finding their columns.
constexpr int ROW_PIXELS = THREADS * OUTPUTS, BLOCK_ROWS = 4;

__global__ void __launch_bounds__(THREADS)
    smooth_across(Tiles tiles, const __grid_constant__ WpCannyNms how, Across across)
{
    // A gap after every 32 words spreads the threads' windows over the banks.
    constexpr int MOST = ROW_PIXELS + 2 * WP_SMOOTH_MAX_RADIUS;
    __shared__ uint32_t levels[BLOCK_ROWS][MOST + MOST / 32 + 1];
    const auto spread = [](int i) { return i + (i >> 5); };

    const WpView &image = how.levels.image;
    const int reach = how.radius + WP_CANDIDATE_MARGIN;
    const int left = tiles.column() * ROW_PIXELS, top = tiles.row() * BLOCK_ROWS;
    const int count = min(ROW_PIXELS, across.pitch - left);
    int rows[BLOCK_ROWS];
#pragma unroll
    for (int v = 0; v < BLOCK_ROWS; v++)
        rows[v] = wp_edge_index(top + v - reach, image.height, how.edge);
    with_format(image.format, [&](WpFormat format) {
        for (int i = threadIdx.x; i < count + 2 * how.radius; i += THREADS) {
            const int x = wp_edge_index(left - reach + i, image.width, how.edge);
#pragma unroll
            for (int v = 0; v < BLOCK_ROWS; v++) {
                const size_t at = static_cast<size_t>(max(rows[v], 0)) * image.width + max(x, 0);
                const uint32_t level = wp_level_seen(wp_level_at(&how.levels, format, at));
                levels[v][spread(i)] = (x | rows[v]) < 0 ? 0 : level;
            }
        }
    });
    __syncthreads();

    const int first = threadIdx.x * OUTPUTS;
    if (first >= count)
        return;
    uint32_t *out = across.sums + static_cast<size_t>(top) * across.pitch + left + first;
    for (int v = 0; v < BLOCK_ROWS; v++, out += across.pitch) {
        uint32_t sums[OUTPUTS] = {};
        smooth(how, sums, [&](int i) { return levels[v][spread(first + i)]; });
        *reinterpret_cast<uint4 *>(out) = {sums[0], sums[1], sums[2], sums[3]};
    }
}

// A thread goes down a strip of one column.
constexpr int WIDTH = 64, HEIGHT = 56, STRIP = HEIGHT * WIDTH / THREADS;
constexpr int PITCH = WIDTH + 2 * WP_CANDIDATE_MARGIN, ROWS = HEIGHT + 2 * WP_CANDIDATE_MARGIN;

__device__ __forceinline__ int place_in_tile(int u, int v)
{
    return (v + WP_CANDIDATE_MARGIN) * PITCH + u + WP_CANDIDATE_MARGIN;
}

// The ring of pixels around the tile has one for each of the first threads.
__device__ __forceinline__ void measure_ring(const int32_t *smoothed, int32_t *lengths)
{
    constexpr int SIDE = HEIGHT + 2;
    static_assert(2 * (WIDTH + SIDE) <= THREADS);
    const int i = threadIdx.x / 2;
    const bool is_far = threadIdx.x % 2;
    if (i >= WIDTH + SIDE)
        return;
    const int at = i < WIDTH ? place_in_tile(i, is_far ? HEIGHT : -1)
                             : place_in_tile(is_far ? WIDTH : -1, i - WIDTH - 1);
    lengths[at] = wp_slope_length(wp_slope_at(&smoothed[at], PITCH));
}

__global__ void __launch_bounds__(THREADS)
    suppress_tile(Tiles tiles, const __grid_constant__ WpCannyNms how, Across across,
                  WpEdgeCandidate *candidates, uint32_t *mask)
{
    __shared__ int32_t smoothed[ROWS * PITCH], lengths[ROWS * PITCH];
    const int left = tiles.column() * WIDTH, top = tiles.row() * HEIGHT;
    for (int item = threadIdx.x; item < ROWS / OUTPUTS * PITCH; item += THREADS) {
        const int u = item % PITCH, v = item / PITCH * OUTPUTS;
        const uint32_t *in = across.sums + static_cast<size_t>(top + v) * across.pitch + left + u;
        uint64_t sums[OUTPUTS] = {};
        smooth(how, sums, [&](int i) { return __ldg(in + i * across.pitch); });
#pragma unroll
        for (int i = 0; i < OUTPUTS; i++)
            smoothed[(v + i) * PITCH + u] = static_cast<int32_t>(sums[i] >> WP_SMOOTH_SHIFT);
    }
    __syncthreads();

    // Unrolled, the slopes share their loads.
    const int u = threadIdx.x % WIDTH, v = threadIdx.x / WIDTH * STRIP, start = place_in_tile(u, v);
    int32_t own[STRIP], steps[STRIP];
#pragma unroll
    for (int i = 0; i < STRIP; i++) {
        const WpSlope slope = wp_slope_at(&smoothed[start + i * PITCH], PITCH);
        const WpPoint step = wp_sector_step(wp_slope_sector(slope));
        steps[i] = step.y * PITCH + step.x;
        lengths[start + i * PITCH] = own[i] = wp_slope_length(slope);
    }
    measure_ring(smoothed, lengths);
    __syncthreads();

    const WpMaskShape shape = wp_mask_shape(how.levels.image.width, how.levels.image.height);
    const int x = left + u, count = shape.height - top - v;
    if (x >= shape.pitch * WP_WORD_BITS)
        return;
    const size_t place = wp_plane_index(shape, x, top + v);
    candidates += place;
    uint32_t kept = 0; // a lane keeps the word of one row
#pragma unroll
    for (int i = 0; i < STRIP; i++) {
        const int at = start + i * PITCH, strength = wp_strength_of(&how, own[i]);
        const bool is_candidate =
            wp_is_local_maximum(lengths[at - steps[i]], own[i], lengths[at + steps[i]]) &
            (strength >= how.least) & (x < shape.width) & (i < count);
        const uint32_t word = __ballot_sync(~0U, is_candidate);
        WpEdgeCandidate candidate = {static_cast<uint16_t>(strength), 0, 0};
        if (how.locates && is_candidate)
            candidate =
                wp_candidate_at(wp_slope_at(&smoothed[at], PITCH), &lengths[at], PITCH, &how);
        if (word)
            candidates[i * shape.pitch * WP_WORD_BITS] = candidate;
        kept = x % WP_WORD_BITS == i ? word : kept;
    }
    if (x % WP_WORD_BITS < min(STRIP, count))
        mask[place / WP_WORD_BITS + x % WP_WORD_BITS * shape.pitch] = kept;
}

} // namespace

void canny_nms(Gpu &gpu, const WpTask *task)
{
    const WpCannyNms how = wp_canny_nms_of(task);
    const int columns = wp_divide_up(how.levels.image.width, WIDTH);
    const int rows = wp_divide_up(how.levels.image.height, HEIGHT), effort = 1 + how.radius / 8;
    const int blocks =
        wp_divide_up(rows * HEIGHT + 2 * (how.radius + WP_CANDIDATE_MARGIN), BLOCK_ROWS);
    Scratch sums(gpu, columns * WIDTH + 2 * WP_CANDIDATE_MARGIN, blocks * BLOCK_ROWS);
    const Across across = {sums.as<uint32_t>(), sums.view.width};
    launch(
        gpu, smooth_across,
        {wp_divide_up(across.pitch, ROW_PIXELS), blocks, THREADS, BLOCK_ROWS * ROW_PIXELS * effort},
        how, across);
    launch(gpu, suppress_tile, {columns, rows, THREADS, WIDTH * HEIGHT * effort}, how, across,
           static_cast<WpEdgeCandidate *>(task->out.pixels), task->mask_out);
}

} // namespace wp
