// Correlation through cuFFT: gather a group of tiles, transform, multiply, transform back, scatter.
#include <vector>

#include "core/backend/primitives/correlate-fft.h"
#include "cuda/kernels/stages/correlate.cuh"
#include "cuda/kernels/stages/fft-one-pass.cuh"
#include "cuda/pixel/codec.cuh"
#include "cuda/runtime/cufft.cuh"

namespace wp
{
namespace
{

constexpr int THREADS = 128;
constexpr int TILES_A_THREAD = 8; // that share one load of the spectrum

// Enough loads in flight to keep memory busy.
template <class Codec>
constexpr int ROWS_A_THREAD = sizeof(typename Codec::Pixel) == sizeof(float) ? 8 : 4;

struct Group {
    WpFftPlan plan;
    float2 *tiles; // by pair, plane and row
    int first_pair;

    __device__ float2 *at(int pair, int x, int y) const
    {
        return tiles + (static_cast<size_t>(pair) * plan.planes * plan.height + y) * plan.width + x;
    }
};

__global__ void __launch_bounds__(THREADS)
    place_kernel(Tiles tiles, WpTaps2d taps, int width, float scale, float2 *spectrum)
{
    const int x = tiles.column() * THREADS + threadIdx.x, y = tiles.row();
    const bool inside = x < taps.width && y < taps.height;
    if (x < width)
        spectrum[static_cast<size_t>(y) * width + x] = {
            inside ? scale * taps.weights[y * taps.pitch + x] : 0.0f, 0.0f};
}

template <class Codec>
__global__ void __launch_bounds__(THREADS)
    gather(Tiles tiles, Codec srcs, Group group, int2 anchor, WpEdge edge, bool *unbounded)
{
    constexpr int ROWS = ROWS_A_THREAD<Codec>,
                  LANES = sizeof(typename Codec::Pixel) / sizeof(float);
    const WpFftPlan plan = group.plan;
    const int bands = plan.height / ROWS, pair = tiles.row() / bands;
    const int x = tiles.column() * THREADS + threadIdx.x, y = tiles.row() % bands * ROWS;
    srcs.prepare();
    if (x >= plan.width)
        return;

    typename Codec::Raw raw[2][ROWS] = {};
    const int frame = wp_fft_tile(plan, group.first_pair + pair, 0).frame;
    const Codec src = frame_of(srcs, frame);
#pragma unroll
    for (int half = 0; half < 2; half++) {
        const WpFftTile tile = wp_fft_tile(plan, group.first_pair + pair, half);
        if (tile.exists && frame < plan.frames)
            fetch_column(src, wp_edge_index(tile.x + x - anchor.x, src.width, edge),
                         tile.y + y - anchor.y, edge, raw[half]);
    }

    bool met_unbounded = false;
    float2 *out = group.at(pair, x, y);
#pragma unroll
    for (int i = 0; i < ROWS; i++, out += plan.width) {
        auto first = src.decode(raw[0][i]), second = src.decode(raw[1][i]);
#pragma unroll
        for (int plane = 0; plane < LANES; plane++) {
            const float a = lane(first, plane), b = lane(second, plane);
            met_unbounded |= wp_is_unbounded(a) || wp_is_unbounded(b);
            if (plane < plan.planes)
                out[plane * wp_fft_cells(plan)] = {wp_is_unbounded(a) ? 0 : a,
                                                   wp_is_unbounded(b) ? 0 : b};
        }
    }
    if (met_unbounded && unbounded)
        unbounded[frame] = true;
}

// By the spectrum's conjugate, which correlates. A float4 holds two cells.
__global__ void __launch_bounds__(THREADS)
    multiply(Tiles tiles, float4 *waves, int count, const float4 *spectrum, int length)
{
    const int at = tiles.column() * THREADS + threadIdx.x, first = tiles.row() * TILES_A_THREAD;
    if (at >= length)
        return;
    const float4 k = spectrum[at];
    waves += static_cast<size_t>(first) * length + at;
    float4 w[TILES_A_THREAD];
#pragma unroll
    for (int i = 0; i < TILES_A_THREAD; i++)
        if (first + i < count)
            w[i] = waves[static_cast<size_t>(i) * length];
#pragma unroll
    for (int i = 0; i < TILES_A_THREAD; i++)
        if (first + i < count)
            waves[static_cast<size_t>(i) * length] = {
                w[i].x * k.x + w[i].y * k.y, w[i].y * k.x - w[i].x * k.y,
                w[i].z * k.z + w[i].w * k.w, w[i].w * k.z - w[i].z * k.w};
}

template <class Codec>
__global__ void __launch_bounds__(THREADS) scatter(Tiles tiles, Group group, Codec dsts)
{
    constexpr int ROWS = ROWS_A_THREAD<Codec>,
                  LANES = sizeof(typename Codec::Pixel) / sizeof(float);
    const WpFftPlan plan = group.plan;
    const int bands = wp_divide_up(plan.step_y, ROWS), pair = tiles.row() / bands;
    const int x = tiles.column() * THREADS + threadIdx.x, y = tiles.row() % bands * ROWS;

    WpFftTile places[2];
    int counts[2];
#pragma unroll
    for (int half = 0; half < 2; half++) {
        const WpFftTile tile = places[half] = wp_fft_tile(plan, group.first_pair + pair, half);
        const bool lands = tile.exists && x < plan.step_x && tile.x + x < dsts.width;
        counts[half] = lands ? min(plan.step_y, dsts.height - tile.y) - y : 0;
    }

    typename Codec::Pixel pixels[2][ROWS];
    const float2 *in = group.at(pair, x, y);
#pragma unroll
    for (int i = 0; i < ROWS; i++, in += plan.width) {
#pragma unroll
        for (int plane = 0; plane < LANES; plane++) {
            const bool wanted = i < max(counts[0], counts[1]) && plane < plan.planes;
            const float2 cell = wanted ? in[plane * wp_fft_cells(plan)] : float2{};
            lane(pixels[0][i], plane) = cell.x;
            lane(pixels[1][i], plane) = cell.y;
        }
    }

    const Codec dst = frame_of(dsts, places[0].frame);
#pragma unroll
    for (int half = 0; half < 2; half++)
#pragma unroll
        for (int i = 0; i < ROWS; i++)
            if (i < counts[half])
                dst.store(dst.index(places[half].x + x, places[half].y + y + i), pixels[half][i]);
}

void make_spectrum(Gpu &gpu, WpFftPlan plan, WpTaps2d taps, float2 *spectrum)
{
    Scratch weights(send_taps(gpu, taps));
    launch(gpu, place_kernel, {wp_divide_up(plan.width, THREADS), plan.height, THREADS, THREADS},
           taps, plan.width, 1.0f / static_cast<float>(wp_fft_cells(plan)), spectrum);
    transform(gpu, spectrum, plan.width, plan.height, 1, false);
}

void filter_group(Gpu &gpu, Group group, const float2 *spectrum)
{
    const WpFftPlan plan = group.plan;
    if (filter_short_tiles(gpu, plan, group.tiles, spectrum))
        return;
    const int count = plan.group * plan.planes, length = static_cast<int>(wp_fft_cells(plan) / 2);
    transform(gpu, group.tiles, plan.width, plan.height, count, false);
    launch(gpu, multiply,
           {wp_divide_up(length, THREADS), wp_divide_up(count, TILES_A_THREAD), THREADS,
            THREADS * TILES_A_THREAD},
           reinterpret_cast<float4 *>(group.tiles), count,
           reinterpret_cast<const float4 *>(spectrum), length);
    transform(gpu, group.tiles, plan.width, plan.height, count, true);
}

// The last group is filled up with zeros, so that one of cuFFT's plans serves all.
template <class In, class Out>
void correlate_groups(Gpu &gpu, In src, Out dst, WpFftPlan plan, WpTaps2d taps, WpEdge edge,
                      const float2 *spectrum, bool *unbounded)
{
    src.height = dst.height /= plan.frames;
    Scratch tiles(gpu, 2 * plan.width, plan.height * plan.planes * plan.group);

    const WpProgress whole = gpu.progress;
    for (int first = 0; first < wp_fft_pairs(plan) && gpu.ready(); first += plan.group) {
        gpu.progress = wp_progress_turn(whole, first, wp_fft_pairs(plan));
        const Group group = {plan, tiles.as<float2>(), first};
        const int pairs = std::min(plan.group, wp_fft_pairs(plan) - first);
        launch(gpu, gather<In>,
               {wp_divide_up(plan.width, THREADS), plan.height / ROWS_A_THREAD<In> * plan.group,
                THREADS, THREADS * ROWS_A_THREAD<In>},
               src, group, int2{taps.anchor_x, taps.anchor_y}, edge, unbounded);
        filter_group(gpu, group, spectrum);
        launch(gpu, scatter<Out>,
               {wp_divide_up(std::min(plan.step_x, dst.width), THREADS),
                wp_divide_up(plan.step_y, ROWS_A_THREAD<Out>) * pairs, THREADS,
                THREADS * ROWS_A_THREAD<Out>},
               group, dst);
    }
}

void correlate(Gpu &gpu, const WpTask *task, bool *unbounded)
{
    const WpCorrelation how = WP_ARGS(WpCorrelation, task);
    const WpTaps2d taps = wp_taps_2d_of(task);
    Scratch spectrum(wp_spectrum_buffer_of(&gpu, task));
    if (takes_one_pass(how.plan))
        return correlate_in_one_pass(gpu, task, spectrum.as<float2>(), unbounded);
    if (!how.has_spectrum)
        make_spectrum(gpu, how.plan, taps, spectrum.as<float2>());
    reading(gpu, *task->in, [&](auto from) {
        writing(gpu, task->out, [&](auto to) {
            correlate_groups(gpu, from, to, how.plan, taps, task->edge, spectrum.as<float2>(),
                             unbounded);
        });
    });
}

} // namespace

void correlate_fft(Gpu &gpu, const WpTask *task)
{
    const WpFftPlan plan = WP_ARGS(WpCorrelation, task).plan;
    if (task->epilogue.kind && !takes_one_pass(plan))
        return wp_run_epilogue_apart(&gpu, task);
    if (!task->reply || task->in->format.component < WP_HALF) // integers are never unbounded
        return correlate(gpu, task, nullptr);
    Scratch flags(gpu, wp_divide_up(plan.frames, sizeof(float)), 1);
    flags.zero();
    correlate(gpu, task, flags.as<bool>());

    std::vector<char> met_unbounded(wp_view_bytes(&flags.view));
    gpu.download(&gpu, &flags.view, met_unbounded.data());
    for (int i = 0; i < plan.frames; i++)
        if (met_unbounded[i])
            g_byte_array_append(task->reply, reinterpret_cast<const guint8 *>(&i), sizeof i);
}

} // namespace wp
