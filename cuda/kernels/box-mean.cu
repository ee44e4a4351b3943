// Window means at any radius, from additions alone.
//
// A thread makes CHUNK neighbouring windows of a column. Each is the end of the chunk where they
// start, a middle that they share, and the start of the chunk where they end. The middle comes from
// sums of chunks and sums of those. The result is written transposed, so that the same kernel then
// does the other axis.
#include "core/backend/primitives/box-mean.h"
#include "cuda/pixel/codec.cuh"

namespace wp
{
namespace
{

constexpr int CHUNK = 16;
constexpr int AT_ONCE = 8; // loads in flight while the middle is summed
constexpr int COLUMNS = 32, CHUNKS_A_TILE = 4;
constexpr int THREADS = COLUMNS * CHUNKS_A_TILE, ROWS = CHUNK * CHUNKS_A_TILE;
constexpr int RESIDENT_BLOCKS = 5; // leaves a thread the registers for a whole chunk

template <class In>
__global__ void __launch_bounds__(THREADS) sum_chunks(Tiles tiles, In src, LanesOf<In> sums)
{
    src.prepare();
    const int x = tiles.column() * THREADS + threadIdx.x;
    if (x >= src.width)
        return;
    typename In::Raw raw[CHUNK];
    fetch_column(src, x, tiles.row() * CHUNK, WP_EDGE_ZERO, raw);
    typename In::Pixel sum = {};
#pragma unroll
    for (int i = 0; i < CHUNK; i++)
        sum += src.decode(raw[i]);
    sums.store(sums.index(x, tiles.row()), sum);
}

template <class Codec>
__device__ __forceinline__ typename Codec::Pixel sum_rows(const Codec &src, int x, int from, int to)
{
    typename Codec::Pixel sum = {};
    size_t at = src.index(x, from);
    for (int y = from; y < to; y += AT_ONCE) {
        typename Codec::Raw raw[AT_ONCE];
#pragma unroll
        for (int i = 0; i < AT_ONCE; i++, at += src.width)
            raw[i] = y + i < to ? src.fetch(at) : typename Codec::Raw{};
#pragma unroll
        for (int i = 0; i < AT_ONCE; i++)
            sum += src.decode(raw[i]);
    }
    return sum;
}

// Sums the rows that fill no whole chunk, and leaves the rest as a range of chunks.
template <class Codec>
__device__ __forceinline__ typename Codec::Pixel sum_ends(const Codec &src, int x, int &from,
                                                          int &to)
{
    int first = wp_divide_up(from, CHUNK);
    int last = max(first, to == src.height ? wp_divide_up(to, CHUNK) : to / CHUNK);
    auto sum = sum_rows(src, x, from, min(to, first * CHUNK)) + sum_rows(src, x, last * CHUNK, to);
    from = first;
    to = last;
    return sum;
}

template <class In>
struct Pyramid {
    using Pixel = typename In::Pixel;
    In pixels;
    LanesOf<In> chunks, groups;

    __device__ Pixel sum_inside(int x, int from, int to) const
    {
        Pixel sum = sum_ends(pixels, x, from, to);
        sum += sum_ends(chunks, x, from, to);
        return sum + sum_rows(groups, x, from, to);
    }

