/* GIMP's tiles, and the formats of their pixels. */
#pragma once

#include <libgimp/gimp.h>

#include "core/image/image.h"
#include "tile-wait.h"

typedef struct _GimpDrawable WpTiles;

typedef struct {
    struct _GimpTile *tile;
    WpRect area; /* in the drawable */
    guint8 *pixels;
    size_t pixel_bytes;
} WpTile;

/* Of an indexed drawable, that is the format of its indices. */
bool wp_tiles_format(gint32 drawable, WpFormat *format, GError **error);

/* That of the image's layers with alpha; for an indexed image, what they become in RGB. */
WpFormat wp_tiles_layer_format(gint32 image);

int wp_tiles_side(void);

WpTiles *wp_tiles_open(gint32 drawable);
void wp_tiles_close(WpTiles *tiles);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WpTiles, wp_tiles_close)

WpRect wp_tiles_bounds(const WpTiles *tiles);

/* Fetching and sending do idle work, which may be empty, while GIMP is at work. */
WpTile wp_tile_fetch(WpTiles *tiles, int column, int row, WpIdleWork idle);
void wp_tile_release(WpTile tile);

/* It starts as zeros. */
WpTile wp_tile_new(WpTiles *tiles, bool shadow, int column, int row);
void wp_tile_send(WpTile tile, WpIdleWork idle);

/* In the drawable's coordinates. */
static inline guint8 *wp_tile_at(WpTile tile, int x, int y)
{
    size_t index = (size_t)(y - tile.area.y) * tile.area.width + (x - tile.area.x);
    return tile.pixels + index * tile.pixel_bytes;
}
