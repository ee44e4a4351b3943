/* Separable correlation in one pass: each tile keeps a ring of rows that are filtered across, and
 * sums down the ring for a few output rows at a time. */
#include "core/backend/primitives/correlate-separable.h"
#include "core/backend/cpu/simd/isa.h"

/* The shapes of the register blocks: both fill twelve vectors with sums. */
enum { ACROSS_VECTORS = 12, DOWN_VECTORS = 3, DOWN_ROWS = 4 };
enum {
    BLOCK_FLOATS = ACROSS_VECTORS * WP_VECTOR_FLOATS,
    TILE_FLOATS = 1536,
    MIN_TILE_HEIGHT = 256
};

enum { TAPS_A_SUM = 64 };

typedef struct {
    const WpTask *task;
    const WpTaps *x, *y;
    int lanes;
    int ring_rows;
    int pitch; /* floats from row to row in the scratch */
} Pass;

/* `next` is the first pixel of the following row of the source. */
static void sum_across(const Pass *pass, const float *in, int floats, WpPoint next, float *out)
{
    for (int i = 0; i < floats; i += BLOCK_FLOATS) {
        const float *at = in + i;
        wp_prefetch(pass->task->in, next.x + i / pass->lanes, next.y, BLOCK_FLOATS / pass->lanes,
                    1);
        for (int start = 0; start < pass->x->count; start += TAPS_A_SUM) {
            WpVector sums[ACROSS_VECTORS] = {0};
            for (int k = start; k < MIN(pass->x->count, start + TAPS_A_SUM); k++, at += pass->lanes)
                for (int v = 0; v < ACROSS_VECTORS; v++)
                    sums[v] += pass->x->weights[k] * ((const WpVector *)at)[v];
            wp_add_run(sums, ACROSS_VECTORS, start == 0, out + i);
        }
    }
}

/* Adds ring row `k` to the output rows `first` to `last`. */
WP_INLINE void add_row(WpVector sums[DOWN_ROWS][DOWN_VECTORS], const float *row,
                       const float *weights, int k, int first, int last)
{
    WpVector values[DOWN_VECTORS];
#pragma GCC unroll 3
    for (int v = 0; v < DOWN_VECTORS; v++)
        values[v] = wp_load_once(row + v * WP_VECTOR_FLOATS);
#pragma GCC unroll 4
    for (int o = 0; o < DOWN_ROWS; o++)
        if (o >= first && o <= last)
            for (int v = 0; v < DOWN_VECTORS; v++)
                sums[o][v] += weights[k - o] * values[v];
}

/* `slot` moves on. */
WP_INLINE const float *next_row(const Pass *pass, const float *ring, int *slot)
{
    const float *row = ring + (size_t)*slot * pass->pitch;
    *slot = *slot + 1 == pass->ring_rows ? 0 : *slot + 1;
    return row;
}

/* No weight is ever a padding zero, which would spread a NaN beyond the kernel. So the first rows
 * and the last ones serve only some of the sums. */
WP_INLINE void add_taps(const Pass *pass, const float *ring, int slot, WpTaps taps,
                        WpVector sums[DOWN_ROWS][DOWN_VECTORS])
{
#pragma GCC unroll 3
    for (int k = 0; k < DOWN_ROWS - 1; k++)
        add_row(sums, next_row(pass, ring, &slot), taps.weights, k, k - taps.count + 1, k);
    for (int k = DOWN_ROWS - 1; k < taps.count; k++)
        add_row(sums, next_row(pass, ring, &slot), taps.weights, k, 0, DOWN_ROWS);
#pragma GCC unroll 3
    for (int first = 1; first < DOWN_ROWS; first++)
        if (taps.count + first >= DOWN_ROWS)
            add_row(sums, next_row(pass, ring, &slot), taps.weights, taps.count - 1 + first, first,
                    DOWN_ROWS);
}

static void sum_down(const Pass *pass, const float *ring, int top, int floats, WpPoint goal,
                     float *out)
{
    for (int start = 0; start < pass->y->count; start += TAPS_A_SUM) {
        WpTaps taps = {pass->y->weights + start, MIN(TAPS_A_SUM, pass->y->count - start), 0};
        int slot = (top + start) % pass->ring_rows;
        for (int i = 0; i < floats; i += DOWN_VECTORS * WP_VECTOR_FLOATS) {
            if (start == 0)
                wp_prefetch(&pass->task->out, goal.x + i / pass->lanes, goal.y,
                            DOWN_VECTORS * WP_VECTOR_FLOATS / pass->lanes, DOWN_ROWS);
            WpVector sums[DOWN_ROWS][DOWN_VECTORS] = {0};
            add_taps(pass, ring + i, slot, taps, sums);
#pragma GCC unroll 4
            for (int o = 0; o < DOWN_ROWS; o++)
                wp_add_run(sums[o], DOWN_VECTORS, start == 0, out + o * pass->pitch + i);
        }
    }
}

static void correlate_tile(const void *data, WpRect tile, float *scratch)
{
    const Pass *pass = data;
    float *out = scratch;
    float *ring = out + DOWN_ROWS * pass->pitch;
    float *line = ring + (size_t)pass->ring_rows * pass->pitch;
    int floats = tile.width * pass->lanes;

    for (int done = 0, loaded = 0; done < tile.height; done += DOWN_ROWS) {
        for (; loaded < done + pass->ring_rows; loaded++) {
            wp_row_load_extended(pass->task->in, pass->task->edge, tile.x - pass->x->anchor,
                                 tile.y + loaded - pass->y->anchor, tile.width + pass->x->count - 1,
                                 line);
            sum_across(pass, line, floats, (WpPoint){tile.x, tile.y + loaded + 1 - pass->y->anchor},
                       ring + (size_t)(loaded % pass->ring_rows) * pass->pitch);
        }
        sum_down(pass, ring, done % pass->ring_rows, floats, (WpPoint){tile.x, tile.y + done}, out);
        for (int o = 0; o < MIN(DOWN_ROWS, tile.height - done); o++)
            wp_row_finish(pass->task, tile.x, tile.y + done + o, tile.width, out + o * pass->pitch);
    }
}

void WP_KERNEL(correlate_separable)(WpBackend *self, const WpTask *task)
{
    const WpView *src = task->in, *dst = &task->out;
    WpTaps x = wp_taps_of(task, WP_AXIS_X), y = wp_taps_of(task, WP_AXIS_Y);
    int lanes = wp_format_lanes(src->format);
    int tile_width = MIN(TILE_FLOATS / lanes, dst->width);

    /* The extra cache line keeps the ring's rows out of each other's cache sets. */
    int pitch = wp_round_up(tile_width * lanes, BLOCK_FLOATS) + 16;
    Pass pass = {task, &x, &y, lanes, y.count + DOWN_ROWS - 1, pitch};
    size_t scratch = (size_t)(DOWN_ROWS + pass.ring_rows + 1) * pitch + (size_t)x.count * lanes;
    wp_cpu_run_tiles(self,
                     (WpTiling){dst->width, dst->height, tile_width,
                                MAX(MIN_TILE_HEIGHT, 8 * y.count), scratch, correlate_tile, &pass});
}
