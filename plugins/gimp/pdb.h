/* What GIMP 2.10 and 3 are asked in different ways. Each has its own pdb.c. */
#pragma once

#include "core/image/image.h"
#include "core/maths/pixel/pixel.h"
#include "version.h"

typedef struct {
    guint8 colors[256][3];
} WpColormap;

/* Of the last call to GIMP. */
GimpPDBStatusType wp_pdb_status(void);
const char *wp_pdb_error(void);

/* These give arrays of WpItem. The layers are those of `group`, or else the outermost, top first.
 */
GArray *wp_pdb_layers(WpDocument image, WpItem group);
GArray *wp_pdb_active_drawables(WpDocument image); /* a mask counts as its layer */

void wp_pdb_activate(WpDocument image, const GArray *drawables);

GStrv wp_pdb_parasite_names(WpItem item);

/* Whether GIMP does not make its pixels, as it does a group's or a text's. */
bool wp_pdb_is_raster(WpItem layer);

bool wp_pdb_has_live_filters(WpItem layer);

/* Clears what ties a layer to others: 2.10's chain, and 3's lock on its visibility. */
void wp_pdb_unlink(WpItem layer);

/* babl's name for its pixels, without their colour space. */
char *wp_pdb_encoding(WpItem drawable);

WpColormap wp_pdb_colormap(WpDocument image);

/* NULL without an error where there is no such pattern. */
WpImage *wp_pdb_pattern(const char *name, GError **error);

/* A loose one, of the image's size. */
WpItem wp_pdb_new_channel(WpDocument image, const char *name);

/* For filling `drawable` with these perceptual values. */
void wp_pdb_set_foreground(WpItem drawable, WpPixel color);
