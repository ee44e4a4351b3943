/* The tile calls are deprecated, but they belong to 2.10's stable ABI, are up to twice as fast as
 * GeglBuffer, and spare each call GEGL's start-up. No other file uses them. */
#define GIMP_DISABLE_DEPRECATION_WARNINGS

#include "plugins/gimp/tiles.h"

struct WpTiles {
    GimpDrawable *drawable;
    bool is_shadow;
};

int wp_tiles_side(void)
{
    return (int)gimp_tile_width();
}

WpTiles *wp_tiles_open(WpItem drawable, bool is_shadow)
{
    return g_memdup2(&(WpTiles){gimp_drawable_get(drawable), is_shadow}, sizeof(WpTiles));
}

void wp_tiles_close(WpTiles *tiles)
{
    gimp_drawable_detach(tiles->drawable);
    g_free(tiles);
}

WpRect wp_tiles_bounds(const WpTiles *tiles)
{
    return (WpRect){0, 0, (int)tiles->drawable->width, (int)tiles->drawable->height};
}

static WpTile describe(GimpTile *tile, int column, int row)
{
    int side = wp_tiles_side();
    return (WpTile){tile,
                    {column * side, row * side, (int)tile->ewidth, (int)tile->eheight},
                    tile->data,
                    tile->bpp,
                    (size_t)tile->ewidth * tile->bpp};
}

WpTile wp_tile_fetch(WpTiles *tiles, int column, int row, WpIdleWork idle)
{
    GimpTile *tile = gimp_drawable_get_tile(tiles->drawable, tiles->is_shadow, row, column);
    wp_tile_wait_begin(idle, false);
    gimp_tile_ref(tile);
    wp_tile_wait_end();
    return describe(tile, column, row);
}

void wp_tile_release(WpTile tile)
{
    gimp_tile_unref(tile.tile, FALSE);
}

WpTile wp_tile_new(WpTiles *tiles, int column, int row)
{
    GimpTile *tile = gimp_drawable_get_tile(tiles->drawable, tiles->is_shadow, row, column);
    gimp_tile_ref_zero(tile);
    return describe(tile, column, row);
}

/* GIMP's first reply only asks for the pixels. */
void wp_tile_send(G_GNUC_UNUSED WpTiles *tiles, WpTile tile, WpIdleWork idle)
{
    wp_tile_wait_begin(idle, true);
    gimp_tile_unref(tile.tile, TRUE);
    wp_tile_wait_end();
}
