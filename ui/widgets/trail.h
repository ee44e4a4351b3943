/* The pixels that the pointer is dragged over, as an array of WpPoint. */
#pragma once

#include "viewport.h"

/* Goes on to this point of the window in short steps, and leaves out what lies beside the source.
 */
void wp_trail_extend(GArray *trail, WpViewport viewport, WpPoint size, double x, double y);

void wp_trail_paint(const GArray *trail, WpViewport viewport, cairo_t *cairo);
