/* Reading only the tiles that a small fill reaches. */
#pragma once

#include "flood.h"

typedef struct {
    int width, height; /* of the source */
    int tile_side;     /* whole words of a mask, and at least the largest `grow` */
    WpImage *(*read)(WpRect tile, void *data, GError **error);
    void *data;
} WpTileSource;

/* Returns whole tiles around the region, and sets `area` to where they lie. Tiles that cannot
 * matter are left zero. Returns NULL where the region is too large for that to pay, or after an
 * error. */
WpImage *wp_bounds_read(WpFlood flood, int margin, WpTileSource source, WpRect *area,
                        GError **error);
