#include "core/backend/primitives/render-viewport.h"
#include "core/backend/cpu/simd/isa.h"

enum { RUN = 512, TILE_WIDTH = 256, TILE_HEIGHT = 16 };

typedef struct {
    const WpView *layers, *dst;
    int count;
    WpViewportGrid where;
} Pass;

typedef struct {
    WpPixel layers[WP_VIEWPORT_MAX_LAYERS][RUN], shown[RUN], down[RUN], sums[TILE_WIDTH];
    WpFootprint across[TILE_WIDTH];
} Rows;

static void show_row(const Pass *pass, int x, int y, int count, Rows *restrict rows)
{
    memset(rows->shown, 0, count * sizeof(WpPixel));
    for (int k = 0; k < pass->count; k++) {
        wp_row_load(&pass->layers[k], 4, x, y, count, (float *)rows->layers[k]);
        for (int i = 0; !pass->where.is_backdrop && i < count; i++)
            rows->shown[i] = wp_viewport_over(rows->layers[k][i], rows->shown[i]);
    }
    for (int i = 0; pass->where.is_backdrop && i < count; i++)
        rows->shown[i] = wp_viewport_among(rows->layers[0][i], rows->layers[1][i],
                                           rows->layers[2][i], rows->layers[3][i]);
}

/* Sums a run of the layers' columns over the rows that one pixel covers. */
static void sum_down(const Pass *pass, int x, int count, WpFootprint down, Rows *restrict rows)
{
    memset(rows->down, 0, count * sizeof(WpPixel));
    for (int y = down.first; y < down.end; y++) {
        show_row(pass, x, y, count, rows);
        float weight = wp_footprint_weight(down, y) / down.total;
        for (int i = 0; i < count; i++)
            rows->down[i] = wp_add_share(rows->down[i], rows->shown[i], weight);
    }
}

static void render_tile(const void *data, WpRect tile, float *scratch)
{
    const Pass *pass = data;
    Rows *rows = (Rows *)scratch;
    int first = pass->layers->width, end = 0;
    for (int i = 0; i < tile.width; i++) {
        WpFootprint cover =
            wp_footprint_of(pass->where.x, pass->where.width, tile.x + i, pass->layers->width);
        rows->across[i] = cover;
        first = cover.end ? MIN(first, cover.first) : first;
        end = MAX(end, cover.end);
    }
    for (int y = tile.y; y < tile.y + tile.height; y++) {
        WpFootprint down =
            wp_footprint_of(pass->where.y, pass->where.height, y, pass->layers->height);
        memset(rows->sums, 0, sizeof rows->sums);
        for (int x = first; x < end; x += RUN) {
            sum_down(pass, x, MIN(RUN, end - x), down, rows);
            for (int i = 0; i < tile.width; i++) {
                WpFootprint cover = rows->across[i];
                for (int at = MAX(cover.first, x); at < MIN(cover.end, x + RUN); at++)
                    rows->sums[i] = wp_add_share(rows->sums[i], rows->down[at - x],
                                                 wp_footprint_weight(cover, at) / cover.total);
            }
        }
        wp_row_store(pass->dst, 4, tile.x, y, tile.width, (const float *)rows->sums);
    }
}

void WP_KERNEL(render_viewport)(WpBackend *self, const WpTask *task)
{
    Pass pass = {task->in, &task->out, wp_task_count_inputs(task), WP_ARGS(WpViewportGrid, task)};
    wp_cpu_run_tiles(self, (WpTiling){task->out.width, task->out.height, TILE_WIDTH, TILE_HEIGHT,
                                      sizeof(Rows) / sizeof(float), render_tile, &pass});
}
