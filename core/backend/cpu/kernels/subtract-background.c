#include "core/backend/primitives/subtract-background.h"
#include "core/backend/cpu/simd/isa.h"

enum { TILE_WIDTH = 1024, TILE_HEIGHT = 32 };

static void subtract_tile(const void *data, WpRect tile, G_GNUC_UNUSED float *scratch)
{
    const WpSkySubtraction how = *(const WpSkySubtraction *)data;
    for (int y = tile.y; y < tile.y + tile.height; y++)
        for (int x = tile.x; x < tile.x + tile.width; x++)
            how.subtracted[wp_sky_index(how.sky, x, y)] =
                wp_sky_subtract(how.sky, how.values, how.support, x, y);
}

void WP_KERNEL(subtract_background)(WpBackend *self, const WpTask *task)
{
    WpSky sky = WP_ARGS(WpSkySubtraction, task).sky;
    wp_cpu_run_tiles(self, (WpTiling){sky.width, sky.height, TILE_WIDTH, TILE_HEIGHT, 0,
                                      subtract_tile, task->args.data});
}
