/* What the fill does with the pixels that it has found. */
#pragma once

#include "core/recipe/op.h"

typedef struct {
    const WpCall *call;
    guint32 color;
    const WpImage *pattern; /* or NULL */
    float opacity;
    double feather_sigma;
    bool erases, keeps_ink;
    WpPixel paper; /* for that: the darkest colour that is no ink */
} WpPaint;

/* Whether the output is a selection, or loses paint. Either needs only a coverage. */
bool wp_paint_is_colorless(const WpPaint *paint);

/* Room for a coverage, and for 8-bit RGBA. Either may be the output itself. */
WpBuffer wp_paint_new_coverage(const WpPaint *paint);
WpBuffer wp_paint_new_colors(const WpPaint *paint);

/* The coverage is 0 outside `bounds`. Both may replace their buffer. */
void wp_paint_coverage(const WpPaint *paint, WpBuffer *coverage, WpRect bounds);
void wp_paint_colors(const WpPaint *paint, WpBuffer *colors);
