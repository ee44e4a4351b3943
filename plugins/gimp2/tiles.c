/* The tile calls are deprecated, but they belong to 2.10's stable ABI, are up to twice as fast as
 * GeglBuffer, and spare each call GEGL's start-up. No other file uses them. */
#define GIMP_DISABLE_DEPRECATION_WARNINGS

#include "tiles.h"

#include <glib/gi18n-lib.h>

#include "core/base/error.h"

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

bool wp_tiles_format(gint32 drawable, WpFormat *format, GError **error)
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
    return wp_refuse(error, _("The pixel format \"%s\" is unknown"), name);
}

WpFormat wp_tiles_layer_format(gint32 image)
{
    /* Precisions count in hundreds, with 50 added for perceptual and a gap at 400. */
    GimpPrecision precision = gimp_image_get_precision(image);
    int component = (int)precision / 100 - (precision < GIMP_PRECISION_HALF_LINEAR ? 1 : 2);
    return (WpFormat){(WpComponent)component, precision % 100 ? WP_PERCEPTUAL : WP_LINEAR,
                      gimp_image_base_type(image) == GIMP_GRAY ? 1 : 3, true};
}

int wp_tiles_side(void)
{
    return (int)gimp_tile_width();
}

WpTiles *wp_tiles_open(gint32 drawable)
{
    return gimp_drawable_get(drawable);
}

void wp_tiles_close(WpTiles *tiles)
{
    gimp_drawable_detach(tiles);
}

WpRect wp_tiles_bounds(const WpTiles *tiles)
{
    return (WpRect){0, 0, (int)tiles->width, (int)tiles->height};
}

static WpTile describe(GimpTile *tile, int column, int row)
{
    int side = wp_tiles_side();
    return (WpTile){tile,
                    {column * side, row * side, (int)tile->ewidth, (int)tile->eheight},
                    tile->data,
                    tile->bpp};
}

WpTile wp_tile_fetch(WpTiles *tiles, int column, int row, WpIdleWork idle)
{
    GimpTile *tile = gimp_drawable_get_tile(tiles, FALSE, row, column);
    wp_tile_wait_begin(idle, false);
    gimp_tile_ref(tile);
    wp_tile_wait_end();
    return describe(tile, column, row);
}

void wp_tile_release(WpTile tile)
{
    gimp_tile_unref(tile.tile, FALSE);
}

WpTile wp_tile_new(WpTiles *tiles, bool shadow, int column, int row)
{
    GimpTile *tile = gimp_drawable_get_tile(tiles, shadow, row, column);
    gimp_tile_ref_zero(tile);
    return describe(tile, column, row);
}

/* GIMP's first reply only asks for the pixels. */
void wp_tile_send(WpTile tile, WpIdleWork idle)
{
    wp_tile_wait_begin(idle, true);
    gimp_tile_unref(tile.tile, TRUE);
    wp_tile_wait_end();
}
