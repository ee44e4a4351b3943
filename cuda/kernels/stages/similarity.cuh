// Comparing pixels with a fill's seed. A warp takes a column of a mask's words, and each of its
// threads moves the word of one row.
#pragma once

#include "core/backend/primitives/similarity-mask.h"
#include "cuda/pixel/any-format.cuh"

namespace wp
{

constexpr int THREADS = 256, LEVELS = 256;
constexpr int ROWS = WP_WORD_BITS;

inline __device__ WpPixel read_seed(WpView src, const WpSimilarity &match)
{
    src.pixels = const_cast<void *>(match.seed);
    return match.seed ? read_pixel(src, 0) : wp_pixel(0, 0, 0, 1);
}

// Every thread of a block makes a Ruler. CHANNELS is 0 where the format has no tables.
template <int CHANNELS>
struct Ruler {
    const uint8_t *bytes;

    static __device__ float *table(int channel)
    {
        __shared__ float tables[CHANNELS][LEVELS];
        return tables[channel];
    }

    __device__ Ruler(const WpView &src, const WpSimilarity &match)
        : bytes(static_cast<const uint8_t *>(src.pixels))
    {
        static_assert(THREADS == LEVELS);
        const WpPixel seed = read_seed(src, match);
#pragma unroll 1
        for (int c = 0; c < CHANNELS; c++)
            table(c)[threadIdx.x] =
                wp_similarity_table_entry(match, src.format, seed, c, threadIdx.x);
        __syncthreads();
    }

    __device__ float distance(size_t top, int width, int row) const
    {
        const uint8_t *pixel =
            bytes + top * CHANNELS + static_cast<ptrdiff_t>(width) * (row * CHANNELS);
        float largest = table(0)[__ldg(pixel)];
#pragma unroll
        for (int c = 1; c < CHANNELS; c++)
            largest = fmaxf(largest, table(c)[__ldg(pixel + c)]);
        return largest;
    }
};

template <>
struct Ruler<0> {
    const WpView &src;
    const WpSimilarity &match;
    WpPixel seed;

    __device__ Ruler(const WpView &view, const WpSimilarity &how)
        : src(view), match(how),
          seed(wp_similarity_components(read_seed(view, how), view.format, how.criterion))
    {
    }

    __device__ float distance(size_t top, int width, int row) const
    {
        const size_t at = top + static_cast<size_t>(width) * row;
        return wp_similarity_distance(
            match, seed,
            wp_similarity_components(read_pixel(src, at), src.format, match.criterion));
    }
};

struct Column {
    int x, top, rows;
    int own_row; // whose word this thread moves

    __device__ Column(Tiles tiles, const WpView &src)
        : x(tiles.column() * THREADS + threadIdx.x), top(tiles.row() * ROWS),
          rows(min(ROWS, src.height - top)), own_row(threadIdx.x % WP_WORD_BITS)
    {
    }

    __device__ bool has_word(WpMaskShape shape) const
    {
        return own_row < rows && x / WP_WORD_BITS < shape.pitch;
    }

    __device__ size_t word_index(WpMaskShape shape) const
    {
        return wp_mask_index(shape, x / WP_WORD_BITS, top + own_row);
    }
};

// Calls `body` with each row of a thread's column, and the distance there. Threads beyond the image
// repeat its last column, so that warps stay whole.
template <int CHANNELS, class Body>
__device__ __forceinline__ void measure(Column column, const WpView &src, const WpSimilarity &match,
                                        Body body)
{
    const Ruler<CHANNELS> ruler(src, match);
    const size_t top = static_cast<size_t>(column.top) * src.width + min(column.x, src.width - 1);
    if (CHANNELS > 0 && column.rows == ROWS) {
        float distances[ROWS];
#pragma unroll
        for (int row = 0; row < ROWS; row++)
            distances[row] = ruler.distance(top, src.width, row);
#pragma unroll
        for (int row = 0; row < ROWS; row++)
            body(row, distances[row]);
        return;
    }
#pragma unroll 1
    for (int row = 0; row < column.rows; row++)
        body(row, ruler.distance(top, src.width, row));
}

template <int CHANNELS = 4, class Body>
void with_ruler(const WpView &src, const WpSimilarity &match, Body body)
{
    if constexpr (CHANNELS > 0) {
        if (!wp_similarity_has_tables(match, src.format) ||
            wp_format_channels(src.format) != CHANNELS)
            return with_ruler<CHANNELS - 1>(src, match, body);
    }
    body(std::integral_constant<int, CHANNELS>(), wp_view_in(src, src.format.space),
         Launch{wp_divide_up(src.width, THREADS), wp_divide_up(src.height, ROWS), THREADS,
                THREADS * ROWS});
}

} // namespace wp
