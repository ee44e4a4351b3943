/* The tile calls are deprecated, but they belong to 2.10's stable ABI, are up to twice as fast as
 * GeglBuffer, and spare each call GEGL's start-up. No other file uses them. */
#define GIMP_DISABLE_DEPRECATION_WARNINGS

#include "tiles.h"

#include <glib/gi18n-lib.h>

#include "fill/scout.h"

/* gimp_drawable_get_format() would start babl only to turn this name into a pointer. */
static char *format_name(gint32 drawable)
{
    int count = 0;
    GimpParam *values = gimp_run_procedure("gimp-drawable-get-format", &count, GIMP_PDB_DRAWABLE,
                                           drawable, GIMP_PDB_END);
    char *name = g_strdup(count > 1 && values[1].data.d_string ? values[1].data.d_string : "");
    gimp_destroy_params(values, count);
    return name;
}

static bool find_format(gint32 drawable, WpFormat *format, GError **error)
{
    static const char *const endings[] = {
        [WP_U8] = " u8",     [WP_U16] = " u16",     [WP_U32] = " u32",
        [WP_HALF] = " half", [WP_FLOAT] = " float", [WP_DOUBLE] = " double"};
    *format = (WpFormat){WP_U8, WP_PERCEPTUAL, gimp_drawable_is_rgb(drawable) ? 3 : 1,
                         gimp_drawable_has_alpha(drawable)};
    if (gimp_drawable_is_indexed(drawable))
        return true;

    g_autofree char *name = format_name(drawable);
    format->space = strchr(name, '\'') ? WP_PERCEPTUAL : WP_LINEAR;
    for (format->component = WP_U8; format->component <= WP_DOUBLE; format->component++)
        if (g_str_has_suffix(name, endings[format->component]))
            return true;
    g_set_error(error, WP_ERROR, WP_ERROR_INPUT, _("The pixel format \"%s\" is unknown"), name);
    return false;
}

WpFormat wp_tiles_layer_format(gint32 image)
{
    /* Precisions count in hundreds, with 50 added for perceptual and a gap at 400. */
    GimpPrecision precision = gimp_image_get_precision(image);
    int component = (int)precision / 100 - (precision < GIMP_PRECISION_HALF_LINEAR ? 1 : 2);
    return (WpFormat){(WpComponent)component, precision % 100 ? WP_PERCEPTUAL : WP_LINEAR,
                      gimp_image_base_type(image) == GIMP_GRAY ? 1 : 3, true};
}

static WpRect tile_area(const GimpTile *tile, int column, int row)
{
    return (WpRect){column * (int)gimp_tile_width(), row * (int)gimp_tile_height(),
                    (int)tile->ewidth, (int)tile->eheight};
}

static bool intersect(WpRect a, WpRect b, WpRect *both)
{
    return gimp_rectangle_intersect(a.x, a.y, a.width, a.height, b.x, b.y, b.width, b.height,
                                    &both->x, &both->y, &both->width, &both->height);
}

/* The columns and rows of the tiles that an area touches. */
static WpRect tiles_under(WpRect area)
{
    int width = (int)gimp_tile_width(), height = (int)gimp_tile_height();
    return (WpRect){area.x / width, area.y / height,
                    (area.x + area.width - 1) / width - area.x / width + 1,
                    (area.y + area.height - 1) / height - area.y / height + 1};
}

/* Copies `wanted`, in the drawable's coordinates, into an image whose corner is at (left, top). */
static void read_area(GimpDrawable *tiles, WpRect wanted, WpImage *image, int left, int top,
                      WpProgress progress)
{
    WpRect under = tiles_under(wanted);
    for (int row = under.y; row < under.y + under.height; row++) {
        for (int column = under.x; column < under.x + under.width; column++) {
            GimpTile *tile = gimp_drawable_get_tile(tiles, FALSE, row, column);
            WpRect area = tile_area(tile, column, row), part;
            intersect(area, wanted, &part);
            gimp_tile_ref(tile);
            for (int y = part.y; y < part.y + part.height; y++) {
                size_t first = (size_t)(y - area.y) * area.width + (part.x - area.x);
                memcpy(wp_image_at(image, part.x - left, y - top), tile->data + first * tile->bpp,
                       (size_t)part.width * tile->bpp);
            }
            gimp_tile_unref(tile, FALSE);
        }
        wp_progress_show(progress, (row - under.y + 1.0) / under.height);
    }
}

typedef struct {
    GimpDrawable *tiles;
    WpFormat format;
    bool is_indexed;
    guint8 palette[256][3];
} Reader;

static void reader_clear(Reader *reader)
{
    if (reader->tiles)
        gimp_drawable_detach(reader->tiles);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reader, reader_clear)

static bool reader_open(Reader *reader, gint32 drawable, GError **error)
{
    reader->tiles = gimp_drawable_get(drawable);
    reader->is_indexed = gimp_drawable_is_indexed(drawable);
    int count = 0;
    g_autofree guchar *map =
        reader->is_indexed ? gimp_image_get_colormap(gimp_item_get_image(drawable), &count) : NULL;
    if (map)
        memcpy(reader->palette, map, MIN(sizeof reader->palette, count * sizeof *reader->palette));
    return find_format(drawable, &reader->format, error);
}

