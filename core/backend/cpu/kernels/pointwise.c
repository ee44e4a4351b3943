#include "core/backend/primitives/pointwise.h"
#include "core/backend/cpu/simd/isa.h"

enum { TILE_WIDTH = 512, TILE_HEIGHT = 32 };

typedef struct {
    WpPointwise how;
    const WpView *inputs, *dst;
    int count;
} Pass;

typedef struct {
    WpPixel inputs[WP_MAX_INPUTS][TILE_WIDTH];
    WpPixel output[TILE_WIDTH];
    bool keeps_bytes[TILE_WIDTH];
} Rows;

/* Most rows of a coverage are like the one above, and so is their paint. */
static bool repeat_paint(const Pass *pass, WpRect tile, int y)
{
    const WpView *coverage = pass->inputs;
    if (pass->how.kind != WP_POINTWISE_PAINT || y == tile.y ||
        memcmp(wp_view_at(coverage, tile.x, y), wp_view_at(coverage, tile.x, y - 1),
               tile.width * wp_format_bytes(coverage->format)) != 0)
        return false;
    memcpy(wp_view_at(pass->dst, tile.x, y), wp_view_at(pass->dst, tile.x, y - 1),
           tile.width * wp_format_bytes(pass->dst->format));
    return true;
}

static bool copy_bytes(const Pass *pass, WpRect tile, int y)
{
    if (pass->how.kind != WP_POINTWISE_COPY || !pass->how.keeps_bytes)
        return false;
    memcpy(wp_view_at(pass->dst, tile.x, y), wp_view_at(pass->inputs, tile.x, y),
           tile.width * wp_format_bytes(pass->dst->format));
    return true;
}

static void load(const WpCurves *curves, const WpView *view, int x, int y, int count, WpPixel *row)
{
    WpView plain = wp_view_in(*view, curves ? view->format.space : view->space);
    wp_row_load(&plain, 4, x, y, count, (float *)row);
    for (int i = 0; plain.space != view->space && i < count; i++)
        row[i] = wp_apply_curves(curves, row[i], plain.space, view->space);
}

static void store(const WpCurves *curves, const WpView *view, int x, int y, int count, WpPixel *row)
{
    WpView plain = wp_view_in(*view, curves ? view->format.space : view->space);
    for (int i = 0; plain.space != view->space && i < count; i++)
        row[i] = wp_apply_curves(curves, row[i], view->space, plain.space);
    wp_row_store(&plain, 4, x, y, count, (float *)row);
}

static void pointwise_tile(const void *data, WpRect tile, float *scratch)
{
    const Pass *pass = data;
    Rows *rows = (Rows *)scratch;
    const WpView *original = &pass->inputs[pass->count - 1];

    for (int y = tile.y; y < tile.y + tile.height; y++) {
        if (repeat_paint(pass, tile, y) || copy_bytes(pass, tile, y))
            continue;
        for (int k = 0; k < pass->count; k++)
            load(pass->how.curves, &pass->inputs[k], tile.x, y, tile.width, rows->inputs[k]);
        for (int i = 0; i < tile.width; i++) {
            WpPixel in[WP_MAX_INPUTS];
            for (int k = 0; k < WP_MAX_INPUTS; k++)
                in[k] = rows->inputs[k][i];
            rows->output[i] = wp_pointwise_pixel(pass->how, in);
            rows->keeps_bytes[i] = wp_pointwise_keeps_bytes(pass->how, in);
        }
        store(pass->how.curves, pass->dst, tile.x, y, tile.width, rows->output);

        for (int i = 0; i < tile.width; i++)
            if (rows->keeps_bytes[i])
                memcpy(wp_view_at(pass->dst, tile.x + i, y), wp_view_at(original, tile.x + i, y),
                       wp_format_bytes(original->format));
    }
}

void WP_KERNEL(pointwise)(WpBackend *self, const WpTask *task)
{
    const WpView *dst = &task->out;
    Pass pass = {wp_pointwise_of(task), task->in, dst, wp_task_count_inputs(task)};
    wp_cpu_run_tiles(self, (WpTiling){dst->width, dst->height, TILE_WIDTH, TILE_HEIGHT,
                                      sizeof(Rows) / sizeof(float), pointwise_tile, &pass});
}
