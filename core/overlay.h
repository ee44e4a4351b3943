/* Antialiased drawing on a sheet, for the steps that mark what they find. */
#pragma once

#include <cairo.h>

#include "backend.h"
#include "image.h"

/* Draws in the image's coordinates, where (0, 0) is the centre of the first pixel. It is called for
 * one `area` at a time, and may leave out what lies elsewhere. */
typedef void WpDrawFunc(cairo_t *cairo, WpRect area, const void *data);

/* Fills all of `sheet`. `color` is 0xRRGGBBAA in sRGB, and becomes its luminance on a grey one. */
void wp_overlay_draw(WpBackend *backend, WpView sheet, guint32 color, WpDrawFunc *draw,
                     const void *data);
