#include "core/backend/primitives/mask-nonzero.h"
#include "cuda/pixel/constant-format.cuh"

namespace wp
{
namespace
{

constexpr int THREADS = 256;
constexpr int ROWS_A_THREAD = 8;

__global__ void __launch_bounds__(THREADS)
    nonzero_words(Tiles tiles, WpLevels levels, uint32_t *mask)
{
    const WpMaskShape shape = wp_mask_shape(levels.image.width, levels.image.height);
    const int x = tiles.column() * THREADS + threadIdx.x, top = tiles.row() * ROWS_A_THREAD;
    bool lit[ROWS_A_THREAD];
    levels.curve = nullptr;
    with_format(levels.image.format, [&](WpFormat format) {
#pragma unroll
        for (int i = 0; i < ROWS_A_THREAD; i++) {
            const size_t row = static_cast<size_t>(min(top + i, shape.height - 1)) * shape.width;
            lit[i] =
                wp_level_is_nonzero(wp_level_at(&levels, format, row + min(x, shape.width - 1)));
        }
    });
#pragma unroll
    for (int i = 0; i < ROWS_A_THREAD; i++) {
        const uint32_t word = __ballot_sync(~0U, lit[i] && x < shape.width);
        if (x % WP_WORD_BITS == 0 && x < shape.width && top + i < shape.height)
            mask[wp_mask_index(shape, x / WP_WORD_BITS, top + i)] = word;
    }
}

} // namespace

void mask_nonzero(Gpu &gpu, const WpTask *task)
{
    const WpView *src = task->in;
    launch(gpu, nonzero_words,
           {wp_divide_up(src->width, THREADS), wp_divide_up(src->height, ROWS_A_THREAD), THREADS,
            THREADS * ROWS_A_THREAD},
           WpLevels{*src, nullptr}, task->mask_out);
}

} // namespace wp
