#include "core/backend/primitives/find-uniform-tiles.h"
#include "core/backend/cpu/simd/isa.h"

static void check_tile(const void *data, WpRect tile, G_GNUC_UNUSED float *scratch)
{
    const WpTask *task = data;
    int side = WP_ARGS(int, task);
    size_t pixel = wp_format_bytes(task->in->format), row = tile.width * pixel;
    const uint8_t *first = wp_view_at(task->in, tile.x, tile.y);
    bool same = memcmp(first, first + pixel, row - pixel) == 0;
    for (int y = 1; same && y < tile.height; y++)
        same = memcmp(first, wp_view_at(task->in, tile.x, tile.y + y), row) == 0;
    size_t columns = wp_divide_up(task->in->width, side);
    uint8_t *record =
        (uint8_t *)task->out.pixels + (tile.y / side * columns + tile.x / side) * (1 + pixel);
    *record = same;
    memcpy(record + 1, first, pixel);
}

void WP_KERNEL(find_uniform_tiles)(WpBackend *self, const WpTask *task)
{
    const WpView *src = task->in;
    int side = WP_ARGS(int, task);
    wp_cpu_run_tiles(self, (WpTiling){src->width, src->height, side, side, 0, check_tile, task});
}
