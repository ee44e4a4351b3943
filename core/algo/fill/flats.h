/* Colouring every region at once. Both functions write 8-bit RGBA, and return its mask.
 */
#pragma once

#include "regions.h"

/* Each region gets a colour of its own. Sets `count` to their number. */
WpBuffer wp_flats_by_number(WpDrawing drawing, WpRegionRule rule, bool gray, const WpBuffer *colors,
                            double *count);

/* Each pixel gets the colour of a stroke, from wp_strokes_refine(). `clear` is such a pixel, or 0.
 */
WpBuffer wp_flats_from_strokes(WpDrawing drawing, WpRegionRule rule, WpView strokes, guint32 clear,
                               const WpBuffer *colors);
