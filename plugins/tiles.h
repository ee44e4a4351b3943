/* Moving pixels between GIMP and the core. */
#pragma once

#include "progress.h"
#include "recipe.h"

/* That of the image's layers with alpha; for an indexed image, what they become in RGB. */
WpFormat wp_tiles_layer_format(gint32 image);

/* An indexed drawable comes back as 8-bit RGB, through its colour map. */
WpImage *wp_tiles_read(gint32 drawable, WpProgress progress, GError **error);

/* Reads what wp_scout() asks for. Returns NULL without an error where that gives up. */
WpImage *wp_tiles_scout(gint32 drawable, const WpRecipe *recipe, WpRect *part, GError **error);

/* The image's selection over an area of the canvas; nothing outside the canvas is selected. */
WpImage *wp_tiles_read_selection(gint32 image, WpRect area, GError **error);

/* `image` has the drawable's size and precision. Grey fills all colours of an RGB drawable. */
void wp_tiles_write(gint32 drawable, bool shadow, const WpImage *image, WpProgress progress);

/* For a drawable that is still all zeros: it sends only the tiles that are not. `image` has its
 * format, and lies with its corner at `origin`, also where that is outside. */
void wp_tiles_write_sparse(gint32 drawable, const WpImage *image, WpPoint origin,
                           WpProgress progress);
