#include "viewport.h"

#define MAX_ZOOM 64.0

/* The corner falls on a pixel of the window, so that whole zooms stay sharp. */
static double confine(double corner, double zoom, int window, int source)
{
    double spare = source * zoom - window;
    return round(spare < 0 ? spare / 2 : CLAMP(corner * zoom, 0, spare)) / zoom;
}

WpViewport wp_viewport_dragged(WpViewport viewport, WpPoint size, double right, double down)
{
    viewport.x = confine(viewport.x - right / viewport.zoom, viewport.zoom, viewport.width, size.x);
    viewport.y = confine(viewport.y - down / viewport.zoom, viewport.zoom, viewport.height, size.y);
    return viewport;
}

static double zoom_to_fit(WpViewport viewport, WpPoint size)
{
    return MIN((double)viewport.width / size.x, (double)viewport.height / size.y);
}

/* A small source grows only by whole pixels. */
WpViewport wp_viewport_fitted(WpViewport viewport, WpPoint size)
{
    double zoom = zoom_to_fit(viewport, size);
    viewport.zoom = zoom > 1 ? MIN(floor(zoom), MAX_ZOOM) : zoom;
    return wp_viewport_dragged(viewport, size, 0, 0);
}

WpViewport wp_viewport_zoomed(WpViewport viewport, WpPoint size, double zoom, double x, double y)
{
    zoom = CLAMP(zoom, MIN(zoom_to_fit(viewport, size), 1), MAX_ZOOM);
    viewport.x += x / viewport.zoom - x / zoom;
    viewport.y += y / viewport.zoom - y / zoom;
    viewport.zoom = zoom;
    return wp_viewport_dragged(viewport, size, 0, 0);
}

cairo_rectangle_t wp_viewport_area(WpViewport viewport, WpPoint size)
{
    return (cairo_rectangle_t){round(-viewport.x * viewport.zoom),
                               round(-viewport.y * viewport.zoom), ceil(size.x * viewport.zoom),
                               ceil(size.y * viewport.zoom)};
}
