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

} // namespace

void region_coverage(Gpu &gpu, const WpTask *task)
{
    const WpView *src = task->in, *dst = &task->out;
    const WpSimilarity how = wp_similarity_of(task);
    const uint32_t *region = task->mask_in;
    const bool adds = wp_task_count_inputs(task) > 1;
    const WpMaskShape shape = wp_mask_shape(src->width, src->height);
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
