// Separable kernels on 8-bit colour, in one pass, as products with band matrices. The curve and the
// packing leave the float units no time to spare, so the sums go to the matrix units. Bytes hold
// no NaN, which the zeros beside a band would spread.
//
// A block walks down a strip, SIDE rows at a time, and each warp has 16 of its columns. The product
// across comes out in the very registers that the product down takes in.
#include <cmath>
#include <cuda_fp16.h>

#include "correlate.cuh"
#include "cuda/pixel/sinks.cuh"
#include "cuda/runtime/bands.cuh"

namespace wp
{
namespace
{

constexpr int SIDE = 8, WARP = 32, WARPS = 8, THREADS = WARP * WARPS, STRIP = WARPS * 2 * SIDE;
constexpr int MIN_TAPS = 11, MAX_BLOCKS = 7, MAX_TAPS = (MAX_BLOCKS - 1) * SIDE + 1;
constexpr int MIN_BAND = 64;

// Each axis's magnitudes sum to 1, which keeps the sums within a half's range. `gain` undoes that.
struct Weights {
    float x[MAX_TAPS], y[MAX_TAPS];
    float gain;
    int anchor_x, anchor_y;

    static __device__ float at(const float *taps, int index)
    {
        return index >= 0 && index < MAX_TAPS ? taps[index] : 0.0f;
    }
};

// Two floats, each as the sum of two halves, which is within 2e-7 of it from -1 to 1.
struct Pair {
    unsigned high, low;
};

__device__ __forceinline__ Pair split(float first, float second)
{
    __half2 high = __floats2half2_rn(first, second);
    __half2 low = __floats2half2_rn(first - __low2float(high), second - __high2float(high));
    return {reinterpret_cast<unsigned &>(high), reinterpret_cast<unsigned &>(low)};
}

// A thread's share of a 16×8 matrix: two neighbours in a row, and those eight rows below.
__device__ __forceinline__ float4 multiply_add(unsigned upper, unsigned lower, unsigned right,
                                               float4 sums)
{
    float4 result;
    asm("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5}, {%6}, "
        "{%7,%8,%9,%10};"
        : "=f"(result.x), "=f"(result.y), "=f"(result.z), "=f"(result.w)
        : "r"(upper), "r"(lower), "r"(right), "f"(sums.x), "f"(sums.y), "f"(sums.z), "f"(sums.w));
    return result;
}

__device__ __forceinline__ float4 multiply_add(Pair upper, Pair lower, Pair right, float4 sums)
{
    sums = multiply_add(upper.low, lower.low, right.high, sums);
    sums = multiply_add(upper.high, lower.high, right.low, sums);
    return multiply_add(upper.high, lower.high, right.high, sums);
}

// The decoded rows of a strip: for each block of columns, what each thread of a warp multiplies.
template <int BLOCKS>
struct Rows {
    static constexpr int COUNT = 2 * WARPS + BLOCKS - 1, A_WARP = (COUNT + WARPS - 1) / WARPS;
    uint4 red_green[COUNT][WARP], blue_alpha[COUNT][WARP];
};

// A thread's part in filling the rows: two neighbours from each of its warp's blocks.
template <class Codec, int BLOCKS>
struct Loader {
    static constexpr int A_WARP = Rows<BLOCKS>::A_WARP;
    int columns[A_WARP][2];
    typename Codec::Raw raw[A_WARP][2];

    static __device__ int block(int index)
    {
        return index * WARPS + threadIdx.x / WARP;
    }

    __device__ Loader(int left, int width, WpEdge edge)
    {
#pragma unroll
        for (int i = 0; i < 2 * A_WARP; i++)
            columns[i / 2][i % 2] =
                block(i / 2) < Rows<BLOCKS>::COUNT
                    ? wp_edge_index(left + block(i / 2) * SIDE + threadIdx.x % 4 * 2 + i % 2, width,
                                    edge)
                    : WP_OUTSIDE;
    }

    __device__ void fetch(const Codec &src, int top, WpEdge edge)
    {
        const int row = wp_edge_index(top + threadIdx.x % WARP / 4, src.height, edge);
#pragma unroll
        for (int i = 0; i < 2 * A_WARP; i++)
            raw[i / 2][i % 2] = fetch_or_zero(src, columns[i / 2][i % 2], row);
    }

