#include "isa.h"

enum { RUN = 512, TILE_WIDTH = 256, TILE_HEIGHT = 16 };

typedef struct {
    const WpView *layers, *dst;
    int count;
    WpGlance where;
} Task;

typedef struct {
    WpPixel layer[RUN], shown[RUN], down[RUN], sums[TILE_WIDTH];
    WpCover across[TILE_WIDTH];
} Rows;

/* Sums a run of the layers' columns over the rows that one pixel covers. */
static void sum_down(const Task *task, int x, int count, WpCover down, Rows *restrict rows)
{
    memset(rows->down, 0, count * sizeof(WpPixel));
    for (int y = down.first; y < down.end; y++) {
        memset(rows->shown, 0, count * sizeof(WpPixel));
        for (int k = 0; k < task->count; k++) {
            wp_row_load(&task->layers[k], 4, x, y, count, (float *)rows->layer);
            for (int i = 0; i < count; i++)
                rows->shown[i] = wp_glance_over(rows->layer[i], rows->shown[i]);
        }
        float weight = wp_cover_weight(down, y) / down.total;
        for (int i = 0; i < count; i++)
            rows->down[i] = wp_add_share(rows->down[i], rows->shown[i], weight);
    }
}

static void glance_tile(const void *data, WpRect tile, float *scratch)
{
    const Task *task = data;
    Rows *rows = (Rows *)scratch;
    int first = task->layers->width, end = 0;
    for (int i = 0; i < tile.width; i++) {
        WpCover cover =
            wp_cover_of(task->where.x, task->where.width, tile.x + i, task->layers->width);
        rows->across[i] = cover;
        first = cover.end ? MIN(first, cover.first) : first;
        end = MAX(end, cover.end);
    }
    for (int y = tile.y; y < tile.y + tile.height; y++) {
        WpCover down = wp_cover_of(task->where.y, task->where.height, y, task->layers->height);
        memset(rows->sums, 0, sizeof rows->sums);
        for (int x = first; x < end; x += RUN) {
            sum_down(task, x, MIN(RUN, end - x), down, rows);
            for (int i = 0; i < tile.width; i++) {
                WpCover cover = rows->across[i];
                for (int at = MAX(cover.first, x); at < MIN(cover.end, x + RUN); at++)
                    rows->sums[i] = wp_add_share(rows->sums[i], rows->down[at - x],
                                                 wp_cover_weight(cover, at) / cover.total);
            }
        }
        wp_row_store(task->dst, 4, tile.x, y, tile.width, (const float *)rows->sums);
    }
}

void wp_cpu_glance(WpBackend *self, const WpView *layers, int count, WpGlance where,
                   const WpView *dst)
{
    wp_cpu_run_tiles(self, (WpTiling){dst->width, dst->height, TILE_WIDTH, TILE_HEIGHT,
                                      sizeof(Rows) / sizeof(float), glance_tile,
                                      &(Task){layers, dst, count, where}});
}
