#include "bounds.h"

#include "core/backend/cpu/cpu.h"
#include "core/backend/primitives/similarity-mask.h"
#include "core/maths/masks/runs.h"

/* Giving up wastes what has been read, so it comes early. */
enum { SHARE_OF_TILES = 32, LEAST_BUDGET = 4 };

typedef struct {
    WpImage *pixels;
    uint32_t *open; /* for the seed at hand: what matches it and has not been visited */
    bool reached;
} Tile;

typedef struct {
    WpTileSource source;
    int columns, rows;
    Tile *tiles;
    int budget; /* of tiles to compare */
    WpBackend *cpu;
    WpSimilarity match;
    GError *error;
} Bounds;

static void scout_clear(Bounds *bounds)
{
    for (int i = 0; i < bounds->columns * bounds->rows; i++) {
        wp_image_free(bounds->tiles[i].pixels);
        g_free(bounds->tiles[i].open);
    }
    g_free(bounds->tiles);
    wp_backend_free(bounds->cpu);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Bounds, scout_clear)

static WpRect tiles_area(const Bounds *bounds, WpRect tiles)
{
    int side = bounds->source.tile_side, x = tiles.x * side, y = tiles.y * side;
    return (WpRect){x, y, MIN(tiles.width * side, bounds->source.width - x),
                    MIN(tiles.height * side, bounds->source.height - y)};
}

static Tile *read_tile(Bounds *bounds, int column, int row)
{
    Tile *tile = &bounds->tiles[row * bounds->columns + column];
    if (!tile->pixels && !bounds->error)
        tile->pixels = bounds->source.read(tiles_area(bounds, (WpRect){column, row, 1, 1}),
                                           bounds->source.data, &bounds->error);
    return tile->pixels ? tile : NULL;
}

/* Pixels of one word of the whole source's mask, at which the region may go on. */
typedef struct {
    int column, y;
    uint32_t bits;
} Lead;

/* Takes the open runs that hold any of the lead's pixels, and returns them. */
static uint32_t enter(Bounds *bounds, Lead lead)
{
    int side = bounds->source.tile_side, x = lead.column * WP_WORD_BITS;
    if (x < 0 || lead.y < 0 || x >= bounds->source.width || lead.y >= bounds->source.height)
        return 0;
    Tile *tile = read_tile(bounds, x / side, lead.y / side);
    if (!tile)
        return 0;
    WpMaskShape shape = wp_mask_shape(tile->pixels->width, tile->pixels->height);
    if (!tile->open) {
        bounds->budget--;
        tile->open = g_new0(uint32_t, wp_mask_index(shape, 0, shape.height));
        wp_similarity_mask(bounds->cpu, (WpView[]){wp_image_view(tile->pixels)}, bounds->match,
                           tile->open);
    }
    uint32_t *word = &tile->open[wp_mask_index(shape, x % side / WP_WORD_BITS, lead.y % side)];
    uint32_t taken = 0;
    for (uint32_t rest = *word; rest & lead.bits; rest &= ~wp_lowest_run(rest))
        if (wp_lowest_run(rest) & lead.bits)
            taken |= wp_lowest_run(rest);
    *word &= ~taken;
    tile->reached |= taken != 0;
    return taken;
}

static void add_leads(GArray *leads, Lead taken, bool diagonal)
{
    const int last = WP_WORD_BITS - 1;
    uint32_t beside = taken.bits | (diagonal ? taken.bits << 1 | taken.bits >> 1 : 0);
    for (int dy = -1; dy <= 1; dy++) {
        bool sideways = diagonal || dy == 0;
        Lead next[] = {{taken.column - 1, taken.y + dy, sideways ? taken.bits << last : 0},
                       {taken.column, taken.y + dy, dy ? beside : 0},
                       {taken.column + 1, taken.y + dy, sideways ? taken.bits >> last : 0}};
        for (size_t i = 0; i < G_N_ELEMENTS(next); i++)
            if (next[i].bits)
                g_array_append_val(leads, next[i]);
    }
}