static WpImage *look_up_colors(const Reader *reader, const WpImage *indices, GError **error)
{
    WpFormat format = indices->format;
    format.colors = 3;
    WpImage *colors = wp_image_new(indices->width, indices->height, format, error);
    if (!colors)
        return NULL;

    const guint8 *in = indices->pixels;
    guint8 *out = colors->pixels;
    for (size_t i = 0; i < (size_t)indices->width * indices->height; i++) {
        memcpy(out, reader->palette[*in++], sizeof *reader->palette);
        out += sizeof *reader->palette;
        if (format.has_alpha)
            *out++ = *in++;
    }
    return colors;
}

static WpImage *read_part(const Reader *reader, WpRect part, WpProgress progress, GError **error)
{
    g_autoptr(WpImage) image = wp_image_new(part.width, part.height, reader->format, error);
    if (!image)
        return NULL;
    read_area(reader->tiles, part, image, part.x, part.y, progress);
    return reader->is_indexed ? look_up_colors(reader, image, error) : g_steal_pointer(&image);
}

WpImage *wp_tiles_read(gint32 drawable, WpProgress progress, GError **error)
{
    g_auto(Reader) reader = {0};
    if (!reader_open(&reader, drawable, error))
        return NULL;
    return read_part(&reader, (WpRect){0, 0, (int)reader.tiles->width, (int)reader.tiles->height},
                     progress, error);
}

static WpImage *read_tile(WpRect tile, void *reader, GError **error)
{
    return read_part(reader, tile, WP_NO_PROGRESS, error);
}

WpImage *wp_tiles_scout(gint32 drawable, const WpRecipe *recipe, WpRect *part, GError **error)
{
    g_auto(Reader) reader = {0};
    if (!reader_open(&reader, drawable, error))
        return NULL;
    WpTileSource source = {(int)reader.tiles->width, (int)reader.tiles->height,
                           (int)gimp_tile_width(), read_tile, &reader};
    return wp_scout(recipe, source, part, error);
}

WpImage *wp_tiles_read_selection(gint32 image, WpRect area, GError **error)
{
    g_auto(Reader) reader = {0};
    if (!reader_open(&reader, gimp_image_get_selection(image), error))
        return NULL;
    WpImage *selection = wp_image_new(area.width, area.height, reader.format, error);
    if (!selection)
        return NULL;
    memset(selection->pixels, 0, wp_image_bytes(selection));

    gboolean any = FALSE;
    int x1 = 0, y1 = 0, x2 = 0, y2 = 0;
    WpRect part;
    gimp_selection_bounds(image, &any, &x1, &y1, &x2, &y2);
    if (intersect((WpRect){x1, y1, x2 - x1, y2 - y1}, area, &part))
        read_area(reader.tiles, part, selection, area.x, area.y, WP_NO_PROGRESS);
    return selection;
}

static void fill_tile(GimpTile *tile, WpRect area, const WpImage *image)
{
    size_t bytes = wp_format_bytes(image->format), copies = tile->bpp / bytes;
    for (int y = 0; y < area.height; y++) {
        const guint8 *in = wp_image_at(image, area.x, area.y + y);
        guint8 *out = tile->data + (size_t)y * area.width * tile->bpp;
        if (copies == 1)
            memcpy(out, in, area.width * bytes);
        else
            for (size_t i = 0; i < area.width * copies; i++)
                memcpy(out + i * bytes, in + i / copies * bytes, bytes);
    }
}

void wp_tiles_write(gint32 drawable, bool shadow, const WpImage *image, WpProgress progress)
{
    GimpDrawable *tiles = gimp_drawable_get(drawable);
    for (int row = 0; row < (int)tiles->ntile_rows; row++) {
        for (int column = 0; column < (int)tiles->ntile_cols; column++) {
            GimpTile *tile = gimp_drawable_get_tile(tiles, shadow, row, column);
            gimp_tile_ref_zero(tile);
            fill_tile(tile, tile_area(tile, column, row), image);
            gimp_tile_unref(tile, TRUE);
        }
        wp_progress_show(progress, (row + 1.0) / tiles->ntile_rows);
    }
    gimp_drawable_detach(tiles);
}

void wp_tiles_write_sparse(gint32 drawable, const WpImage *image, WpPoint origin,
                           WpProgress progress)
{
    GimpDrawable *tiles = gimp_drawable_get(drawable);
    WpRect placed = {origin.x, origin.y, image->width, image->height}, under = {0};
    if (intersect(placed, (WpRect){0, 0, (int)tiles->width, (int)tiles->height}, &under))
        under = tiles_under(under);
    for (int row = under.y; row < under.y + under.height; row++) {
        for (int column = under.x; column < under.x + under.width; column++) {
            GimpTile *tile = gimp_drawable_get_tile(tiles, FALSE, row, column);
            WpRect area = tile_area(tile, column, row), part;
            intersect(area, placed, &part);
            if (wp_image_is_blank(
                    image, (WpRect){part.x - origin.x, part.y - origin.y, part.width, part.height}))
                continue;
            gimp_tile_ref_zero(tile);
            for (int y = part.y; y < part.y + part.height; y++) {
                size_t first = (size_t)(y - area.y) * area.width + (part.x - area.x);
                memcpy(tile->data + first * tile->bpp,
                       wp_image_at(image, part.x - origin.x, y - origin.y),
                       (size_t)part.width * tile->bpp);
            }
            gimp_tile_unref(tile, TRUE);
        }
        wp_progress_show(progress, (row - under.y + 1.0) / under.height);
    }
    gimp_drawable_detach(tiles);
}
