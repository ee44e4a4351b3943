/* Comparing pixels with a fill's seed, for the two kernels that do. */
#pragma once

#include "core/backend/primitives/similarity-mask.h"
#include "isa.h"
#include "ranges.h"

enum { TILE_WIDTH = 1024, TILE_HEIGHT = 64, LEVELS = 256 };

typedef struct {
    WpView src;
    WpSimilarity match;
    WpPixel seed;      /* its components */
    bool is_as_loaded; /* a row's pixels are their components, and the loop over them vectorises */
    bool has_tables;
    float tables[4][LEVELS];
    WpRanges matching, covered;

    WpMaskShape shape;
    const WpTask *task;
} Pass;

typedef struct {
    WpPixel pixels[TILE_WIDTH];
    float distances[TILE_WIDTH], coverage[TILE_WIDTH];
} Rows;

static inline bool is_matching(WpSimilarity match, float distance)
{
    return wp_similarity_holds(match, distance);
}

static inline bool is_covered(WpSimilarity match, float distance)
{
    return wp_similarity_coverage(match, distance) == 1;
}

static inline void prepare(Pass *pass, const WpTask *task)
{
    const WpView *src = task->in;
    WpSimilarity match = wp_similarity_of(task);
    pass->task = task;
    WpFormat format = src->format;
    pass->src = wp_view_in(*src, format.space);
    pass->match = match;
    pass->shape = wp_mask_shape(src->width, src->height);
    pass->is_as_loaded = match.criterion == WP_BY_COMPOSITE && format.component > WP_U16;
    if (pass->is_as_loaded)
        pass->src.space = WP_PERCEPTUAL;
    WpPixel seed = wp_pixel(0, 0, 0, 1);
    if (match.seed)
        wp_row_load(&(WpView){(void *)match.seed, 1, 1, format, pass->src.space, false}, 4, 0, 0, 1,
                    (float *)&seed);
    pass->seed =
        pass->is_as_loaded ? seed : wp_similarity_components(seed, format, match.criterion);
    pass->has_tables = wp_similarity_has_tables(match, format);
    for (int c = 0; pass->has_tables && c < wp_format_channels(format); c++)
        for (int level = 0; level < LEVELS; level++)
            pass->tables[c][level] = wp_similarity_table_entry(match, format, seed, c, level);
    const float *tables = pass->has_tables ? pass->tables[0] : NULL;
    int channels = wp_format_channels(format);
    pass->matching = wp_ranges_find(tables, channels, match, is_matching);
    pass->covered = wp_ranges_find(tables, channels, match, is_covered);
}

WP_INLINE void look_up(const Pass *pass, const uint8_t *in, int channels, int count,
                       float *restrict out)
{
    for (int i = 0; i < count; i++, in += channels) {
        float distance = pass->tables[0][in[0]];
        for (int c = 1; c < channels; c++)
            distance = MAX(distance, pass->tables[c][in[c]]);
        out[i] = distance;
    }
}

static inline void measure_row(const Pass *pass, int x, int y, int count, Rows *rows)
{
    WpFormat format = pass->src.format;
    if (pass->has_tables) {
#pragma GCC unroll 4
        for (int channels = 1; channels <= 4; channels++)
            if (channels == wp_format_channels(format))
                look_up(pass, wp_view_at(&pass->src, x, y), channels, count, rows->distances);
        return;
    }
    wp_row_load(&pass->src, 4, x, y, count, (float *)rows->pixels);
    if (pass->is_as_loaded) {
        WpSimilarity composite = {.criterion = WP_BY_COMPOSITE,
                                  .transparent = pass->match.transparent};
        WpPixel seed = pass->seed;
        for (int i = 0; i < count; i++)
            rows->distances[i] = wp_similarity_distance(composite, seed, rows->pixels[i]);
        return;
    }
    for (int i = 0; i < count; i++)
        rows->distances[i] = wp_similarity_distance(
            pass->match, pass->seed,
            wp_similarity_components(rows->pixels[i], format, pass->match.criterion));
}
