/* Comparing pixels with a fill's seed. */
#include "isa.h"
#include "ranges.h"

enum { TILE_WIDTH = 1024, TILE_HEIGHT = 64, LEVELS = 256 };

typedef struct {
    WpView src;
    WpMatch match;
    WpPixel seed;      /* its components */
    bool is_as_loaded; /* a row's pixels are their components, and the loop over them vectorises */
    bool has_tables;
    float tables[4][LEVELS];
    WpRanges matching, covered;

    WpMaskShape shape;
    uint32_t *matches;

    const uint32_t *region;
    const WpView *dst;
    bool adds;
} Task;

typedef struct {
    WpPixel pixels[TILE_WIDTH];
    float distances[TILE_WIDTH], coverage[TILE_WIDTH];
} Rows;

static bool is_matching(WpMatch match, float distance)
{
    return wp_match_holds(match, distance);
}

static bool is_covered(WpMatch match, float distance)
{
    return wp_match_coverage(match, distance) == 1;
}

static void prepare(Task *task, const WpView *src, WpMatch match)
{
    WpFormat format = src->format;
    task->src = wp_view_in(*src, format.space);
    task->match = match;
    task->shape = wp_mask_shape(src->width, src->height);
    task->is_as_loaded = match.criterion == WP_BY_COMPOSITE && format.component > WP_U16;
    if (task->is_as_loaded)
        task->src.space = WP_PERCEPTUAL;
    WpPixel seed = wp_pixel(0, 0, 0, 1);
    if (match.seed)
        wp_row_load(&(WpView){(void *)match.seed, 1, 1, format, task->src.space, false}, 4, 0, 0, 1,
                    (float *)&seed);
    task->seed = task->is_as_loaded ? seed : wp_match_components(seed, format, match.criterion);
    task->has_tables = wp_match_has_tables(match, format);
    for (int c = 0; task->has_tables && c < wp_format_channels(format); c++)
        for (int level = 0; level < LEVELS; level++)
            task->tables[c][level] = wp_match_table_entry(match, format, seed, c, level);
    const float *tables = task->has_tables ? task->tables[0] : NULL;
    int channels = wp_format_channels(format);
    task->matching = wp_ranges_find(tables, channels, match, is_matching);
    task->covered = wp_ranges_find(tables, channels, match, is_covered);
}

WP_INLINE void look_up(const Task *task, const uint8_t *in, int channels, int count,
                       float *restrict out)
{
    for (int i = 0; i < count; i++, in += channels) {
        float distance = task->tables[0][in[0]];
        for (int c = 1; c < channels; c++)
            distance = MAX(distance, task->tables[c][in[c]]);
        out[i] = distance;
    }
}

static void measure_row(const Task *task, int x, int y, int count, Rows *rows)
{
    WpFormat format = task->src.format;
    if (task->has_tables) {
#pragma GCC unroll 4
        for (int channels = 1; channels <= 4; channels++)
            if (channels == wp_format_channels(format))
                look_up(task, wp_view_at(&task->src, x, y), channels, count, rows->distances);
        return;
    }
    wp_row_load(&task->src, 4, x, y, count, (float *)rows->pixels);
    if (task->is_as_loaded) {
        WpMatch composite = {.criterion = WP_BY_COMPOSITE, .transparent = task->match.transparent};
        WpPixel seed = task->seed;
        for (int i = 0; i < count; i++)
            rows->distances[i] = wp_match_distance(composite, seed, rows->pixels[i]);
        return;
    }
    for (int i = 0; i < count; i++)
        rows->distances[i] =
            wp_match_distance(task->match, task->seed,
                              wp_match_components(rows->pixels[i], format, task->match.criterion));
}

