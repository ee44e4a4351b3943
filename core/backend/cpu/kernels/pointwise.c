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
    double original[4 * TILE_WIDTH]; /* which the output may overwrite */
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

/* A sheet is mostly transparent. */
static bool keep_row(const Pass *pass, WpRect tile, int y)
{
    const guint8 *above = wp_view_at(pass->inputs, tile.x, y);
    size_t bytes = tile.width * wp_format_bytes(pass->inputs->format);
    if (pass->how.kind != WP_POINTWISE_MERGE || pass->inputs[1].pixels != pass->dst->pixels)
        return false;
    return *above == 0 && memcmp(above, above + 1, bytes - 1) == 0;
}

WP_INLINE bool compute(WpPointwiseKind kind, WpPointwise how, int count, Rows *rows)
{
    bool keeps_any = false;
    how.kind = kind;
    for (int i = 0; i < count; i++) {
        WpPixel in[WP_MAX_INPUTS];
        for (int k = 0; k < WP_MAX_INPUTS; k++)
            in[k] = rows->inputs[k][i];
        rows->output[i] = wp_pointwise_pixel(how, in);
        keeps_any |= rows->keeps_bytes[i] = wp_pointwise_keeps_bytes(how, in);
    }
    return keeps_any;
}

/* Returns whether any pixel keeps its bytes. With the kind as a constant, most loops are
 * vectorised. */
static bool compute_row(WpPointwise how, int count, Rows *rows)
{
    bool keeps_any = false;
#pragma GCC unroll 64
    for (WpPointwiseKind kind = WP_POINTWISE_COPY; kind < WP_POINTWISE_KINDS; kind++)
        if (kind == how.kind)
            keeps_any = compute(kind, how, count, rows);
    return keeps_any;
}

static void pointwise_tile(const void *data, WpRect tile, float *scratch)
{
    const Pass *pass = data;
    Rows *rows = (Rows *)scratch;
    const WpView *original = &pass->inputs[pass->count - 1];
    size_t bytes = wp_format_bytes(original->format);

    for (int y = tile.y; y < tile.y + tile.height; y++) {
        if (repeat_paint(pass, tile, y) || copy_bytes(pass, tile, y) || keep_row(pass, tile, y))
            continue;
        for (int k = 0; k < pass->count; k++)
            load(pass->how.curves, &pass->inputs[k], tile.x, y, tile.width, rows->inputs[k]);
        bool keeps_any = compute_row(pass->how, tile.width, rows);
        if (keeps_any)
            memcpy(rows->original, wp_view_at(original, tile.x, y), tile.width * bytes);
        store(pass->how.curves, pass->dst, tile.x, y, tile.width, rows->output);

        for (int i = 0; keeps_any && i < tile.width; i++)
            if (rows->keeps_bytes[i])
                memcpy(wp_view_at(pass->dst, tile.x + i, y), (guint8 *)rows->original + i * bytes,
                       bytes);
    }
}

void WP_KERNEL(pointwise)(WpBackend *self, const WpTask *task)
{
    const WpView *dst = &task->out;
    Pass pass = {wp_pointwise_of(task), task->in, dst, wp_task_count_inputs(task)};
    wp_cpu_run_tiles(self, (WpTiling){dst->width, dst->height, TILE_WIDTH, TILE_HEIGHT,
                                      sizeof(Rows) / sizeof(float), pointwise_tile, &pass});
}
