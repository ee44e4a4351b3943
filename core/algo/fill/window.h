/* Flooding only the surroundings of a seed, so that a small region costs little. It gives just what
 * the whole page would. For a back end that uses host memory. */
#pragma once

#include "flood.h"

/* Seeds that go by one colour. */
typedef struct {
    WpSimilarity match;   /* with that colour */
    const void *original; /* from wp_similarity_original() */
    WpRegionRule rule;
    WpPoint *seeds;
    int count;
} WpSeedGroup;

/* Adds the regions of some seeds to `filled`, to `bounds` and to the page's coverage, and takes
 * those seeds from the group. It stops where the whole page would be quicker. */
void wp_window_flood(WpPage page, WpSeedGroup *group, const WpBuffer *filled, WpRect *bounds);
