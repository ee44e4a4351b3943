#include "core/maths/masks/mask-op.h"
#include "core/backend/cpu/simd/isa.h"

enum { TILE_WORDS = 1024, TILE_HEIGHT = 64 };

WP_INLINE uint64_t visit_words(WpMaskOpKind kind, const WpMaskOp *op, WpRect tile)
{
    uint64_t count = 0;
    for (int y = tile.y; y < tile.y + tile.height; y++)
        for (int column = tile.x; column < tile.x + tile.width; column++)
            count += wp_count_bits(wp_mask_op_step(kind, op, column, y));
    return count;
}

static void visit_tile(const void *data, WpRect tile, G_GNUC_UNUSED float *scratch)
{
    const WpMaskOp op = *(const WpMaskOp *)data;
    uint64_t count = op.kind > WP_MASK_COUNT ? visit_words(op.kind, &op, tile) : 0;
    /* For plain logic, choosing the kind at each word would take longer than the work. */
#pragma GCC unroll 6
    for (WpMaskOpKind kind = WP_MASK_CLEAR; kind <= WP_MASK_COUNT; kind++)
        if (kind == op.kind)
            count = visit_words(kind, &op, tile);
    if (op.total)
        __sync_fetch_and_add(op.total, count);
}

void wp_cpu_sweep(WpBackend *self, WpMaskOp op)
{
    if (!wp_backend_ok(self) || (op.unless_zero && *op.unless_zero == 0))
        return;
    WpPoint extent = wp_mask_op_extent(&op);
    wp_cpu_run_tiles(self,
                     (WpTiling){extent.x, extent.y, TILE_WORDS, TILE_HEIGHT, 0, visit_tile, &op});
}

typedef enum { START, JOIN, FLATTEN } Phase;

typedef struct {
    WpMaskShape shape;
    const uint32_t *mask;
    bool diagonal;
    uint32_t *runs;
    Phase phase;
} LabelPass;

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
    const LabelPass pass = *(const LabelPass *)data;
    for (int y = tile.y; y < tile.y + tile.height; y++) {
        for (int column = tile.x; column < tile.x + tile.width; column++) {
            WpWords words = wp_words_around(pass.shape, pass.mask, column, y);
            if (pass.phase == START)
                start_runs(words, pass.runs, y == tile.y);
            else if (pass.phase == JOIN)
                wp_runs_join(words, pass.runs, pass.diagonal);
            else
                wp_runs_flatten(words, pass.runs);
        }
    }
}

/* NOLINTNEXTLINE(readability-non-const-parameter): it misses the write through the task */
void wp_cpu_label(WpBackend *self, WpMaskShape shape, const uint32_t *mask, bool diagonal,
                  uint32_t *runs)
{
    for (Phase phase = START; phase <= FLATTEN; phase++)
        wp_cpu_run_tiles(self,
                         (WpTiling){shape.pitch, shape.height, TILE_WORDS, TILE_HEIGHT, 0,
                                    label_tile, &(LabelPass){shape, mask, diagonal, runs, phase}});
}
