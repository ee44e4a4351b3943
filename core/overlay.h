/* Painting a sheet. Each function fills all of it. A colour is 0xRRGGBBAA in sRGB, and becomes its
 * luminance on a grey sheet. */
#pragma once

#include <cairo.h>

#include "buffer.h"
#include "image.h"

/* Draws in the image's coordinates, where (0, 0) is the centre of the first pixel. It is called for
 * one `area` at a time, and may leave out what lies elsewhere. */
typedef void WpDrawFunc(cairo_t *cairo, WpRect area, const void *data);

void wp_overlay_draw(WpBackend *backend, WpView sheet, guint32 color, WpDrawFunc *draw,
                     const void *data);

void wp_overlay_paint(WpBackend *backend, WpView sheet, WpView coverage, guint32 color,
                      float opacity);

/* `pattern` repeats from a corner that lies `origin` before the sheet's. */
void wp_overlay_pattern(WpBackend *backend, WpView sheet, WpView coverage, const WpImage *pattern,
                        WpPoint origin, float opacity);
