// Small windows go through a sorting network in registers. The compiler does the rest: it drops
// what the padding or a constant rank makes needless, and shares sorted rows between outputs.
#include "cuda/kernels/stages/median.cuh"

namespace wp
{
namespace
{

constexpr int THREADS = 128, ROWS = 8;

// Beyond this, a network for each row and format would be too much code.
constexpr int UNROLLED_RADIUS = 2;

template <int RADIUS, bool SQUARE>
struct Window {
    static constexpr int SIDE = 2 * RADIUS + 1, PITCH = SIDE < 4 ? 4 : 8, SLOTS = SIDE * PITCH;
    static constexpr int LIMIT = wp_window_limit(RADIUS, SQUARE);
    static constexpr int AREA = wp_window_area({RADIUS, LIMIT});
    int32_t keys[SLOTS];

    // `key` takes a column and a row of the window.
    template <class Key>
    __device__ __forceinline__ explicit Window(Key key)
    {
#pragma unroll
        for (int at = 0; at < SLOTS; at++) {
            const int x = at % PITCH, y = at / PITCH;
            const int distance = (x - RADIUS) * (x - RADIUS) + (y - RADIUS) * (y - RADIUS);
            keys[at] = x < SIDE && distance <= LIMIT ? key(x, y) : WP_KEY_HIDDEN;
        }
        sort<1, 1>();
    }

