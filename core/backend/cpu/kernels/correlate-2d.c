/* Two-dimensional correlation. A block of sums stays in registers, and each load serves all of its
 * rows. */
#include "core/backend/primitives/correlate-2d.h"
#include "core/backend/cpu/simd/isa.h"

/* AVX-512 has twice the registers. */
enum {
    VECTORS = WP_VECTOR_FLOATS == 16 ? 4 : 3,
    ROWS = 4,
    BLOCK_FLOATS = VECTORS * WP_VECTOR_FLOATS
};
enum { TILE_FLOATS = 768, TILE_HEIGHT = 64 };

enum { TAPS_A_SUM = 144 };

typedef struct {
    const WpTask *task;
    WpTaps2d taps;
    int lanes;
    int pitch; /* floats from row to row in the scratch */
} Pass;

/* Adds input row `k` to the output rows `first` to `last`. */
WP_INLINE void add_row(const Pass *pass, WpVector sums[ROWS][VECTORS], const float *row, int k,
                       int first, int last)
{
    const float *weights = pass->taps.weights;
    int pitch = pass->taps.pitch;
    for (int x = 0; x < pass->taps.width; x++, row += pass->lanes) {
        WpVector values[VECTORS];
#pragma GCC unroll 6
        for (int v = 0; v < VECTORS; v++)
            values[v] = wp_load_once(row + v * WP_VECTOR_FLOATS);
#pragma GCC unroll 4
        for (int o = first; o <= last; o++)
#pragma GCC unroll 6
            for (int v = 0; v < VECTORS; v++)
                sums[o][v] += weights[(k - o) * pitch + x] * values[v];
    }
}

/* Each range gets its own loop, so that the sums stay in registers without a padding weight. */
WP_INLINE void add_row_to_its_outputs(const Pass *pass, WpVector sums[ROWS][VECTORS],
                                      const float *row, int k)
{
    int first = MAX(0, k - pass->taps.height + 1), last = MIN(ROWS - 1, k);
#pragma GCC unroll 4
    for (int f = 0; f < ROWS; f++)
#pragma GCC unroll 4
        for (int l = ROWS - 1; l >= f; l--)
            if (f == first && l == last)
                add_row(pass, sums, row, k, f, l);
}

static void sum_block(const Pass *pass, const float *in, float *out)
{
    int rows = pass->taps.height + ROWS - 1, pitch = pass->pitch;
    int rows_a_sum = TAPS_A_SUM / pass->taps.width;
    for (int start = 0; start < rows; start += rows_a_sum) {
        WpVector sums[ROWS][VECTORS] = {0};
        for (int k = start; k < MIN(rows, start + rows_a_sum); k++)
            add_row_to_its_outputs(pass, sums, in + k * pitch, k);
#pragma GCC unroll 4
        for (int o = 0; o < ROWS; o++)
            wp_add_run(sums[o], VECTORS, start == 0, out + o * pitch);
    }
}

static void correlate_tile(const void *data, WpRect tile, float *scratch)
{
    const Pass *pass = data;
    WpTaps2d taps = pass->taps;
    float *out = scratch, *in = scratch + ROWS * pass->pitch;
    for (int done = 0, loaded = 0; done < tile.height; done += ROWS) {
        for (; loaded < done + ROWS + taps.height - 1; loaded++)
            wp_row_load_extended(pass->task->in, pass->task->edge, tile.x - taps.anchor_x,
                                 tile.y + loaded - taps.anchor_y, tile.width + taps.width - 1,
                                 in + loaded * pass->pitch);
        for (int i = 0; i < tile.width * pass->lanes; i += BLOCK_FLOATS) {
            int x = tile.x + i / pass->lanes, count = BLOCK_FLOATS / pass->lanes;
            wp_prefetch(pass->task->in, x, tile.y + loaded - taps.anchor_y, count, ROWS);
            wp_prefetch(&pass->task->out, x, tile.y + done, count, ROWS);
            sum_block(pass, in + done * pass->pitch + i, out + i);
        }
        for (int o = 0; o < MIN(ROWS, tile.height - done); o++)
            wp_row_finish(pass->task, tile.x, tile.y + done + o, tile.width, out + o * pass->pitch);
    }
}

void WP_KERNEL(correlate_2d)(WpBackend *self, const WpTask *task)
{
    const WpView *src = task->in, *dst = &task->out;
    WpTaps2d taps = wp_taps_2d_of(task);
    int frames = WP_ARGS(WpCorrelation, task).plan.frames;
    int lanes = wp_format_lanes(src->format), tile_width = MIN(TILE_FLOATS / lanes, dst->width);
    int floats = wp_round_up(tile_width * lanes, BLOCK_FLOATS) + taps.width * lanes;

    /* An odd number of cache lines keeps the rows out of each other's cache sets. */
    int pitch = wp_round_up(floats, 32) + 16;
    size_t scratch = (size_t)(ROWS + TILE_HEIGHT + taps.height) * pitch;
    WpProgress whole = self->progress;
    for (int i = 0; i < frames; i++) {
        wp_backend_enter(self, wp_progress_turn(whole, i, frames));
        WpTask frame = wp_task_frame(*task, frames, i);
        Pass pass = {&frame, taps, lanes, pitch};
        wp_cpu_run_tiles(self, (WpTiling){dst->width, frame.out.height, tile_width, TILE_HEIGHT,
                                          scratch, correlate_tile, &pass});
    }
}
