/* Moving a viewport over a source of `size`. A source that is smaller stays in the middle. */
#pragma once

#include <cairo.h>

#include "core/run/preview.h"

WpViewport wp_viewport_fitted(WpViewport viewport, WpPoint size);

/* The point (x, y) of the window stays where it is. */
WpViewport wp_viewport_zoomed(WpViewport viewport, WpPoint size, double zoom, double x, double y);

/* By pixels of the window. */
WpViewport wp_viewport_dragged(WpViewport viewport, WpPoint size, double right, double down);

/* Where the source lies in the window. */
cairo_rectangle_t wp_viewport_area(WpViewport viewport, WpPoint size);
