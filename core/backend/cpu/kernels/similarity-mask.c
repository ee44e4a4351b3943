/* Comparing pixels with a fill's seed. */
#include "core/backend/cpu/simd/isa.h"
#include "core/backend/cpu/simd/ranges.h"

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
    uint32_t *matches;

    const uint32_t *region;
    const WpView *dst;
    bool adds;
} Pass;

typedef struct {
    WpPixel pixels[TILE_WIDTH];
    float distances[TILE_WIDTH], coverage[TILE_WIDTH];
} Rows;

static bool is_matching(WpSimilarity match, float distance)
{
    return wp_similarity_holds(match, distance);
}

static bool is_covered(WpSimilarity match, float distance)
{
    return wp_similarity_coverage(match, distance) == 1;
}

static void prepare(Pass *pass, const WpView *src, WpSimilarity match)
{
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

static void measure_row(const Pass *pass, int x, int y, int count, Rows *rows)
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

static void match_tile(const void *data, WpRect tile, float *scratch)
{
    const Pass *pass = data;
    Rows *rows = (Rows *)scratch;
    for (int y = tile.y; y < tile.y + tile.height; y++) {
        uint32_t *words = pass->matches + wp_mask_index(pass->shape, tile.x / WP_WORD_BITS, y);
        int done = wp_ranges_compare(&pass->matching, wp_view_at(&pass->src, tile.x, y), tile.width,
                                     words);
        measure_row(pass, tile.x + done, y, tile.width - done, rows);
        for (int i = done; i < tile.width; i += WP_WORD_BITS) {
            uint32_t word = 0;
            for (int bit = 0; bit < WP_WORD_BITS; bit++)
                word |= (uint32_t)wp_similarity_holds(pass->match, rows->distances[i - done + bit])
                        << bit;
            words[i / WP_WORD_BITS] =
                word & wp_mask_pixels(pass->shape, (tile.x + i) / WP_WORD_BITS);
        }
    }
}

/* NOLINTNEXTLINE(readability-non-const-parameter): it misses the write through the task */
void wp_cpu_match(WpBackend *self, const WpView *src, WpSimilarity match, uint32_t *matches)
{
    if (!wp_backend_ok(self))
        return;
    Pass pass = {.matches = matches};
    prepare(&pass, src, match);
    wp_cpu_run_tiles(self, (WpTiling){src->width, src->height, TILE_WIDTH, TILE_HEIGHT,
                                      sizeof(Rows) / sizeof(float), match_tile, &pass});
}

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
        const uint32_t *words = pass->region + wp_mask_index(pass->shape, tile.x / WP_WORD_BITS, y);
        uint32_t any = 0;
        for (int i = 0; i < tile.width; i += WP_WORD_BITS)
            any |= words[i / WP_WORD_BITS];
        bool is_soft = any && pass->match.softness > 0 && has_soft_pixels(pass, tile, y, words);
        if (is_soft)
            measure_row(pass, tile.x, y, tile.width, rows);
        if (pass->adds)
            wp_row_load(pass->dst, 1, tile.x, y, tile.width, rows->coverage);
        else
            memset(rows->coverage, 0, sizeof rows->coverage);

        if (is_soft)
            cover_words(pass->match, words, tile.width, rows);
        else if (any)
            cover_words((WpSimilarity){0}, words, tile.width, rows);
        wp_row_store(pass->dst, 1, tile.x, y, tile.width, rows->coverage);
    }
}

void wp_cpu_cover(WpBackend *self, const WpView *src, WpSimilarity match, const uint32_t *region,
                  bool adds, const WpView *dst)
{
    if (!wp_backend_ok(self))
        return;
    Pass pass = {.region = region, .dst = dst, .adds = adds};
    prepare(&pass, src, match);
    wp_cpu_run_tiles(self, (WpTiling){src->width, src->height, TILE_WIDTH, TILE_HEIGHT,
                                      sizeof(Rows) / sizeof(float), cover_tile, &pass});
}
