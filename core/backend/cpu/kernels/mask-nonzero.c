#include "core/backend/primitives/mask-nonzero.h"
#include "core/backend/cpu/simd/levels.h"

enum { TILE_WIDTH = 512, TILE_HEIGHT = 128 };

static void nonzero_tile(const void *data, WpRect tile, float *scratch)
{
    const WpTask *task = data;
    WpMaskShape shape = wp_mask_shape(task->in->width, task->in->height);
    uint32_t *lit = (uint32_t *)scratch;
    for (int y = tile.y; y < tile.y + tile.height; y++) {
        wp_levels_read((WpLevels){*task->in, NULL}, true, tile.x, y, tile.width, lit);
        for (int x = 0; x < tile.width; x += WP_WORD_BITS) {
            int column = (tile.x + x) / WP_WORD_BITS;
            uint32_t word = 0;
            for (int bit = 0; bit < WP_WORD_BITS; bit++)
                word |= lit[x + bit] << bit;
            task->mask_out[wp_mask_index(shape, column, y)] = word & wp_mask_pixels(shape, column);
        }
    }
}

void WP_KERNEL(mask_nonzero)(WpBackend *self, const WpTask *task)
{
    wp_cpu_run_tiles(self, (WpTiling){task->in->width, task->in->height, TILE_WIDTH, TILE_HEIGHT,
                                      TILE_WIDTH, nonzero_tile, task});
}
