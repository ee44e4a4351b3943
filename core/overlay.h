/* Painting a sheet. Each function fills all of it. A colour is 0xRRGGBBAA in sRGB, and becomes its
 * luminance on a grey sheet. */
#pragma once

#include "buffer.h"
#include "image.h"

/* The points at `radius` from a segment: a line with round ends for 0, and a ring where both ends
 * are the same. (0, 0) is the centre of the first pixel. */
typedef struct {
    double x1, y1, x2, y2, radius;
} WpMark;

/* `marks` holds WpMarks. They are antialiased. */
void wp_overlay_draw(WpBackend *backend, WpView sheet, guint32 color, const GArray *marks,
                     double width);

void wp_overlay_paint(WpBackend *backend, WpView sheet, WpView coverage, guint32 color,
                      float opacity);

/* `pattern` repeats from a corner that lies `origin` before the sheet's. */
void wp_overlay_pattern(WpBackend *backend, WpView sheet, WpView coverage, const WpImage *pattern,
                        WpPoint origin, float opacity);
