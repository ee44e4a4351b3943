#include "reader.h"

#include "core/base/rect.h"
#include "core/ops/fill.h"
#include "formats.h"
#include "pdb.h"
#include "tiles.h"

struct WpReader {
    WpTiles *tiles;
    WpItem owned; /* or WP_NONE */
    WpFormat format;
    bool is_indexed;
    WpColormap map;
};

WpReader *wp_reader_new(WpItem drawable, bool owns, GError **error)
{
    g_autoptr(WpReader) reader = g_new0(WpReader, 1);
    reader->tiles = wp_tiles_open(drawable, false);
    reader->owned = owns ? drawable : WP_NONE;
    if (!wp_drawable_format(drawable, &reader->format, error))
        return NULL;
    reader->is_indexed = gimp_drawable_is_indexed(drawable);
    if (reader->is_indexed) {
        reader->map = wp_pdb_colormap(gimp_item_get_image(drawable));
        reader->format.colors = 3;
    }
    return g_steal_pointer(&reader);
}

void wp_reader_free(WpReader *reader)
{
    wp_tiles_close(reader->tiles);
    if (reader->owned != WP_NONE)
        gimp_item_delete(reader->owned);
    g_free(reader);
}

WpFormat wp_reader_format(const WpReader *reader)
{
    return reader->format;
}

static void look_up_colors(const WpReader *reader, const guint8 *in, int count, guint8 *out)
{
    for (int i = 0; i < count; i++) {
        memcpy(out, reader->map.colors[*in++], sizeof *reader->map.colors);
        out += sizeof *reader->map.colors;
        if (reader->format.has_alpha)
            *out++ = *in++;
    }
}

/* An area of the drawable, on its way into an image whose corner is at `origin`. */
typedef struct {
    WpReader *reader;
    WpRect wanted;
    WpImage *image;
    WpPoint origin;
    WpTile last; /* fetched, and not yet copied */
} Reading;

static void copy_last_tile(void *data)
{
    Reading *reading = data;
    WpTile tile = reading->last;
    WpRect part = wp_rect_intersect(tile.area, reading->wanted);
    for (int y = part.y; y < part.y + part.height; y++) {
        guint8 *out =
            wp_image_at(reading->image, part.x - reading->origin.x, y - reading->origin.y);
        if (reading->reader->is_indexed)
            look_up_colors(reading->reader, wp_tile_at(tile, part.x, y), part.width, out);
        else
            memcpy(out, wp_tile_at(tile, part.x, y), part.width * tile.pixel_bytes);
    }
    wp_tile_release(tile);
}

static void read_area(Reading reading, WpRowStream *stream, WpProgress progress)
{
    int side = wp_tiles_side();
    WpRect under = wp_rect_tiles(reading.wanted, side);
    for (int row = under.y; row < under.y + under.height; row++) {
        for (int column = under.x; column < under.x + under.width; column++)
            reading.last =
                wp_tile_fetch(reading.reader->tiles, column, row,
                              (WpIdleWork){column > under.x ? copy_last_tile : NULL, &reading});
        copy_last_tile(&reading);
        if (stream && !wp_row_stream_arrive(stream, (row + 1) * side - reading.origin.y))
            return;
        wp_progress_show(progress, (row - under.y + 1.0) / under.height);
    }
}

void wp_reader_fill(WpReader *reader, WpImage *image, WpPoint origin, WpRowStream *stream,
                    WpProgress progress)
{
    WpRect wanted = {origin.x, origin.y, image->width, image->height};
    read_area((Reading){reader, wanted, image, .origin = origin}, stream, progress);
}

static WpImage *read_part(WpRect part, void *reader, GError **error)
{
    WpImage *image = wp_image_new(part.width, part.height, wp_reader_format(reader), error);
    if (image)
        wp_reader_fill(reader, image, (WpPoint){part.x, part.y}, NULL, WP_NO_PROGRESS);
    return image;
}

WpImage *wp_reader_read_bounds(WpReader *reader, const WpRecipe *recipe, WpRect *part,
                               GError **error)
{
    WpRect bounds = wp_tiles_bounds(reader->tiles);
    return wp_fill_read_bounds(
        recipe, (WpTileSource){bounds.width, bounds.height, wp_tiles_side(), read_part, reader},
        part, error);
}

WpRect wp_drawable_area(WpItem drawable)
{
    WpRect area = {0, 0, gimp_drawable_get_width(drawable), gimp_drawable_get_height(drawable)};
    gimp_drawable_get_offsets(drawable, &area.x, &area.y);
    return area;
}

WpImage *wp_read_drawable(WpItem drawable, GError **error)
{
    g_autoptr(WpReader) reader = wp_reader_new(drawable, false, error);
    return reader ? read_part(wp_tiles_bounds(reader->tiles), reader, error) : NULL;
}

WpRect wp_selection_bounds(WpDocument image)
{
    gboolean any = FALSE;
    int x1 = 0, y1 = 0, x2 = 0, y2 = 0;
    gimp_selection_bounds(image, &any, &x1, &y1, &x2, &y2);
    return (WpRect){x1, y1, x2 - x1, y2 - y1};
}

WpImage *wp_read_selection(WpDocument image, WpRect area, GError **error)
{
    g_autoptr(WpReader) reader = wp_reader_new(gimp_image_get_selection(image), false, error);
    WpImage *selection =
        reader ? wp_image_new(area.width, area.height, reader->format, error) : NULL;
    if (!selection)
        return NULL;
    memset(selection->pixels, 0, wp_image_bytes(selection));
    WpRect wanted = wp_rect_intersect(wp_selection_bounds(image), area);
    read_area((Reading){reader, wanted, selection, .origin = {area.x, area.y}}, NULL,
              WP_NO_PROGRESS);
    return selection;
}
