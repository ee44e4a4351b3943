#include "writer.h"

#include "cpu/cpu.h"
#include "rect.h"

/* Four doubles. */
enum { MAX_PIXEL_BYTES = 32 };

/* Fewer tiles go faster than GIMP fills a drawable. */
enum { LEAST_TILES_TO_FILL = 16 };

typedef struct {
    WpWriting job;
    WpTiles *tiles;
    WpRect placed;                      /* the image, in the drawable */
    guint8 background[MAX_PIXEL_BYTES]; /* what the drawable holds so far */
} Writer;

static size_t pixel_bytes(const Writer *writer)
{
    return wp_format_bytes(writer->job.image->format);
}

/* The colour of one of the image's tiles, or NULL where it has several. */
static const guint8 *color_of(const Writer *writer, int column, int row)
{
    const WpFlow *flow = writer->job.flow;
    return flow && wp_flow_is_even(flow, column, row)
               ? wp_image_at(flow->result, column * flow->tile_side, row * flow->tile_side)
               : NULL;
}

static int count_tiles_of(const Writer *writer, WpRect tiles, const guint8 *color)
{
    int count = 0;
    for (int row = tiles.y; row < tiles.y + tiles.height; row++) {
        for (int column = tiles.x; column < tiles.x + tiles.width; column++) {
            const guint8 *own = color_of(writer, column, row);
            count += own && memcmp(own, color, pixel_bytes(writer)) == 0;
        }
    }
    return count;
}

/* The one colour, if any, that can be that of most even tiles: Boyer and Moore's vote. */
static const guint8 *find_favourite(const Writer *writer, WpRect tiles)
{
    const guint8 *favourite = NULL;
    for (int i = 0, lead = 0; i < tiles.width * tiles.height; i++) {
        const guint8 *color = color_of(writer, i % tiles.width, i / tiles.width);
        if (color && lead == 0)
            favourite = color;
        if (color)
            lead += memcmp(color, favourite, pixel_bytes(writer)) == 0 ? 1 : -1;
    }
    return favourite;
}

static GimpRGB to_gimp_color(const guint8 *pixel, WpFormat format)
{
    WpPixel rgb = {0};
    g_autoptr(WpBackend) cpu = wp_cpu_new(wp_cpu_best_kernels(), 1);
    cpu->combine(cpu, (WpCombine){.kind = WP_COMBINE_COPY},
                 &(WpView){(void *)pixel, 1, 1, format, WP_PERCEPTUAL, false}, 1,
                 &(WpView){&rgb, 1, 1, {WP_FLOAT, WP_PERCEPTUAL, 3, true}, WP_PERCEPTUAL, false});
    return (GimpRGB){rgb.r, rgb.g, rgb.b, rgb.a};
}

/* GIMP paints a whole drawable in the time of a few tiles. Its rounding and colour management may
 * make another colour of it, so what it did is read back. */
static void lay_background(Writer *writer)
{
    WpRect bounds = wp_tiles_bounds(writer->tiles), tiles = wp_rect_tiles(bounds, wp_tiles_side());
    if (memcmp(&bounds, &writer->placed, sizeof bounds) != 0)
        return;
    const guint8 *favourite = find_favourite(writer, tiles);
    if (!favourite || count_tiles_of(writer, tiles, favourite) <
                          count_tiles_of(writer, tiles, writer->background) + LEAST_TILES_TO_FILL)
        return;
    GimpRGB color = to_gimp_color(favourite, writer->job.image->format);
    if (color.a < 1)
        return;
    gimp_context_push();
    gimp_context_set_foreground(&color);
    gimp_drawable_fill(writer->job.drawable, GIMP_FILL_FOREGROUND);
    gimp_context_pop();
    WpTile tile = wp_tile_fetch(writer->tiles, 0, 0);
    memcpy(writer->background, tile.pixels, tile.pixel_bytes);
    wp_tile_release(tile);
}

static void repeat_components(const guint8 *in, size_t bytes, size_t count, size_t copies,
                              guint8 *out)
{
    for (size_t i = 0; i < count * copies; i++)
        memcpy(out + i * bytes, in + i / copies * bytes, bytes);
}

/* `part` is in the image's coordinates, and lies within one of its tiles. */
static void copy_part(const Writer *writer, WpRect part, WpTile tile)
{
    int side = wp_tiles_side();
    bool is_even = color_of(writer, part.x / side, part.y / side) != NULL;
    size_t bytes = pixel_bytes(writer), copies = tile.pixel_bytes / bytes;
    for (int y = part.y; y < part.y + part.height; y++) {
        const guint8 *in = wp_image_at(writer->job.image, part.x, is_even ? y / side * side : y);
        guint8 *out = wp_tile_at(tile, part.x + writer->placed.x, y + writer->placed.y);
        if (copies == 1)
            memcpy(out, in, part.width * bytes);
        else
            repeat_components(in, bytes, part.width, copies, out);
    }
}

/* The image's tiles need not line up with the drawable's. */
static void write_tile(const Writer *writer, int column, int row)
{
    int side = wp_tiles_side();
    WpRect area = wp_rect_intersect(wp_rect_of_tiles((WpRect){column, row, 1, 1}, side),
                                    wp_tiles_bounds(writer->tiles));
    area = wp_rect_moved(wp_rect_intersect(area, writer->placed), -writer->placed.x,
                         -writer->placed.y);
    WpRect own = wp_rect_tiles(area, side);
    if (count_tiles_of(writer, own, writer->background) == own.width * own.height)
        return;
    WpTile tile = wp_tile_new(writer->tiles, writer->job.shadow, column, row);
    for (int i = 0; i < own.width * own.height; i++) {
        WpRect one = {own.x + i % own.width, own.y + i / own.width, 1, 1};
        copy_part(writer, wp_rect_intersect(wp_rect_of_tiles(one, side), area), tile);
    }
    wp_tile_send(tile);
}

void wp_write(WpWriting writing, WpProgress progress)
{
    const WpImage *image = writing.image;
    g_autoptr(WpTiles) tiles = wp_tiles_open(writing.drawable);
    Writer writer = {writing, tiles,
                     .placed = {writing.origin.x, writing.origin.y, image->width, image->height}};
    WpRect area =
        wp_rect_intersect(wp_rect_intersect(writing.area, writer.placed), wp_tiles_bounds(tiles));
    WpRect under = wp_rect_tiles(area, wp_tiles_side());
    for (int row = under.y; row < under.y + under.height; row++) {
        int needed = MIN((row + 1) * wp_tiles_side() - writing.origin.y, image->height);
        if (writing.flow && !wp_flow_await_result(writing.flow, needed))
            return;
        if (row == under.y)
            lay_background(&writer);
        for (int column = under.x; column < under.x + under.width; column++)
            write_tile(&writer, column, row);
        wp_progress_show(progress, (row - under.y + 1.0) / under.height);
    }
}

void wp_write_drawable(gint32 drawable, const WpImage *image)
{
    wp_write((WpWriting){drawable, image, .area = {0, 0, image->width, image->height}},
             WP_NO_PROGRESS);
}
