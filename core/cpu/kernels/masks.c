#include "isa.h"
#include "maths/sweep.h"

enum { TILE_WORDS = 1024, TILE_HEIGHT = 64 };

static void sweep_tile(const void *data, WpRect tile, G_GNUC_UNUSED float *scratch)
{
    const WpSweep sweep = *(const WpSweep *)data;
    uint64_t count = 0;
    for (int y = tile.y; y < tile.y + tile.height; y++)
        for (int column = tile.x; column < tile.x + tile.width; column++)
            count += wp_count_bits(wp_sweep_step(sweep.kind, &sweep, column, y));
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

static void label_tile(const void *data, WpRect tile, G_GNUC_UNUSED float *scratch)
{
    const LabelTask task = *(const LabelTask *)data;
    for (int y = tile.y; y < tile.y + tile.height; y++) {
        for (int column = tile.x; column < tile.x + tile.width; column++) {
            WpWords words = wp_words_around(task.shape, task.mask, column, y);
            if (task.pass == START)
                wp_runs_start(words, task.runs);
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
