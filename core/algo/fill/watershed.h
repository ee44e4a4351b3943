/* Sharing out pixels, each to the region that it has the widest way to. */
#pragma once

#include "core/algo/masks/mask.h"

/* Lines on paper. */
typedef struct {
    WpCanvas canvas;
    WpView image;
    WpPixel paper;        /* its perceptual colour; only the watershed needs it */
    const WpBuffer *open; /* the mask of what is like it */
    const WpBuffer *ends; /* the mask of the lines' loose ends, where gaps are closed */
} WpDrawing;

/* Runs the rounds of maths/masks/regions.h, and uses up both masks: that of the pixels in late
 * sets, and that of their roots. `op` has the rest. */
void wp_watershed_join(WpCanvas canvas, WpMaskOp op, const WpBuffer *late, const WpBuffer *roots);

/* What floods run over, with room for their work. */
typedef struct {
    WpCanvas canvas;
    WpBuffer heights, edges;
    WpBuffer labels; /* after a flood they lead from each pixel to its marker */
} WpRelief;

WpRelief wp_relief_new(WpDrawing drawing);
void wp_relief_clear(WpRelief *relief);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WpRelief, wp_relief_clear)

void wp_relief_flood(const WpRelief *relief, const WpBuffer *markers, bool diagonal);
