/* A bicubic spline, fitted to a mesh by weighted least squares (a P-spline). */
#pragma once

#include <glib.h>

typedef struct WpSurface WpSurface;

/* Of a mesh with these cells, and with so many spans between its knots. */
WpSurface *wp_surface_new(int columns, int rows, int spans_across, int spans_down);
void wp_surface_free(WpSurface *surface);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WpSurface, wp_surface_free)

/* For the fits that follow, which borrow them. Where they are 0, it bends as little as it can. */
void wp_surface_weigh(WpSurface *surface, const float *weights);

/* A value without weight may be NaN. */
void wp_surface_fit(WpSurface *surface, const float *values, float *fitted);
