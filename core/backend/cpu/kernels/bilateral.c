#include "core/backend/primitives/bilateral.h"
#include "core/backend/cpu/simd/features.h"

enum { TILE_WIDTH = 256, FEWEST_ROWS = 32, MOST_ROWS = 96 };

WP_INLINE void sum_row(const WpTask *task, int colors, WpPlanes own, int width, WpPlanes sums)
{
    const WpColumn *column = task->blobs->data;
    for (const WpColumn *end = column + task->blobs->size / sizeof *end; column < end; column++) {
        for (int y = column->top; y < column->top + column->count; y++) {
            float nearness = wp_nearness(WP_ARGS(WpBilateral, task).falloff, column->x, y);
            WpPlanes other = wp_planes_at(own, column->x, y);
#pragma GCC ivdep
            for (int x = 0; x < width; x++)
                wp_planes_set(sums, colors, x,
                              wp_bilateral_add(wp_planes_get(sums, colors, x),
                                               wp_planes_get(own, colors, x),
                                               wp_planes_get(other, colors, x), nearness));
        }
    }
}

static void filter_tile(const void *data, WpRect tile, float *scratch)
{
    const WpTask *task = data;
    const WpFeatures *features = &WP_ARGS(WpBilateral, task).features;
    WpPlanes sums = {scratch, wp_planes_pitch(TILE_WIDTH)};
    size_t row_floats = wp_planes_floats(TILE_WIDTH, 1);
    WpPlanes own = wp_features_load(task, features, tile, scratch + row_floats);
    for (int y = 0; y < tile.height; y++, own = wp_planes_at(own, 0, 1)) {
        memset(sums.origin, 0, row_floats * sizeof(float));
        if (task->in->format.colors == 1)
            sum_row(task, 1, own, tile.width, sums);
        else
            sum_row(task, 3, own, tile.width, sums);
        wp_features_store(task, features, (WpRect){tile.x, tile.y + y, tile.width, 1}, own, sums);
    }
}

void WP_KERNEL(bilateral)(WpBackend *self, const WpTask *task)
{
    int margins = task->window.width - 1, rows = CLAMP(margins / 2, FEWEST_ROWS, MOST_ROWS);
    size_t floats = wp_planes_floats(TILE_WIDTH, 1) +
                    wp_planes_floats(MIN(TILE_WIDTH, task->out.width) + margins,
                                     MIN(rows, task->out.height) + margins);
    wp_cpu_run_tiles(self, (WpTiling){task->out.width, task->out.height, TILE_WIDTH, rows, floats,
                                      filter_tile, task});
}
