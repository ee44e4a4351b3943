/* Reading only the tiles that a small fill reaches. */
#pragma once

#include "recipe.h"

typedef struct {
    int width, height; /* of the source */
    int tile_side;     /* whole words of a mask, and at least the largest `grow` */
    WpImage *(*read)(WpRect tile, void *data, GError **error);
    void *data;
} WpTileSource;

/* Whether a prepared recipe is one that can do with less than its whole source. */
bool wp_scout_applies(const WpRecipe *recipe);

/* Returns whole tiles around the region, and sets `area` to where they lie. Tiles that cannot
 * matter are left zero. Returns NULL where the region is too large for that to pay, or after an
 * error. */
WpImage *wp_scout(const WpRecipe *recipe, WpTileSource source, WpRect *area, GError **error);
