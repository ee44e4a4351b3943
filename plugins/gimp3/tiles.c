/* Straight from libgimp's back end, since a GeglBuffer would keep a second copy of each tile.
 * That needs no gegl_init(), which loads every operation and takes longer than a small call. */
#include "plugins/gimp/tiles.h"

#include <gegl-buffer-backend.h>

#include "core/base/rect.h"

struct WpTiles {
    GeglBuffer *buffer;
    GeglTileSource *backend;
    size_t pixel_bytes;
};

int wp_tiles_side(void)
{
    return (int)gimp_tile_width();
}

WpTiles *wp_tiles_open(WpItem drawable, bool is_shadow)
{
    WpTiles *tiles = g_new(WpTiles, 1);
    tiles->buffer =
        is_shadow ? gimp_drawable_get_shadow_buffer(drawable) : gimp_drawable_get_buffer(drawable);
    g_object_get(tiles->buffer, "backend", &tiles->backend, NULL);
    tiles->pixel_bytes = babl_format_get_bytes_per_pixel(gegl_buffer_get_format(tiles->buffer));
    return tiles;
}

void wp_tiles_close(WpTiles *tiles)
{
    g_object_unref(tiles->backend);
    g_object_unref(tiles->buffer);
    g_free(tiles);
}

WpRect wp_tiles_bounds(const WpTiles *tiles)
{
    return (WpRect){0, 0, gegl_buffer_get_width(tiles->buffer),
                    gegl_buffer_get_height(tiles->buffer)};
}

static WpTile describe(const WpTiles *tiles, GeglTile *tile, int column, int row)
{
    WpRect area = wp_rect_of_tiles((WpRect){column, row, 1, 1}, wp_tiles_side());
    return (WpTile){tile, wp_rect_intersect(area, wp_tiles_bounds(tiles)), gegl_tile_get_data(tile),
                    tiles->pixel_bytes, area.width * tiles->pixel_bytes};
}

WpTile wp_tile_fetch(WpTiles *tiles, int column, int row, WpIdleWork idle)
{
    wp_tile_wait_begin(idle, false);
    GeglTile *tile = gegl_tile_source_get_tile(tiles->backend, column, row, 0);
    wp_tile_wait_end();
    return describe(tiles, tile, column, row);
}

void wp_tile_release(WpTile tile)
{
    gegl_tile_unref(tile.tile);
}

WpTile wp_tile_new(WpTiles *tiles, int column, int row)
{
    int bytes = gegl_tile_backend_get_tile_size(GEGL_TILE_BACKEND(tiles->backend));
    WpTile tile = describe(tiles, gegl_tile_new(bytes), column, row);
    memset(tile.pixels, 0, bytes);
    return tile;
}

/* GIMP's first reply only asks for the pixels. */
void wp_tile_send(WpTiles *tiles, WpTile tile, WpIdleWork idle)
{
    wp_tile_wait_begin(idle, true);
    gegl_tile_source_set_tile(tiles->backend, tile.area.x / wp_tiles_side(),
                              tile.area.y / wp_tiles_side(), 0, tile.tile);
    wp_tile_wait_end();
    wp_tile_release(tile);
}
