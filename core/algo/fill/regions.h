/* Dividing the pixels that a fill may enter into regions. */
#pragma once

#include "core/algo/masks/mask.h"

typedef struct {
    bool diagonal;
    int gap;  /* openings up to this wide count as closed */
    int grow; /* how far paint runs on under the lines */
} WpRegionRule;

/* The mask of the regions of `open` that hold one of the points, which are in host memory. */
WpBuffer wp_regions_at(WpCanvas canvas, const WpBuffer *open, WpRegionRule rule,
                       const WpPoint *points, int count);

/* Adds to `region` what lies within `distance` of it and outside `open`. */
void wp_regions_grow(WpCanvas canvas, const WpBuffer *open, int distance, const WpBuffer *region);

/* An 8-bit RGBA image with a colour for each region. Sets `count` to their number, and grows
 * `open` to all that it has coloured. */
WpBuffer wp_regions_color(WpCanvas canvas, const WpBuffer *open, WpRegionRule rule, bool gray,
                          double *count);
