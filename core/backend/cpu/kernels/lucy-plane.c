#include "core/backend/primitives/lucy-plane.h"
#include "core/backend/cpu/simd/isa.h"

enum { TILE_WIDTH = 4096, TILE_HEIGHT = 16 };

WP_INLINE void make_rows(WpLucyPlaneKind kind, const WpTask *task, WpRect tile)
{
    WpLucyPlane how = WP_ARGS(WpLucyPlane, task);
    for (int y = tile.y; y < tile.y + tile.height; y++) {
        float *out = wp_plane_at(&task->out, 0, y);
#pragma GCC ivdep
        for (int x = tile.x; x < tile.x + tile.width; x++)
            out[x] = wp_lucy_plane_value(kind, how, task->in, x, y);
    }
}

static void make_tile(const void *data, WpRect tile, G_GNUC_UNUSED float *scratch)
{
    const WpTask *task = data;
#pragma GCC unroll 8
    for (WpLucyPlaneKind kind = 0; kind <= WP_LUCY_CUT; kind++)
        if (kind == WP_ARGS(WpLucyPlane, task).kind)
            make_rows(kind, task, tile);
}

void WP_KERNEL(lucy_plane)(WpBackend *self, const WpTask *task)
{
    wp_cpu_run_tiles(self, (WpTiling){task->out.width, task->out.height, TILE_WIDTH, TILE_HEIGHT, 0,
                                      make_tile, task});
}
