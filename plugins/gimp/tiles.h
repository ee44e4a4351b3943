/* GIMP's tiles. Each version has its own tiles.c. */
#pragma once

#include "core/image/image.h"
#include "tile-wait.h"
#include "version.h"

typedef struct WpTiles WpTiles;

typedef struct {
    void *tile;  /* the library's */
    WpRect area; /* in the drawable */
    guint8 *pixels;
    size_t pixel_bytes, pitch;
} WpTile;

int wp_tiles_side(void);

WpTiles *wp_tiles_open(WpItem drawable, bool is_shadow);
void wp_tiles_close(WpTiles *tiles);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WpTiles, wp_tiles_close)

WpRect wp_tiles_bounds(const WpTiles *tiles);

/* Fetching and sending do idle work, which may be empty, while GIMP is at work. */
WpTile wp_tile_fetch(WpTiles *tiles, int column, int row, WpIdleWork idle);
void wp_tile_release(WpTile tile);

/* It starts as zeros. */
WpTile wp_tile_new(WpTiles *tiles, int column, int row);
void wp_tile_send(WpTiles *tiles, WpTile tile, WpIdleWork idle);

/* In the drawable's coordinates. */
static inline guint8 *wp_tile_at(WpTile tile, int x, int y)
{
    return tile.pixels + (y - tile.area.y) * tile.pitch + (x - tile.area.x) * tile.pixel_bytes;
}
