#include "scout.h"

#include "cpu/cpu.h"
#include "maths/runs.h"
#include "ops/fill.h"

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
    WpMatch match;
    GError *error;
} Scout;

static void scout_clear(Scout *scout)
{
    for (int i = 0; i < scout->columns * scout->rows; i++) {
        wp_image_free(scout->tiles[i].pixels);
        g_free(scout->tiles[i].open);
    }
    g_free(scout->tiles);
    wp_backend_free(scout->cpu);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Scout, scout_clear)

bool wp_scout_applies(const WpRecipe *recipe)
{
    const WpStep *step = wp_recipe_step(recipe, 0);
    return recipe->steps->len == 1 && step->op == &wp_op_fill &&
           wp_fill_is_seeded(&step->options) && recipe->job.values[WP_JOB_DEVICE].is_auto &&
           wp_recipe_target(recipe) != WP_TARGET_REPLACE;
}

static WpRect tiles_area(const Scout *scout, WpRect tiles)
{
    int side = scout->source.tile_side, x = tiles.x * side, y = tiles.y * side;
    return (WpRect){x, y, MIN(tiles.width * side, scout->source.width - x),
                    MIN(tiles.height * side, scout->source.height - y)};
}

static Tile *read_tile(Scout *scout, int column, int row)
{
    Tile *tile = &scout->tiles[row * scout->columns + column];
    if (!tile->pixels && !scout->error)
        tile->pixels = scout->source.read(tiles_area(scout, (WpRect){column, row, 1, 1}),
                                          scout->source.data, &scout->error);
    return tile->pixels ? tile : NULL;
}

/* Pixels of one word of the whole source's mask, at which the region may go on. */
typedef struct {
    int column, y;
    uint32_t bits;
} Lead;

/* Takes the open runs that hold any of the lead's pixels, and returns them. */
static uint32_t enter(Scout *scout, Lead lead)
{
    int side = scout->source.tile_side, x = lead.column * WP_WORD_BITS;
    if (x < 0 || lead.y < 0 || x >= scout->source.width || lead.y >= scout->source.height)
        return 0;
    Tile *tile = read_tile(scout, x / side, lead.y / side);
    if (!tile)
        return 0;
    WpMaskShape shape = wp_mask_shape(tile->pixels->width, tile->pixels->height);
    if (!tile->open) {
        scout->budget--;
        tile->open = g_new0(uint32_t, wp_mask_index(shape, 0, shape.height));
        scout->cpu->match(scout->cpu, (WpView[]){wp_image_view(tile->pixels)}, scout->match,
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

static void explore(Scout *scout, WpPoint seed, bool diagonal)
{
    int side = scout->source.tile_side;
    Tile *home = read_tile(scout, seed.x / side, seed.y / side);
    if (!home)
        return;
    home->reached = true;
    const void *color = wp_image_at(home->pixels, seed.x % side, seed.y % side);
    if (scout->match.seed &&
        memcmp(color, scout->match.seed, wp_format_bytes(home->pixels->format)) != 0)
        for (int i = 0; i < scout->columns * scout->rows; i++)
            g_clear_pointer(&scout->tiles[i].open, g_free);
    scout->match.seed = color;

    g_autoptr(GArray) leads = g_array_new(FALSE, FALSE, sizeof(Lead));
    g_array_append_vals(leads, &(Lead){seed.x / WP_WORD_BITS, seed.y, 1U << seed.x % WP_WORD_BITS},
                        1);
    while (leads->len > 0 && scout->budget >= 0) {
        Lead lead = g_array_index(leads, Lead, leads->len - 1);
        g_array_set_size(leads, leads->len - 1);
        lead.bits = enter(scout, lead);
        if (lead.bits)
            add_leads(leads, lead, diagonal);
    }
}

/* Reads the neighbours that the paint can grow into, and returns the tiles that the result needs.
 */
static WpRect surround(Scout *scout, bool grows, int reach)
{
    int left = scout->columns, top = scout->rows, right = 0, bottom = 0;
    for (int i = 0; i < scout->columns * scout->rows; i++) {
        int column = i % scout->columns, row = i / scout->columns;
        if (!scout->tiles[i].reached)
            continue;
        for (int k = 0; grows && k < 9; k++)
            read_tile(scout, CLAMP(column + k % 3 - 1, 0, scout->columns - 1),
                      CLAMP(row + k / 3 - 1, 0, scout->rows - 1));
        left = MIN(left, column);
        top = MIN(top, row);
        right = MAX(right, column + 1);
        bottom = MAX(bottom, row + 1);
    }
    int margin = wp_divide_up(reach, scout->source.tile_side);
    left = MAX(0, left - margin);
    top = MAX(0, top - margin);
    return (WpRect){left, top, MIN(scout->columns, right + margin) - left,
                    MIN(scout->rows, bottom + margin) - top};
}

static WpImage *assemble(const Scout *scout, WpRect tiles, GError **error)
{
    WpRect area = tiles_area(scout, tiles);
    WpImage *image = NULL;
    for (int i = 0; i < tiles.width * tiles.height; i++) {
        int column = i % tiles.width, row = i / tiles.width, side = scout->source.tile_side;
        const WpImage *tile =
            scout->tiles[(tiles.y + row) * scout->columns + tiles.x + column].pixels;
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

WpImage *wp_scout(const WpRecipe *recipe, WpTileSource source, WpRect *area, GError **error)
{
    const WpOptions *options = &wp_recipe_step(recipe, 0)->options;
    g_auto(WpFlood) flood = wp_fill_describe(options, (WpPoint){0, 0});
    g_auto(Scout) scout = {source, wp_divide_up(source.width, source.tile_side),
                           wp_divide_up(source.height, source.tile_side),
                           .cpu = wp_cpu_new(wp_cpu_best_kernels(), 1), .match = flood.match};
    scout.tiles = g_new0(Tile, (size_t)scout.columns * scout.rows);
    scout.budget = MAX(LEAST_BUDGET, scout.columns * scout.rows / SHARE_OF_TILES);
    scout.match.limit += WP_LIKENESS_DOUBT; /* so that it holds the region however ties fall */

    for (guint i = 0; i < flood.seeds->len && scout.budget >= 0; i++)
        explore(&scout, g_array_index(flood.seeds, WpPoint, i), flood.rule.diagonal);
    WpRect tiles = {0};
    if (scout.budget >= 0)
        tiles = surround(&scout, flood.rule.grow > 0, wp_fill_margin(options));
    if (scout.error)
        g_propagate_error(error, scout.error);
    if (scout.error || !wp_backend_finish(scout.cpu, error) || scout.budget < 0)
        return NULL;
    *area = tiles_area(&scout, tiles);
    return assemble(&scout, tiles, error);
}