    __device__ void decode(const Codec &src, Rows<BLOCKS> &rows) const
    {
#pragma unroll
        for (int i = 0; i < A_WARP; i++) {
            if (block(i) >= Rows<BLOCKS>::COUNT)
                return;
            WpPixel p = src.decode(raw[i][0]), q = src.decode(raw[i][1]);
            Pair r = split(p.r, q.r), g = split(p.g, q.g), b = split(p.b, q.b), a = split(p.a, q.a);
            rows.red_green[block(i)][threadIdx.x % WARP] = {r.high, r.low, g.high, g.low};
            rows.blue_alpha[block(i)][threadIdx.x % WARP] = {b.high, b.low, a.high, a.low};
        }
    }
};

// A thread's share of the blocks of the two band matrices. `across[0]` and its last are zeros.
template <int BLOCKS>
struct Bands {
    Pair across[BLOCKS + 2], down[BLOCKS];

    __device__ explicit Bands(const Weights &weights)
    {
        const int first = static_cast<int>(threadIdx.x % 4 * 2 - threadIdx.x % WARP / 4);
        across[0] = across[BLOCKS + 1] = {};
#pragma unroll
        for (int k = 0; k < BLOCKS; k++) {
            const int tap = k * SIDE + first;
            across[k + 1] = split(Weights::at(weights.x, tap), Weights::at(weights.x, tap + 1));
            down[k] = split(Weights::at(weights.y, tap), Weights::at(weights.y, tap + 1));
        }
    }
};

template <int CHANNELS, int BLOCKS>
__device__ __forceinline__ void sum_across(const Bands<BLOCKS> &bands, const Rows<BLOCKS> &rows,
                                           float4 (&sums)[4])
{
#pragma unroll
    for (int k = 0; k <= BLOCKS; k++) {
        const int block = threadIdx.x / WARP * 2 + k;
        const uint4 rg = rows.red_green[block][threadIdx.x % WARP],
                    ba = rows.blue_alpha[block][threadIdx.x % WARP];
        const Pair values[] = {{rg.x, rg.y}, {rg.z, rg.w}, {ba.x, ba.y}, {ba.z, ba.w}};
#pragma unroll
        for (int c = 0; c < CHANNELS; c++)
            sums[c] = multiply_add(bands.across[k + 1], bands.across[k], values[c], sums[c]);
    }
}

// Adds rows to every unfinished block of sums, and returns the block that they complete.
template <int BLOCKS>
__device__ __forceinline__ float4 push_down(const Bands<BLOCKS> &bands,
                                            float4 (&pending)[BLOCKS - 1], float4 rows)
{
    const Pair upper = split(rows.x, rows.y), lower = split(rows.z, rows.w);
    const float4 complete = multiply_add(upper, lower, bands.down[BLOCKS - 1], pending[0]);
#pragma unroll
    for (int k = 1; k < BLOCKS; k++)
        pending[k - 1] = multiply_add(upper, lower, bands.down[BLOCKS - 1 - k],
                                      k < BLOCKS - 1 ? pending[k] : float4{});
    return complete;
}

template <class Sink>
__device__ __forceinline__ void store_block(const Sink &dst, int x, int y, float gain,
                                            const float4 (&sums)[4],
                                            const typename Sink::Held (&held)[2][2])
{
    const WpPixel pixels[] = {{sums[0].x, sums[1].x, sums[2].x, sums[3].x},
                              {sums[0].y, sums[1].y, sums[2].y, sums[3].y},
                              {sums[0].z, sums[1].z, sums[2].z, sums[3].z},
                              {sums[0].w, sums[1].w, sums[2].w, sums[3].w}};
#pragma unroll
    for (int i = 0; i < 4; i++)
        if (x + i / 2 * SIDE < dst.width && y + i % 2 < dst.height)
            dst.store(dst.index(x, y + i % 2) + i / 2 * SIDE, gain * pixels[i], held[i / 2][i % 2]);
}

template <class Codec, class Sink, int BLOCKS>
__global__ void __launch_bounds__(THREADS, BLOCKS <= 4 ? 2 : 1)
    correlate_blocks(Tiles tiles, Codec src, Sink dst, const __grid_constant__ Weights weights,
                     WpEdge edge, int band)
{
    __shared__ Rows<BLOCKS> buffers[2]; // one fills while slower warps still read the other
    const int left = tiles.column() * STRIP, top = tiles.row() * band,
              bottom = min(top + band, src.height);
    const int x = left + threadIdx.x / WARP * 2 * SIDE + threadIdx.x % WARP / 4;
    const Bands<BLOCKS> bands(weights);
    Loader<Codec, BLOCKS> loader(left - weights.anchor_x, src.width, edge);
    loader.fetch(src, top - weights.anchor_y, edge);
    src.prepare();

    constexpr int LAG = (BLOCKS - 1) * SIDE;
    float4 pending[4][BLOCKS - 1] = {};
    for (int y = top - LAG; y < bottom; y += SIDE) {
        Rows<BLOCKS> &rows = buffers[y / SIDE & 1];
        loader.decode(src, rows);
        loader.fetch(src, y + LAG + SIDE - weights.anchor_y, edge);
        __syncthreads();

        const int row = y + threadIdx.x % 4 * 2;
        typename Sink::Held held[2][2] = {};
        if (y >= top) {
            dst.hold(x, row, held[0]);
            dst.hold(x + SIDE, row, held[1]);
        }
        float4 sums[4] = {};
        sum_across<Codec::BYTES>(bands, rows, sums);
#pragma unroll
        for (int c = 0; c < Codec::BYTES; c++)
            sums[c] = push_down(bands, pending[c], sums[c]);
        if (y >= top)
            store_block(dst, x, row, weights.gain, sums, held);
    }
}

// Returns the factor that it has divided by.
float normalize(const WpTaps &taps, float *scaled)
{
    double sum = 0;
    for (int i = 0; i < taps.count; i++)
        sum += std::fabs(taps.weights[i]);
    for (int i = 0; i < taps.count && sum > 0; i++)
        scaled[i] = static_cast<float>(taps.weights[i] / sum);
    return static_cast<float>(sum);
}

template <int BLOCKS = 3, class Codec, class Sink>
void launch_blocks(Gpu &gpu, Codec src, Sink dst, const WpTask *task)
{
    const WpTaps x = wp_taps_of(task, WP_AXIS_X), y = wp_taps_of(task, WP_AXIS_Y);
    if constexpr (BLOCKS < MAX_BLOCKS) {
        if (std::max(x.count, y.count) > (BLOCKS - 1) * SIDE + 1)
            return launch_blocks<BLOCKS + 1>(gpu, src, dst, task);
    }
    Weights weights = {};
    weights.gain = normalize(x, weights.x) * normalize(y, weights.y);
    weights.anchor_x = x.anchor;
    weights.anchor_y = y.anchor;

    auto kernel = correlate_blocks<Codec, Sink, BLOCKS>;
    int strips = wp_divide_up(src.width, STRIP);
    int band = choose_band(gpu, kernel, {strips, src.height, THREADS, SIDE, MIN_BAND});
    launch(gpu, kernel, {strips, wp_divide_up(src.height, band), THREADS, STRIP * band}, src, dst,
           weights, task->edge, band);
}

template <class Codec>
void launch_codec(Gpu &gpu, const WpTask *task)
{
    const Codec from(task->in[0]), to(task->out);
    if (task->epilogue.kind == WP_EPILOGUE_SHARPEN)
        launch_blocks(gpu, from, Sharpening<Codec>(Codec(task->in[1]), to, task), task);
    else
        launch_blocks(gpu, from, Storing<Codec>(to), task);
}

} // namespace

bool correlate_bytes(Gpu &gpu, const WpTask *task)
{
    const CodecKind kind = codec_kind(task->in[0]);
    const int taps = std::max(task->window.width, task->window.height);
    if (!gpu.has_tensor_cores || (kind != CodecKind::RGB_BYTES && kind != CodecKind::RGBA_BYTES) ||
        kind != codec_kind(task->out) || taps < MIN_TAPS || taps > MAX_TAPS)
        return false;
    (kind == CodecKind::RGB_BYTES ? launch_codec<RgbBytes<3>> : launch_codec<RgbBytes<4>>)(gpu,
                                                                                           task);
    return true;
}

} // namespace wp
