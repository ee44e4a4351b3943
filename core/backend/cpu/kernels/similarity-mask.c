#include "core/backend/primitives/similarity-mask.h"
#include "core/backend/cpu/simd/similarity.h"

static void match_tile(const void *data, WpRect tile, float *scratch)
{
    const Pass *pass = data;
    Rows *rows = (Rows *)scratch;
    for (int y = tile.y; y < tile.y + tile.height; y++) {
        uint32_t *words =
            pass->task->mask_out + wp_mask_index(pass->shape, tile.x / WP_WORD_BITS, y);
        int done = wp_ranges_compare(&pass->matching, wp_view_at(&pass->src, tile.x, y), tile.width,
                                     words);
        measure_row(pass, tile.x + done, y, tile.width - done, rows);
        for (int i = done; i < tile.width; i += WP_WORD_BITS) {
            uint32_t word = 0;
            for (int bit = 0; bit < WP_WORD_BITS; bit++)
                word |= (uint32_t)wp_similarity_holds(pass->match, rows->distances[i - done + bit])
                        << bit;
            words[i / WP_WORD_BITS] =
                word & wp_mask_pixels(pass->shape, (tile.x + i) / WP_WORD_BITS);
        }
    }
}

void WP_KERNEL(similarity_mask)(WpBackend *self, const WpTask *task)
{
    Pass pass = {0};
    prepare(&pass, task);
    wp_cpu_run_tiles(self, (WpTiling){task->in->width, task->in->height, TILE_WIDTH, TILE_HEIGHT,
                                      sizeof(Rows) / sizeof(float), match_tile, &pass});
}
