/* The tile calls are deprecated, but they belong to 2.10's stable ABI, are up to twice as fast as
 * GeglBuffer, and spare each call GEGL's start-up. No other file uses them. */
#define GIMP_DISABLE_DEPRECATION_WARNINGS

#include "tiles.h"

#include <glib/gi18n-lib.h>

#include "error.h"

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

/* Copies `wanted`, in the drawable's coordinates, into an image whose corner is at (left, top). */
static void read_area(gint32 drawable, WpRect wanted, WpImage *image, int left, int top,
                      WpProgress progress)
{
    GimpDrawable *tiles = gimp_drawable_get(drawable);
    for (int row = 0; row < (int)tiles->ntile_rows; row++) {
        for (int column = 0; column < (int)tiles->ntile_cols; column++) {
            GimpTile *tile = gimp_drawable_get_tile(tiles, FALSE, row, column);
            WpRect area = tile_area(tile, column, row), part;
            if (!gimp_rectangle_intersect(area.x, area.y, area.width, area.height, wanted.x,
                                          wanted.y, wanted.width, wanted.height, &part.x, &part.y,
                                          &part.width, &part.height))
                continue;
            gimp_tile_ref(tile);
            for (int y = part.y; y < part.y + part.height; y++) {
                size_t first = (size_t)(y - area.y) * area.width + (part.x - area.x);
                memcpy(wp_image_at(image, part.x - left, y - top), tile->data + first * tile->bpp,
                       (size_t)part.width * tile->bpp);
            }
            gimp_tile_unref(tile, FALSE);
        }
        wp_progress_show(progress, (row + 1.0) / tiles->ntile_rows);
    }
    gimp_drawable_detach(tiles);
}

static WpImage *look_up_colors(gint32 image, const WpImage *indices, GError **error)
{
    WpFormat format = indices->format;
    format.colors = 3;
    WpImage *colors = wp_image_new(indices->width, indices->height, format, error);
    if (!colors)
        return NULL;

    int count = 0;
    g_autofree guchar *map = gimp_image_get_colormap(image, &count);
    guint8 palette[256][3] = {0};
    if (map)
        memcpy(palette, map, MIN(sizeof palette, (size_t)count * sizeof *palette));

    const guint8 *in = indices->pixels;
    guint8 *out = colors->pixels;
    for (size_t i = 0; i < (size_t)indices->width * indices->height; i++) {
        memcpy(out, palette[*in++], sizeof *palette);
        out += sizeof *palette;
        if (format.has_alpha)
            *out++ = *in++;
    }
    return colors;
}

WpImage *wp_tiles_read(gint32 drawable, WpProgress progress, GError **error)
{
    WpFormat format;
    if (!find_format(drawable, &format, error))
        return NULL;
    WpRect all = {0, 0, gimp_drawable_width(drawable), gimp_drawable_height(drawable)};
    g_autoptr(WpImage) image = wp_image_new(all.width, all.height, format, error);
    if (!image)
        return NULL;
    read_area(drawable, all, image, 0, 0, progress);
    if (gimp_drawable_is_indexed(drawable))
        return look_up_colors(gimp_item_get_image(drawable), image, error);
    return g_steal_pointer(&image);
}

WpImage *wp_tiles_read_selection(gint32 image, WpRect area, GError **error)
{
    gint32 channel = gimp_image_get_selection(image);
    WpFormat format;
    if (!find_format(channel, &format, error))
        return NULL;
    WpImage *selection = wp_image_new(area.width, area.height, format, error);
    if (!selection)
        return NULL;
    memset(selection->pixels, 0, wp_image_bytes(selection));

    gboolean any = FALSE;
    int x1 = 0, y1 = 0, x2 = 0, y2 = 0;
    WpRect part;
    gimp_selection_bounds(image, &any, &x1, &y1, &x2, &y2);
    if (gimp_rectangle_intersect(x1, y1, x2 - x1, y2 - y1, area.x, area.y, area.width, area.height,
                                 &part.x, &part.y, &part.width, &part.height))
        read_area(channel, part, selection, area.x, area.y, WP_NO_PROGRESS);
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
