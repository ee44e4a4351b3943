#include "core/backend/primitives/similarity-mask.h"
#include "cuda/kernels/stages/similarity.cuh"

namespace wp
{
namespace
{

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

} // namespace

void similarity_mask(Gpu &gpu, const WpTask *task)
{
    const WpView *src = task->in;
    const WpSimilarity how = wp_similarity_of(task);
    with_ruler(*src, how, [&](auto channels, WpView stored, Launch tiles) {
        launch(gpu, match_pixels<channels.value>, tiles, stored, how,
               wp_mask_shape(src->width, src->height), task->mask_out);
    });
}

} // namespace wp