static void explore(Bounds *bounds, WpPoint seed, bool diagonal)
{
    int side = bounds->source.tile_side;
    Tile *home = read_tile(bounds, seed.x / side, seed.y / side);
    if (!home)
        return;
    home->reached = true;
    const void *color = wp_image_at(home->pixels, seed.x % side, seed.y % side);
    if (bounds->match.seed &&
        memcmp(color, bounds->match.seed, wp_format_bytes(home->pixels->format)) != 0)
        for (int i = 0; i < bounds->columns * bounds->rows; i++)
            g_clear_pointer(&bounds->tiles[i].open, g_free);
    bounds->match.seed = color;

    g_autoptr(GArray) leads = g_array_new(FALSE, FALSE, sizeof(Lead));
    g_array_append_vals(leads, &(Lead){seed.x / WP_WORD_BITS, seed.y, 1U << seed.x % WP_WORD_BITS},
                        1);
    while (leads->len > 0 && bounds->budget >= 0) {
        Lead lead = g_array_index(leads, Lead, leads->len - 1);
        g_array_set_size(leads, leads->len - 1);
        lead.bits = enter(bounds, lead);
        if (lead.bits)
            add_leads(leads, lead, diagonal);
    }
}

/* Reads the neighbours that the paint can grow into, or whose lines tell of a gap. Returns the
 * tiles that the result needs. */
static WpRect surround(Bounds *bounds, bool grows, int reach)
{
    int left = bounds->columns, top = bounds->rows, right = 0, bottom = 0;
    for (int i = 0; i < bounds->columns * bounds->rows; i++) {
        int column = i % bounds->columns, row = i / bounds->columns;
        if (!bounds->tiles[i].reached)
            continue;
        for (int k = 0; grows && k < 9; k++)
            read_tile(bounds, CLAMP(column + k % 3 - 1, 0, bounds->columns - 1),
                      CLAMP(row + k / 3 - 1, 0, bounds->rows - 1));
        left = MIN(left, column);
        top = MIN(top, row);
        right = MAX(right, column + 1);
        bottom = MAX(bottom, row + 1);
    }
    int margin = wp_divide_up(reach, bounds->source.tile_side);
    left = MAX(0, left - margin);
    top = MAX(0, top - margin);
    return (WpRect){left, top, MIN(bounds->columns, right + margin) - left,
                    MIN(bounds->rows, bottom + margin) - top};
}

static WpImage *assemble(const Bounds *bounds, WpRect tiles, GError **error)
{
    WpRect area = tiles_area(bounds, tiles);
    WpImage *image = NULL;
    for (int i = 0; i < tiles.width * tiles.height; i++) {
        int column = i % tiles.width, row = i / tiles.width, side = bounds->source.tile_side;
        const WpImage *tile =
            bounds->tiles[(tiles.y + row) * bounds->columns + tiles.x + column].pixels;
        if (tile && !image) {
            image = wp_image_new(area.width, area.height, tile->format, error);
            if (!image)
                return NULL;
            memset(image->pixels, 0, wp_image_bytes(image));
        }
        if (tile)
            wp_image_paste(image, tile, column * side, row * side);
    }
    return image;
}

WpImage *wp_bounds_read(WpFlood flood, int margin, WpTileSource source, WpRect *area,
                        GError **error)
{
    g_auto(Bounds) bounds = {source, wp_divide_up(source.width, source.tile_side),
                             wp_divide_up(source.height, source.tile_side),
                             .cpu = wp_cpu_new(wp_cpu_best_kernels(), 1), .match = flood.match};
    bounds.tiles = g_new0(Tile, (size_t)bounds.columns * bounds.rows);
    bounds.budget = MAX(LEAST_BUDGET, bounds.columns * bounds.rows / SHARE_OF_TILES);
    bounds.match.limit += WP_SIMILARITY_DOUBT; /* so that it holds the region however ties fall */

    for (guint i = 0; i < flood.seeds->len && bounds.budget >= 0; i++)
        explore(&bounds, g_array_index(flood.seeds, WpPoint, i), flood.rule.diagonal);
    WpRect tiles = {0};
    if (bounds.budget >= 0)
        tiles = surround(&bounds, flood.rule.grow || flood.rule.gap, margin);
    if (bounds.error)
        g_propagate_error(error, bounds.error);
    if (bounds.error || !wp_backend_finish(bounds.cpu, error) || bounds.budget < 0)
        return NULL;
    *area = tiles_area(&bounds, tiles);
    return assemble(&bounds, tiles, error);
}
