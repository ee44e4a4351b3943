#include "writer.h"

#include "core/backend/cpu/convert.h"
#include "core/base/rect.h"
#include "pdb.h"

/* Four doubles. */
enum { MAX_PIXEL_BYTES = 32 };

/* Fewer tiles go faster than GIMP fills a drawable. */
enum { LEAST_TILES_TO_FILL = 16 };

typedef struct {
    WpWriting job;
    WpTiles *tiles;
    WpRect placed;                      /* the image, in the drawable */
    guint8 background[MAX_PIXEL_BYTES]; /* what the drawable holds so far */
    WpRect left;                        /* the tiles of this row that have not been looked at */
    WpTile next;                        /* to send; without pixels at the end of the row */
} Writer;

static size_t pixel_bytes(const Writer *writer)
{
    return wp_format_bytes(writer->job.image->format);
}

/* The colour of one of the image's tiles, or NULL where it has several. */
static const guint8 *color_of(const Writer *writer, int column, int row)
{
    return writer->job.stream ? wp_uniform_tile_color(&writer->job.stream->sink, column, row)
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

static WpPixel to_perceptual(const guint8 *pixel, WpFormat format)
{
    double aligned[MAX_PIXEL_BYTES / sizeof(double)]; /* which a record's pixels are not */
    memcpy(aligned, pixel, wp_format_bytes(format));
    return wp_image_pixel(&(WpImage){(guint8 *)aligned, 1, 1, format}, (WpPoint){0, 0},
                          WP_PERCEPTUAL);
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
    WpPixel color = to_perceptual(favourite, writer->job.image->format);
    if (color.a < 1)
        return;
    gimp_context_push();
    wp_pdb_set_foreground(writer->job.drawable, color);
    gimp_drawable_fill(writer->job.drawable, GIMP_FILL_FOREGROUND);
    gimp_context_pop();
    WpTile tile = wp_tile_fetch(writer->tiles, 0, 0, (WpIdleWork){0});
    memcpy(writer->background, tile.pixels, tile.pixel_bytes);
    wp_tile_release(tile);
}

static void repeat(const guint8 *in, size_t bytes, size_t copies, guint8 *out)
{
    for (size_t i = 0; i < copies; i++)
        memcpy(out + i * bytes, in, bytes);
}

/* `part` is in the image's coordinates, and lies within one of its tiles. */
static void copy_part(const Writer *writer, WpRect part, WpTile tile)
{
    const guint8 *color = color_of(writer, part.x / wp_tiles_side(), part.y / wp_tiles_side());
    size_t bytes = pixel_bytes(writer), copies = tile.pixel_bytes / bytes;
    guint8 *first = wp_tile_at(tile, part.x + writer->placed.x, part.y + writer->placed.y);
    if (color)
        repeat(color, bytes, part.width * copies, first);
    for (int y = color ? 1 : 0; y < part.height; y++) {
        const guint8 *in = color ? first : wp_image_at(writer->job.image, part.x, part.y + y);
        guint8 *out = first + y * tile.pitch;
        if (color || copies == 1)
            memcpy(out, in, part.width * tile.pixel_bytes);
        else
            for (int x = 0; x < part.width; x++)
                repeat(in + x * bytes, bytes, copies, out + x * tile.pixel_bytes);
    }
}

/* It has no pixels where the drawable is right as it is. The image's tiles need not line up with
 * the drawable's. */
static WpTile make_tile(const Writer *writer, int column, int row)
{
    int side = wp_tiles_side();
    WpRect area = wp_rect_intersect(wp_rect_of_tiles((WpRect){column, row, 1, 1}, side),
                                    wp_tiles_bounds(writer->tiles));
    area = wp_rect_moved(wp_rect_intersect(area, writer->placed), -writer->placed.x,
                         -writer->placed.y);
    WpRect own = wp_rect_tiles(area, side);
    if (count_tiles_of(writer, own, writer->background) == own.width * own.height)
        return (WpTile){0};
    WpTile tile = wp_tile_new(writer->tiles, column, row);
    for (int i = 0; i < own.width * own.height; i++) {
        WpRect one = {own.x + i % own.width, own.y + i / own.width, 1, 1};
        copy_part(writer, wp_rect_intersect(wp_rect_of_tiles(one, side), area), tile);
    }
    return tile;
}

static void make_next_tile(void *data)
{
    Writer *writer = data;
    writer->next = (WpTile){0};
    for (WpRect *left = &writer->left; !writer->next.pixels && left->width > 0; left->width--)
        writer->next = make_tile(writer, left->x++, left->y);
}

void wp_write(WpWriting writing, WpProgress progress)
{
    const WpImage *image = writing.image;
    g_autoptr(WpTiles) tiles = wp_tiles_open(writing.drawable, writing.shadow);
    Writer writer = {writing, tiles,
                     .placed = {writing.origin.x, writing.origin.y, image->width, image->height}};
    WpRect area =
        wp_rect_intersect(wp_rect_intersect(writing.area, writer.placed), wp_tiles_bounds(tiles));
    WpRect under = wp_rect_tiles(area, wp_tiles_side());
    for (int row = under.y; row < under.y + under.height; row++) {
        int needed = MIN((row + 1) * wp_tiles_side() - writing.origin.y, image->height);
        if (writing.stream && !wp_row_stream_await_result(writing.stream, needed))
            return;
        if (row == under.y)
            lay_background(&writer);
        writer.left = (WpRect){under.x, row, under.width, 1};
        for (make_next_tile(&writer); writer.next.pixels;)
            wp_tile_send(tiles, writer.next, (WpIdleWork){make_next_tile, &writer});
        wp_progress_show(progress, (row - under.y + 1.0) / under.height);
    }
}

void wp_write_drawable(WpItem drawable, const WpImage *image)
{
    wp_write((WpWriting){drawable, image, .area = {0, 0, image->width, image->height}},
             WP_NO_PROGRESS);
}
