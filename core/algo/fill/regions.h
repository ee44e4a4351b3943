/* Dividing the pixels that a fill may enter into regions. */
#pragma once

#include "watershed.h"

typedef struct {
    bool diagonal;
    int gap;          /* openings up to this wide, beside a line's end, count as closed */
    int grow;         /* how far paint runs on under the lines */
    int least_pixels; /* a smaller region joins a neighbour */
} WpRegionRule;

/* A WpDrawing's ends. It is empty where the rule closes no gaps. */
WpBuffer wp_regions_find_ends(WpCanvas canvas, const WpBuffer *open, WpRegionRule rule);

/* A plane of sets, one for each region. */
WpBuffer wp_regions_label(WpDrawing drawing, WpRegionRule rule);

/* The mask of the regions that hold one of the points, which are in host memory. */
WpBuffer wp_regions_at(WpDrawing drawing, WpRegionRule rule, const WpPoint *points, int count);

/* Adds to `region` the lines within `distance` of it. Where `paint` has pixels, it keeps its own
 * half of a line. */
void wp_regions_grow(WpDrawing drawing, int distance, WpView paint, const WpBuffer *region);
