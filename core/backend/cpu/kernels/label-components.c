#include "core/backend/primitives/label-components.h"
#include "core/backend/cpu/simd/isa.h"

enum { TILE_WORDS = 1024, TILE_HEIGHT = 64 };

typedef enum { START, JOIN, FLATTEN } Phase;

typedef struct {
    WpLabelling how;
    Phase phase;
} Pass;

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
    const Pass pass = *(const Pass *)data;
    for (int y = tile.y; y < tile.y + tile.height; y++) {
        for (int column = tile.x; column < tile.x + tile.width; column++) {
            WpWords words = wp_words_around(pass.how.shape, pass.how.mask, column, y);
            if (pass.phase == START)
                start_runs(words, pass.how.runs, y == tile.y);
            else if (pass.phase == JOIN)
                wp_runs_join(words, pass.how.runs, pass.how.diagonal);
            else
                wp_runs_flatten(words, pass.how.runs);
        }
    }
}

void WP_KERNEL(label_components)(WpBackend *self, const WpTask *task)
{
    WpLabelling how = WP_ARGS(WpLabelling, task);
    for (Phase phase = START; phase <= FLATTEN; phase++)
        wp_cpu_run_tiles(self, (WpTiling){how.shape.pitch, how.shape.height, TILE_WORDS,
                                          TILE_HEIGHT, 0, label_tile, &(Pass){how, phase}});
}
