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

constexpr int ROW_PIXELS = THREADS * OUTPUTS;

__global__ void __launch_bounds__(THREADS)
    smooth_across(Tiles tiles, const __grid_constant__ WpCannyNms how, Across across)
{
    // A gap after every 32 words spreads the threads' windows over the banks.
    constexpr int MOST = ROW_PIXELS + 2 * WP_SMOOTH_MAX_RADIUS;
    __shared__ uint32_t levels[MOST + MOST / 32 + 1];
    const auto spread = [](int i) { return i + (i >> 5); };

    const WpView &image = how.levels.image;
    const int reach = how.radius + WP_CANDIDATE_MARGIN, left = tiles.column() * ROW_PIXELS;
    const int count = min(ROW_PIXELS, across.pitch - left);
    const int y = wp_edge_index(tiles.row() - reach, image.height, how.edge);
    const size_t row = static_cast<size_t>(y) * image.width;
    with_format(image.format, [&](WpFormat format) {
#pragma unroll OUTPUTS
        for (int i = threadIdx.x; i < count + 2 * how.radius; i += THREADS) {
            const int x = wp_edge_index(left - reach + i, image.width, how.edge);
            levels[spread(i)] =
                (x | y) < 0 ? 0 : wp_level_seen(wp_level_at(&how.levels, format, row + x));
        }
    });
    __syncthreads();

    const int first = threadIdx.x * OUTPUTS;
    if (first >= count)
        return;
    uint32_t sums[OUTPUTS] = {};
    smooth(how, sums, [&](int i) { return levels[spread(first + i)]; });
    *reinterpret_cast<uint4 *>(across.sums + static_cast<size_t>(tiles.row()) * across.pitch +
                               left + first) = {sums[0], sums[1], sums[2], sums[3]};
}

constexpr int WIDTH = 64, HEIGHT = 56;
constexpr int PITCH = WIDTH + 2 * WP_CANDIDATE_MARGIN, ROWS = HEIGHT + 2 * WP_CANDIDATE_MARGIN;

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
    for (int at = PITCH + 1 + threadIdx.x; at < (ROWS - 1) * PITCH - 1; at += THREADS)
        lengths[at] = wp_slope_length(wp_slope_at(&smoothed[at], PITCH));
    __syncthreads();

    const WpMaskShape shape = wp_mask_shape(how.levels.image.width, how.levels.image.height);
    const int u = threadIdx.x % WIDTH, x = left + u;
    if (x >= shape.pitch * WP_WORD_BITS)
        return;
    for (int v = threadIdx.x / WIDTH; v < min(HEIGHT, shape.height - top); v += THREADS / WIDTH) {
        const int at = (v + WP_CANDIDATE_MARGIN) * PITCH + u + WP_CANDIDATE_MARGIN;
        const WpEdgeCandidate candidate =
            wp_candidate_at(wp_slope_at(&smoothed[at], PITCH), &lengths[at], PITCH, &how);
        const size_t place = wp_plane_index(shape, x, top + v);
        const uint32_t word = __ballot_sync(~0U, candidate.strength > 0 && x < shape.width);
        if (word)
            candidates[place] = candidate;
        if (x % WP_WORD_BITS == 0)
            mask[place / WP_WORD_BITS] = word;
    }
}

} // namespace

void canny_nms(Gpu &gpu, const WpTask *task)
{
    const WpCannyNms how = wp_canny_nms_of(task);
    const int columns = wp_divide_up(how.levels.image.width, WIDTH);
    const int rows = wp_divide_up(how.levels.image.height, HEIGHT), effort = 1 + how.radius / 8;
    Scratch sums(gpu, columns * WIDTH + 2 * WP_CANDIDATE_MARGIN,
                 rows * HEIGHT + 2 * (how.radius + WP_CANDIDATE_MARGIN));
    const Across across = {sums.as<uint32_t>(), sums.view.width};
    launch(gpu, smooth_across,
           {wp_divide_up(across.pitch, ROW_PIXELS), sums.view.height, THREADS, ROW_PIXELS * effort},
           how, across);
    launch(gpu, suppress_tile, {columns, rows, THREADS, WIDTH * HEIGHT * effort}, how, across,
           static_cast<WpEdgeCandidate *>(task->out.pixels), task->mask_out);
}

} // namespace wp
