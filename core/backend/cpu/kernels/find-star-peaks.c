#include "core/backend/primitives/find-star-peaks.h"
#include "core/backend/cpu/simd/isa.h"

enum { TILE_WIDTH = 1024, TILE_HEIGHT = 32 };

typedef struct {
    const WpPeakSearch *search;
    GByteArray *peaks;
    GMutex *lock;
} Pass;

static void search_tile(const void *data, WpRect tile, G_GNUC_UNUSED float *scratch)
{
    const Pass *pass = data;
    const WpPeakSearch search = *pass->search;
    for (int y = tile.y; y < tile.y + tile.height; y++) {
        for (int x = tile.x; x < tile.x + tile.width; x++) {
            WpPeak peak;
            if (!wp_peak_at(&search, x, y, &peak))
                continue;
            g_mutex_lock(pass->lock);
            g_byte_array_append(pass->peaks, (const guint8 *)&peak, sizeof peak);
            g_mutex_unlock(pass->lock);
        }
    }
}

void WP_KERNEL(find_star_peaks)(WpBackend *self, const WpTask *task)
{
    const WpPeakSearch *search = task->args.data;
    GMutex lock;
    g_mutex_init(&lock);
    wp_cpu_run_tiles(self,
                     (WpTiling){search->sky.width, search->sky.height, TILE_WIDTH, TILE_HEIGHT, 0,
                                search_tile, &(Pass){search, task->reply, &lock}});
    g_mutex_clear(&lock);
}
