#include "isa.h"
#include "maths/sweep.h"

enum { TILE_WORDS = 1024, TILE_HEIGHT = 64 };

WP_INLINE uint64_t sweep_words(WpSweepKind kind, const WpSweep *sweep, WpRect tile)
{
    uint64_t count = 0;
    for (int y = tile.y; y < tile.y + tile.height; y++)
        for (int column = tile.x; column < tile.x + tile.width; column++)
            count += wp_count_bits(wp_sweep_step(kind, sweep, column, y));
    return count;
}

static void sweep_tile(const void *data, WpRect tile, G_GNUC_UNUSED float *scratch)
{
    const WpSweep sweep = *(const WpSweep *)data;
    uint64_t count = sweep.kind > WP_SWEEP_COUNT ? sweep_words(sweep.kind, &sweep, tile) : 0;
    /* For plain logic, choosing the kind at each word would take longer than the work. */
#pragma GCC unroll 6
    for (WpSweepKind kind = WP_SWEEP_CLEAR; kind <= WP_SWEEP_COUNT; kind++)
        if (kind == sweep.kind)
            count = sweep_words(kind, &sweep, tile);
    if (sweep.total)
        __sync_fetch_and_add(sweep.total, count);
}

void wp_cpu_sweep(WpBackend *self, WpSweep sweep)
{
    if (!wp_backend_ok(self) || (sweep.unless_zero && *sweep.unless_zero == 0))
        return;
    WpPoint extent = wp_sweep_extent(&sweep);
    wp_cpu_run_tiles(
        self, (WpTiling){extent.x, extent.y, TILE_WORDS, TILE_HEIGHT, 0, sweep_tile, &sweep});
}

typedef enum { START, JOIN, FLATTEN } LabelPass;

typedef struct {
    WpMaskShape shape;
    const uint32_t *mask;
    bool diagonal;
    uint32_t *runs;
    LabelPass pass;
} LabelTask;

/* Within a tile a run takes its parent's parent, so that a long upright stroke is no long chain. */
static void start_runs(WpWords words, uint32_t *runs, bool is_first_row)
{
    if (!is_first_row && words.own && words.own == words.above) {
        memcpy(&runs[words.first], &runs[words.first_above], WP_WORD_RUNS * sizeof *runs);
        return;
    }
    wp_runs_start(words, runs);
    uint32_t end = words.first + (uint32_t)wp_count_bits(wp_run_starts(words.own));
    for (uint32_t run = words.first; !is_first_row && run < end; run++)
        runs[run] = runs[runs[run]];
}

static void label_tile(const void *data, WpRect tile, G_GNUC_UNUSED float *scratch)
{
    const LabelTask task = *(const LabelTask *)data;
    for (int y = tile.y; y < tile.y + tile.height; y++) {
        for (int column = tile.x; column < tile.x + tile.width; column++) {
            WpWords words = wp_words_around(task.shape, task.mask, column, y);
            if (task.pass == START)
                start_runs(words, task.runs, y == tile.y);
            else if (task.pass == JOIN)
                wp_runs_join(words, task.runs, task.diagonal);
            else
                wp_runs_flatten(words, task.runs);
        }
    }
}

/* NOLINTNEXTLINE(readability-non-const-parameter): it misses the write through the task */
void wp_cpu_label(WpBackend *self, WpMaskShape shape, const uint32_t *mask, bool diagonal,
                  uint32_t *runs)
{
    for (LabelPass pass = START; pass <= FLATTEN; pass++)
        wp_cpu_run_tiles(self,
                         (WpTiling){shape.pitch, shape.height, TILE_WORDS, TILE_HEIGHT, 0,
                                    label_tile, &(LabelTask){shape, mask, diagonal, runs, pass}});
}
