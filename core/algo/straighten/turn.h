/* Turning an image about its centre, on the same canvas. */
#pragma once

#include "core/backend/primitives/warp.h"

typedef struct {
    int width, height;
    double angle;       /* in degrees, clockwise */
    double convergence; /* to undo, as a WpTilt has it */
    double zoom;
} WpTurn;

WpHomography wp_turn_to_source(WpTurn turn);

/* Where a point of the source ends up. */
void wp_turn_point(WpTurn turn, double *x, double *y);

/* The least at which the source covers the canvas. */
double wp_turn_covering_zoom(WpTurn turn);

/* The commonest colour, as the view sees it. */
WpPixel wp_paper_color(WpBackend *backend, const WpView *image);
