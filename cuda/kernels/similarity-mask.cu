// Comparing pixels with a fill's seed. A warp takes a column of a mask's words, and each of its
// threads moves the word of one row.
#include "cuda/pixel/any-format.cuh"

namespace wp
{
namespace
{

constexpr int THREADS = 256, LEVELS = 256;
constexpr int ROWS = WP_WORD_BITS;

__device__ WpPixel read_seed(WpView src, const WpSimilarity &match)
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

template <int CHANNELS>
__global__ void __launch_bounds__(THREADS)
    match_pixels(Tiles tiles, WpView src, WpSimilarity match, WpMaskShape shape, uint32_t *matches)
{
    const Column column(tiles, src);
    uint32_t own_word = 0;
    measure<CHANNELS>(column, src, match, [&](int row, float distance) {
        const uint32_t word = __ballot_sync(~0U, wp_similarity_holds(match, distance));
        own_word = row == column.own_row ? word : own_word;
    });
    if (column.has_word(shape))
        matches[column.word_index(shape)] =
            own_word & wp_mask_pixels(shape, column.x / WP_WORD_BITS);
}

template <int CHANNELS, class Level>
__global__ void __launch_bounds__(THREADS)
    cover_pixels(Tiles tiles, WpView src, WpSimilarity match, WpMaskShape shape,
                 const uint32_t *region, bool adds, Level *dst)
{
    const Column column(tiles, src);
    const uint32_t own_word = column.has_word(shape) ? region[column.word_index(shape)] : 0;
    const uint32_t own_bit = 1U << column.x % WP_WORD_BITS;
    dst += static_cast<size_t>(column.top) * src.width + column.x;
    measure<CHANNELS>(column, src, match, [&](int row, float distance) {
        const bool inside = __shfl_sync(~0U, own_word, row) & own_bit;
        const float share = inside ? wp_similarity_coverage(match, distance) : 0;
        const Level level = sizeof(Level) == 1 ? share * UINT8_MAX + 0.5f : share;
        Level *out = dst + static_cast<ptrdiff_t>(src.width) * row;
        if (column.x < src.width && (!adds || level > *out))
            *out = level;
    });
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

} // namespace

void match(WpBackend *self, const WpView *src, WpSimilarity how, uint32_t *matches)
{
    with_ruler(*src, how, [&](auto channels, WpView stored, Launch tiles) {
        launch(gpu_of(self), match_pixels<channels.value>, tiles, stored, how,
               wp_mask_shape(src->width, src->height), matches);
    });
}

void cover(WpBackend *self, const WpView *src, WpSimilarity how, const uint32_t *region, bool adds,
           const WpView *dst)
{
    const WpMaskShape shape = wp_mask_shape(src->width, src->height);
    with_ruler(*src, how, [&](auto channels, WpView stored, Launch tiles) {
        if (dst->format.component == WP_U8)
            launch(gpu_of(self), cover_pixels<channels.value, uint8_t>, tiles, stored, how, shape,
                   region, adds, static_cast<uint8_t *>(dst->pixels));
        else
            launch(gpu_of(self), cover_pixels<channels.value, float>, tiles, stored, how, shape,
                   region, adds, static_cast<float *>(dst->pixels));
    });
}

} // namespace wp
