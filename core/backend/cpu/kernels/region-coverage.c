#include "core/backend/primitives/region-coverage.h"
#include "core/backend/cpu/simd/similarity.h"

/* Whether any pixel of the region in this row may be covered only in part. */
static bool has_soft_pixels(const Pass *pass, WpRect tile, int y, const uint32_t *words)
{
    uint32_t covered[TILE_WIDTH / WP_WORD_BITS] = {0}, soft = 0;
    wp_ranges_compare(&pass->covered, wp_view_at(&pass->src, tile.x, y), tile.width, covered);
    for (int i = 0; i < wp_divide_up(tile.width, WP_WORD_BITS); i++)
        soft |= words[i] & ~covered[i];
    return soft != 0;
}

WP_INLINE void cover_words(WpSimilarity match, const uint32_t *words, int width, Rows *rows)
{
    for (int i = 0; i < width; i += WP_WORD_BITS) {
        uint32_t word = words[i / WP_WORD_BITS];
        bool is_solid = word == UINT32_MAX && match.softness == 0;
        for (int bit = 0; is_solid && bit < WP_WORD_BITS; bit++)
            rows->coverage[i + bit] = 1;
        for (int bit = 0; !is_solid && word && bit < WP_WORD_BITS; bit++) {
            float share = wp_similarity_coverage(match, rows->distances[i + bit]);
            share = word >> bit & 1 ? share : 0.0f;
            rows->coverage[i + bit] = MAX(rows->coverage[i + bit], share);
        }
    }
}

static void cover_tile(const void *data, WpRect tile, float *scratch)
{
    const Pass *pass = data;
    Rows *rows = (Rows *)scratch;
    for (int y = tile.y; y < tile.y + tile.height; y++) {
        const uint32_t *words =
            pass->task->mask_in + wp_mask_index(pass->shape, tile.x / WP_WORD_BITS, y);
        uint32_t any = 0;
        for (int i = 0; i < tile.width; i += WP_WORD_BITS)
            any |= words[i / WP_WORD_BITS];
        bool is_soft = any && pass->match.softness > 0 && has_soft_pixels(pass, tile, y, words);
        if (is_soft)
            measure_row(pass, tile.x, y, tile.width, rows);
        if (wp_task_count_inputs(pass->task) > 1)
            wp_row_load(&pass->task->out, 1, tile.x, y, tile.width, rows->coverage);
        else
            memset(rows->coverage, 0, sizeof rows->coverage);

        if (is_soft)
            cover_words(pass->match, words, tile.width, rows);
        else if (any)
            cover_words((WpSimilarity){0}, words, tile.width, rows);
        wp_row_store(&pass->task->out, 1, tile.x, y, tile.width, rows->coverage);
    }
}

void WP_KERNEL(region_coverage)(WpBackend *self, const WpTask *task)
{
    Pass pass = {0};
    prepare(&pass, task);
    wp_cpu_run_tiles(self, (WpTiling){task->in->width, task->in->height, TILE_WIDTH, TILE_HEIGHT,
                                      sizeof(Rows) / sizeof(float), cover_tile, &pass});
}
