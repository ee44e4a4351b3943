#include "core/backend/primitives/region-coverage.h"
#include "cuda/kernels/stages/similarity.cuh"

namespace wp
{
namespace
{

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

// Without softness, each bit becomes a byte. A thread writes 16 of them, across the ends of rows.
constexpr int BYTES = sizeof(uint4);

__global__ void __launch_bounds__(THREADS)
    spread_bits(Tiles tiles, WpMaskShape shape, const uint32_t *region, uint8_t *dst)
{
    const uint32_t at = (tiles.column() * THREADS + threadIdx.x) * BYTES;
    const uint32_t count = static_cast<uint32_t>(shape.width) * shape.height;
    int x = at % shape.width, y = at / shape.width;
    if (at < count && x + BYTES <= shape.width) {
        const int column = x / WP_WORD_BITS;
        const uint32_t bits = __funnelshift_r(wp_mask_word(shape, region, column, y),
                                              wp_mask_word(shape, region, column + 1, y), x);
        const auto bytes = [&](int i) { return ((bits >> i & 15) * 0x204081 & 0x1010101) * 255; };
        *reinterpret_cast<uint4 *>(dst + at) = {bytes(0), bytes(4), bytes(8), bytes(12)};
        return;
    }
    for (uint32_t i = at; i < min(at + BYTES, count); i++) {
        dst[i] = wp_mask_word(shape, region, x / WP_WORD_BITS, y) >> x % WP_WORD_BITS & 1 ? 255 : 0;
        y += ++x == shape.width;
        x %= shape.width;
    }
}

} // namespace

void region_coverage(Gpu &gpu, const WpTask *task)
{
    const WpView *src = task->in, *dst = &task->out;
    const WpSimilarity how = wp_similarity_of(task);
    const uint32_t *region = task->mask_in;
    const bool adds = wp_task_count_inputs(task) > 1;
    const WpMaskShape shape = wp_mask_shape(src->width, src->height);
    const size_t count = static_cast<size_t>(src->width) * src->height;
    if (!(how.softness > 0) && !adds && dst->format.component == WP_U8 && count <= INT32_MAX &&
        reinterpret_cast<uintptr_t>(dst->pixels) % BYTES == 0)
        return launch(gpu, spread_bits,
                      {static_cast<int>((count - 1) / (THREADS * BYTES) + 1), 1, THREADS,
                       THREADS * BYTES / 4},
                      shape, region, static_cast<uint8_t *>(dst->pixels));
    with_ruler(*src, how, [&](auto channels, WpView stored, Launch tiles) {
        if (dst->format.component == WP_U8)
            launch(gpu, cover_pixels<channels.value, uint8_t>, tiles, stored, how, shape, region,
                   adds, static_cast<uint8_t *>(dst->pixels));
        else
            launch(gpu, cover_pixels<channels.value, float>, tiles, stored, how, shape, region,
                   adds, static_cast<float *>(dst->pixels));
    });
}

} // namespace wp
