#include "core/backend/primitives/measure-blocks.h"
#include "core/backend/cpu/simd/isa.h"

enum { BLOCKS_A_TILE = 256 };

static void measure_some(const void *data, WpRect some, float *scratch)
{
    const WpBlockSurvey *survey = data;
    const WpView *image = &survey->image;
    WpPixel *pixels = (WpPixel *)scratch;
    for (int index = some.x; index < some.x + some.width; index++) {
        WpPoint corner = wp_block_corner(image, index);
        for (int y = 0; y < WP_BLOCK_SIDE; y++)
            wp_pixels_load_extended(image, WP_EDGE_MIRROR, corner.x, corner.y + y, WP_BLOCK_SIDE,
                                    pixels + y * WP_BLOCK_SIDE);
        survey->blocks[index] = wp_measure_block(pixels, image->format.colors);
    }
}

void WP_KERNEL(measure_blocks)(WpBackend *self, const WpTask *task)
{
    wp_cpu_run_tiles(self, (WpTiling){WP_BLOCKS, 1, BLOCKS_A_TILE, 1, (size_t)4 * WP_BLOCK_PIXELS,
                                      measure_some, task->args.data});
}
