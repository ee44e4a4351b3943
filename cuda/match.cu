// Comparing pixels with a fill's seed. A warp takes one word of a mask at a time.
#include "any-format.cuh"

namespace wp
{
namespace
{

constexpr int THREADS = 256, LEVELS = 256;
constexpr int ROWS = 32; // enough that a block's tables are a small part of its work

__device__ WpPixel read_seed(WpView src, const WpMatch &match)
{
    src.pixels = const_cast<void *>(match.seed);
    return match.seed ? read_pixel(src, 0) : wp_pixel(0, 0, 0, 1);
}

// Every thread of a block makes a Ruler. CHANNELS is 0 where the format has no tables.
template <int CHANNELS>
struct Ruler {
    static constexpr int BATCH = 8;
    const uint8_t *bytes;

    static __device__ float *table(int channel)
    {
        __shared__ float tables[CHANNELS][LEVELS];
        return tables[channel];
    }

    __device__ Ruler(const WpView &src, const WpMatch &match)
        : bytes(static_cast<const uint8_t *>(src.pixels))
    {
        static_assert(THREADS == LEVELS);
        const WpPixel seed = read_seed(src, match);
#pragma unroll 1
        for (int c = 0; c < CHANNELS; c++)
            table(c)[threadIdx.x] = wp_match_table_entry(match, src.format, seed, c, threadIdx.x);
        __syncthreads();
    }

    __device__ float distance(size_t at) const
    {
        float largest = 0;
#pragma unroll
        for (int c = 0; c < CHANNELS; c++)
            largest = fmaxf(largest, table(c)[__ldg(bytes + at * CHANNELS + c)]);
        return largest;
    }
};

template <>
struct Ruler<0> {
    static constexpr int BATCH = 1;
    const WpView &src;
    const WpMatch &match;
    WpPixel seed;

    __device__ Ruler(const WpView &view, const WpMatch &how)
        : src(view), match(how),
          seed(wp_match_components(read_seed(view, how), view.format, how.criterion))
    {
    }

    __device__ float distance(size_t at) const
    {
        return wp_match_distance(
            match, seed, wp_match_components(read_pixel(src, at), src.format, match.criterion));
    }
};

// Calls `body` with each row of a thread's column, and the distance there. Threads beyond the image
// repeat its last column, so that warps stay whole.
template <int CHANNELS, class Body>
__device__ __forceinline__ void measure_column(Tiles tiles, const WpView &src, const WpMatch &match,
                                               Body body)
{
    constexpr int BATCH = Ruler<CHANNELS>::BATCH;
    const Ruler<CHANNELS> ruler(src, match);
    const int x = tiles.column() * THREADS + threadIdx.x, top = tiles.row() * ROWS;
    const int bottom = min(top + ROWS, src.height);
#pragma unroll 1
    for (int y = top; y < bottom; y += BATCH) {
        float distances[BATCH];
#pragma unroll
        for (int i = 0; i < BATCH; i++)
            distances[i] = ruler.distance(static_cast<size_t>(min(y + i, bottom - 1)) * src.width +
                                          min(x, src.width - 1));
#pragma unroll
        for (int i = 0; i < BATCH; i++)
            if (y + i < bottom)
                body(x, y + i, distances[i]);
    }
}

template <int CHANNELS>
__global__ void __launch_bounds__(THREADS)
    match_pixels(Tiles tiles, WpView src, WpMatch match, WpMaskShape shape, uint32_t *matches)
{
    measure_column<CHANNELS>(tiles, src, match, [&](int x, int y, float distance) {
        const uint32_t word = __ballot_sync(~0U, x < src.width && wp_match_holds(match, distance));
        if (x % WP_WORD_BITS == 0 && x < src.width)
            matches[wp_mask_index(shape, x / WP_WORD_BITS, y)] = word;
    });
}

template <int CHANNELS, class Level>
__global__ void __launch_bounds__(THREADS)
    cover_pixels(Tiles tiles, WpView src, WpMatch match, WpMaskShape shape,
                 const uint32_t *__restrict__ region, bool adds, Level *__restrict__ dst)
{
    measure_column<CHANNELS>(tiles, src, match, [&](int x, int y, float distance) {
        if (x >= src.width)
            return;
        const bool inside =
            region[wp_mask_index(shape, x / WP_WORD_BITS, y)] >> x % WP_WORD_BITS & 1;
        const float share = inside ? wp_match_coverage(match, distance) : 0;
        const Level level = sizeof(Level) == 1 ? wp_quantize(share, UINT8_MAX) : share;
        Level &out = dst[static_cast<size_t>(y) * src.width + x];
        if (!adds || level > out)
            out = level;
    });
}

template <int CHANNELS = 4, class Body>
void with_ruler(const WpView &src, const WpMatch &match, Body body)
{
    if constexpr (CHANNELS > 0) {
        if (!wp_match_has_tables(match, src.format) || wp_format_channels(src.format) != CHANNELS)
            return with_ruler<CHANNELS - 1>(src, match, body);
    }
    body(std::integral_constant<int, CHANNELS>(), wp_view_in(src, src.format.space),
         Launch{divide_up(src.width, THREADS), divide_up(src.height, ROWS), THREADS,
                THREADS * ROWS});
}

} // namespace

void match(WpBackend *self, const WpView *src, WpMatch how, uint32_t *matches)
{
    with_ruler(*src, how, [&](auto channels, WpView stored, Launch tiles) {
        launch(gpu_of(self), match_pixels<channels.value>, tiles, stored, how,
               wp_mask_shape(src->width, src->height), matches);
    });
}

void cover(WpBackend *self, const WpView *src, WpMatch how, const uint32_t *region, bool adds,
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