    __device__ Pixel sum(int x, int from, int to, WpEdge edge) const
    {
        const int length = pixels.height;
        Pixel total = {};
        while (from < to) {
            // The next stretch of the extended column is `repeats` times some of its real rows.
            int first = wp_edge_index(from, length, edge), count = 1, repeats = 1;
            if (edge == WP_EDGE_WRAP || edge == WP_EDGE_MIRROR || (from >= 0 && from < length)) {
                int phase = wp_modulo(from, length);
                count = min(to - from, length - phase);
                if (count == length && (edge == WP_EDGE_WRAP || edge == WP_EDGE_MIRROR))
                    repeats = (to - from) / length;
                if (edge == WP_EDGE_MIRROR && wp_modulo(from, 2 * length) >= length)
                    first -= count - 1;
            } else {
                repeats = (from < 0 ? min(to, 0) : to) - from;
            }
            if (first != WP_OUTSIDE)
                total += static_cast<float>(repeats) * sum_inside(x, first, first + count);
            from += count * repeats;
        }
        return total;
    }
};

// Sums the CHUNK windows that start at rows `start` and on, except for the part that they share,
// which it returns.
template <class In, class Pixel>
__device__ __forceinline__ Pixel sum_windows(const Pyramid<In> &column, int x, int start,
                                             int window, WpEdge edge, Pixel *sums)
{
    const In &src = column.pixels;
    if (window < CHUNK) {
        for (int i = 0; i < CHUNK; i++) {
            Pixel sum = {};
            for (int y = start + i; y < start + i + window; y++)
                sum += src.decode(fetch_or_zero(src, x, wp_edge_index(y, src.height, edge)));
            sums[i] = sum;
        }
        return {};
    }

    // This tail is another block's head; read before the middle, they meet in the cache.
    typename In::Raw head[CHUNK], tail[CHUNK - 1];
    fetch_column(src, x, start, edge, head);
    Pixel sum = {};
#pragma unroll
    for (int i = CHUNK - 1; i >= 0; i--) {
        sum += src.decode(head[i]);
        sums[i] = sum;
    }
    fetch_column(src, x, start + window, edge, tail);
    sum = {};
#pragma unroll
    for (int i = 1; i < CHUNK; i++) {
        sum += src.decode(tail[i - 1]);
        sums[i] += sum;
    }
    return column.sum(x, start + CHUNK, start + window, edge);
}

// Chunks start at multiples of CHUNK, so the first output row of the first tile may be negative.
__host__ __device__ int first_output(int radius)
{
    return radius - wp_divide_up(radius, CHUNK) * CHUNK;
}

// With `next_chunks`, it also sums the result's chunks, which saves the next pass a read.
template <class In, class Out>
__global__ void __launch_bounds__(THREADS, RESIDENT_BLOCKS)
    box_down(Tiles tiles, Pyramid<In> column, Out dst, LanesOf<In> next_chunks, int radius,
             WpEdge edge)
{
    using Pixel = typename In::Pixel;
    __shared__ Pixel tile[COLUMNS][ROWS + 1]; // the odd pitch spreads a row over the banks
    __shared__ Pixel middles[CHUNKS_A_TILE][COLUMNS];

    // Tiles are numbered down the columns, so that the ends of a window meet in the cache.
    const int left = tiles.row() * COLUMNS, top = tiles.column() * ROWS + first_output(radius);
    const int width = column.pixels.width, height = column.pixels.height;
    const int lane = threadIdx.x % COLUMNS, offset = threadIdx.x / COLUMNS * CHUNK;
    column.pixels.prepare();
    if (left + lane < width && top + offset < height)
        middles[offset / CHUNK][lane] = sum_windows(column, left + lane, top + offset - radius,
                                                    2 * radius + 1, edge, &tile[lane][offset]);
    __syncthreads();

    static_assert(THREADS / ROWS * CHUNK == COLUMNS, "a thread writes one chunk of one row");
    const int row = threadIdx.x % ROWS, first = threadIdx.x / ROWS * CHUNK;
    const int y = top + row, count = min(CHUNK, width - left - first);
    if (y < 0 || y >= height || count <= 0)
        return;
    const float scale = 1.0f / static_cast<float>(2 * radius + 1);
    Pixel sum = {};
    size_t at = dst.index(y, left + first);
#pragma unroll 8
    for (int i = 0; i < count; i++, at += dst.width) {
        Pixel mean = scale * (tile[first + i][row] + middles[row / CHUNK][first + i]);
        dst.store(at, mean);
        sum += mean;
    }
    if (next_chunks.pixels)
        next_chunks.store(next_chunks.index(y, (left + first) / CHUNK), sum);
}

WpView chunks_of(const WpView &view)
{
    return lanes_of_size(view, view.width, wp_divide_up(view.height, CHUNK));
}

template <class In>
void launch_sums(Gpu &gpu, In src, const WpView &sums)
{
    launch(gpu, sum_chunks<In>,
           {wp_divide_up(sums.width, THREADS), sums.height, THREADS, THREADS * CHUNK}, src,
           LanesOf<In>(sums));
}

template <class In, class Out>
void launch_box(Gpu &gpu, In src, const WpView &chunks, Out dst, const WpView &next_chunks,
                int radius, WpEdge edge)
{
    using Lanes = LanesOf<In>;
    Scratch groups(gpu, chunks_of(chunks));
    launch_sums(gpu, Lanes(chunks), groups.view);
    launch(gpu, box_down<In, Out>,
           {wp_divide_up(src.height - first_output(radius), ROWS), wp_divide_up(src.width, COLUMNS),
            THREADS, ROWS * COLUMNS},
           Pyramid<In>{src, Lanes(chunks), Lanes(groups.view)}, dst, Lanes(next_chunks), radius,
           edge);
}

} // namespace

void box_mean(Gpu &gpu, const WpTask *task)
{
    const WpView *src = task->in, *dst = &task->out;
    const WpEdge edge = task->edge;
    const int radius_x = -task->window.x, radius_y = -task->window.y;
    Scratch turned(gpu, lanes_of_size(*src, src->height, src->width));
    Scratch turned_chunks(gpu, chunks_of(turned.view));
    reading(gpu, *src, [&](auto from) {
        Scratch chunks(gpu, chunks_of(*src));
        launch_sums(gpu, from, chunks.view);
        launch_box(gpu, from, chunks.view, LanesOf<decltype(from)>(turned.view), turned_chunks.view,
                   radius_y, edge);
    });
    writing(gpu, *dst, [&](auto to) {
        launch_box(gpu, LanesOf<decltype(to)>(turned.view), turned_chunks.view, to, WpView{},
                   radius_x, edge);
    });
}

} // namespace wp