static void match_tile(const void *data, WpRect tile, float *scratch)
{
    const Task *task = data;
    Rows *rows = (Rows *)scratch;
    for (int y = tile.y; y < tile.y + tile.height; y++) {
        uint32_t *words = task->matches + wp_mask_index(task->shape, tile.x / WP_WORD_BITS, y);
        int done = wp_ranges_compare(&task->matching, wp_view_at(&task->src, tile.x, y), tile.width,
                                     words);
        measure_row(task, tile.x + done, y, tile.width - done, rows);
        for (int i = done; i < tile.width; i += WP_WORD_BITS) {
            uint32_t word = 0;
            for (int bit = 0; bit < WP_WORD_BITS; bit++)
                word |= (uint32_t)wp_match_holds(task->match, rows->distances[i - done + bit])
                        << bit;
            words[i / WP_WORD_BITS] =
                word & wp_mask_pixels(task->shape, (tile.x + i) / WP_WORD_BITS);
        }
    }
}

/* NOLINTNEXTLINE(readability-non-const-parameter): it misses the write through the task */
void wp_cpu_match(WpBackend *self, const WpView *src, WpMatch match, uint32_t *matches)
{
    if (!wp_backend_ok(self))
        return;
    Task task = {.matches = matches};
    prepare(&task, src, match);
    wp_cpu_run_tiles(self, (WpTiling){src->width, src->height, TILE_WIDTH, TILE_HEIGHT,
                                      sizeof(Rows) / sizeof(float), match_tile, &task});
}

/* Whether any pixel of the region in this row may be covered only in part. */
static bool has_soft_pixels(const Task *task, WpRect tile, int y, const uint32_t *words)
{
    uint32_t covered[TILE_WIDTH / WP_WORD_BITS] = {0}, soft = 0;
    wp_ranges_compare(&task->covered, wp_view_at(&task->src, tile.x, y), tile.width, covered);
    for (int i = 0; i < wp_divide_up(tile.width, WP_WORD_BITS); i++)
        soft |= words[i] & ~covered[i];
    return soft != 0;
}

WP_INLINE void cover_words(WpMatch match, const uint32_t *words, int width, Rows *rows)
{
    for (int i = 0; i < width; i += WP_WORD_BITS) {
        uint32_t word = words[i / WP_WORD_BITS];
        bool is_solid = word == UINT32_MAX && match.softness == 0;
        for (int bit = 0; is_solid && bit < WP_WORD_BITS; bit++)
            rows->coverage[i + bit] = 1;
        for (int bit = 0; !is_solid && word && bit < WP_WORD_BITS; bit++) {
            float share = wp_match_coverage(match, rows->distances[i + bit]);
            share = word >> bit & 1 ? share : 0.0f;
            rows->coverage[i + bit] = MAX(rows->coverage[i + bit], share);
        }
    }
}

static void cover_tile(const void *data, WpRect tile, float *scratch)
{
    const Task *task = data;
    Rows *rows = (Rows *)scratch;
    for (int y = tile.y; y < tile.y + tile.height; y++) {
        const uint32_t *words = task->region + wp_mask_index(task->shape, tile.x / WP_WORD_BITS, y);
        uint32_t any = 0;
        for (int i = 0; i < tile.width; i += WP_WORD_BITS)
            any |= words[i / WP_WORD_BITS];
        bool is_soft = any && task->match.softness > 0 && has_soft_pixels(task, tile, y, words);
        if (is_soft)
            measure_row(task, tile.x, y, tile.width, rows);
        if (task->adds)
            wp_row_load(task->dst, 1, tile.x, y, tile.width, rows->coverage);
        else
            memset(rows->coverage, 0, sizeof rows->coverage);

        if (is_soft)
            cover_words(task->match, words, tile.width, rows);
        else if (any)
            cover_words((WpMatch){0}, words, tile.width, rows);
        wp_row_store(task->dst, 1, tile.x, y, tile.width, rows->coverage);
    }
}

void wp_cpu_cover(WpBackend *self, const WpView *src, WpMatch match, const uint32_t *region,
                  bool adds, const WpView *dst)
{
    if (!wp_backend_ok(self))
        return;
    Task task = {.region = region, .dst = dst, .adds = adds};
    prepare(&task, src, match);
    wp_cpu_run_tiles(self, (WpTiling){src->width, src->height, TILE_WIDTH, TILE_HEIGHT,
                                      sizeof(Rows) / sizeof(float), cover_tile, &task});
}