    template <int RUN, int GAP>
    __device__ __forceinline__ void sort()
    {
#pragma unroll
        for (int at = 0; at + GAP < SLOTS; at++) {
            if (wp_network_orders(RUN, GAP, at)) {
                const int32_t low = min(keys[at], keys[at + GAP]);
                keys[at + GAP] = max(keys[at], keys[at + GAP]);
                keys[at] = low;
            }
        }
        if constexpr (GAP > 1)
            sort<RUN, GAP / 2>();
        else if constexpr (2 * RUN < SLOTS)
            sort<2 * RUN, 2 * RUN>();
    }
};

// For any rank, format and border. A thread takes one value.
template <int RADIUS, bool SQUARE>
__device__ __noinline__ void pick_any(const WpView &src, const WpView &dst, WpEdge edge,
                                      WpRankWindow how, int column, int top)
{
    const int channels = wp_format_channels(src.format);
    const int x = column / channels, channel = column % channels;
    using Sorted = Window<RADIUS, SQUARE>;
    int32_t rows[Sorted::SIDE][Sorted::SIDE] = {};
#pragma unroll 1
    for (int y = top - 2 * RADIUS; y < min(top + ROWS, src.height); y++) {
#pragma unroll
        for (int at = 0; at < Sorted::SIDE * Sorted::SIDE; at++) {
            const int i = at / Sorted::SIDE, k = at % Sorted::SIDE;
            rows[i][k] = i < 2 * RADIUS ? rows[(i + 1) % Sorted::SIDE][k]
                                        : key_at(src, edge, x + k - RADIUS, y + RADIUS, channel);
        }
        if (y < top)
            continue;
        const Sorted window([&](int k, int i) { return rows[i][k]; });
        int visible = 0, picked = 0;
#pragma unroll
        for (int at = 0; at < window.AREA; at++)
            visible += window.keys[at] != WP_KEY_HIDDEN;
        const int rank = wp_rank_among(how, visible);
#pragma unroll
        for (int at = 0; at < window.AREA; at++)
            picked = at == rank ? window.keys[at] : picked;
        wp_key_store(dst.pixels, dst.format.component,
                     static_cast<size_t>(y) * dst.width * channels + column, picked);
    }
}

// The middle rank, away from the borders and from what is hidden. Returns whether that is the case.
template <int RADIUS, bool SQUARE, WpComponent COMPONENT>
__device__ __forceinline__ bool pick_middle(const WpView &src, const WpView &dst, int column,
                                            int top)
{
    using Sorted = Window<RADIUS, SQUARE>;
    const int channels = wp_format_channels(src.format), pitch = src.width * channels;
    if (column < RADIUS * channels || column + RADIUS * channels >= pitch || top < RADIUS ||
        top + ROWS + RADIUS > src.height)
        return false;
    const size_t first = static_cast<size_t>(top - RADIUS) * pitch + (column - RADIUS * channels);
    int32_t rows[ROWS + 2 * RADIUS][Sorted::SIDE], faintest = 1;
#pragma unroll
    for (int i = 0; i < ROWS + 2 * RADIUS; i++)
#pragma unroll
        for (int k = 0; k < Sorted::SIDE; k++)
            rows[i][k] = wp_key_at(src.pixels, COMPONENT, first + (i * pitch + k * channels));

    // A pixel's channels are then neighbouring lanes, of which the last has seen the alphas.
    if (src.format.has_alpha) {
#pragma unroll
        for (int at = 0; at < (ROWS + 2 * RADIUS) * Sorted::SIDE; at++)
            faintest = min(faintest, rows[at / Sorted::SIDE][at % Sorted::SIDE]);
        const int last = (threadIdx.x % 32) | (channels - 1);
        if (__shfl_sync(((1U << channels) - 1) << (last + 1 - channels), faintest, last) <= 0)
            return false;
    }
#pragma unroll
    for (int y = 0; y < ROWS; y++) {
        const Sorted window([&](int k, int i) { return rows[y + i][k]; });
        wp_key_store(dst.pixels, COMPONENT, static_cast<size_t>(top + y) * pitch + column,
                     window.keys[window.AREA / 2]);
    }
    return true;
}

template <int RADIUS, bool SQUARE, WpComponent COMPONENT>
__global__ void __launch_bounds__(THREADS)
    pick_by_network(Tiles tiles, const __grid_constant__ WpView src,
                    const __grid_constant__ WpView dst, WpEdge edge, WpRankWindow how,
                    bool is_middle)
{
    const int column = tiles.column() * THREADS + threadIdx.x, top = tiles.row() * ROWS;
    if (column >= src.width * wp_format_channels(src.format))
        return;
    if constexpr (RADIUS <= UNROLLED_RADIUS)
        if (is_middle && pick_middle<RADIUS, SQUARE, COMPONENT>(src, dst, column, top))
            return;
    pick_any<RADIUS, SQUARE>(src, dst, edge, how, column, top);
}

template <int RADIUS, bool SQUARE>
void launch_network(Gpu &gpu, const WpTask *task)
{
    constexpr int AREA = Window<RADIUS, SQUARE>::AREA;
    const WpView &src = task->in[0];
    const WpRankWindow how = WP_ARGS(WpRankWindow, task);
    auto kernel = pick_by_network<RADIUS, SQUARE, WP_FLOAT>;
    if constexpr (RADIUS <= UNROLLED_RADIUS)
        if (src.format.component != WP_FLOAT)
            kernel = src.format.component == WP_U8 ? pick_by_network<RADIUS, SQUARE, WP_U8>
                                                   : pick_by_network<RADIUS, SQUARE, WP_U16>;
    launch(gpu, kernel,
           {wp_divide_up(src.width * wp_format_channels(src.format), THREADS),
            wp_divide_up(src.height, ROWS), THREADS, THREADS * ROWS * RADIUS * RADIUS / 2},
           src, task->out, task->edge, how, wp_rank_among(how, AREA) == AREA / 2);
}

} // namespace

void median(Gpu &gpu, const WpTask *task)
{
    const WpRankWindow how = WP_ARGS(WpRankWindow, task);
    const bool is_square = how.limit == wp_window_limit(how.radius, true);
    if (how.radius == 1)
        launch_network<1, true>(gpu, task);
    else if (how.radius == 2)
        (is_square ? launch_network<2, true> : launch_network<2, false>)(gpu, task);
    else if (how.radius == 3 && task->in->format.component != WP_U8)
        (is_square ? launch_network<3, true> : launch_network<3, false>)(gpu, task);
    else
        median_by_histograms(gpu, task);
}

} // namespace wp
