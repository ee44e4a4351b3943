/* The fill's work: from seeds to a region, and how much of each pixel it covers. */
#pragma once

#include "regions.h"
#include "similarity.h"

typedef struct {
    WpSimilarity match; /* without a seed */
    WpRegionRule rule;
    GArray *seeds; /* of WpPoint; at least one */
} WpFlood;

static inline void wp_flood_clear(WpFlood *flood)
{
    g_array_unref(flood->seeds);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WpFlood, wp_flood_clear)

/* These return the mask of what is filled. `coverage` is grey, in 8 bits or floats, and may be
 * NULL. */
WpBuffer wp_flood_from_seeds(WpCanvas canvas, WpSimilaritySource source, WpFlood flood,
                             const WpView *coverage);

/* Everything like the first seed. Sets `colors` to wp_regions_color()'s image. */
WpBuffer wp_flood_all(WpCanvas canvas, WpSimilaritySource source, WpFlood flood, bool gray,
                      WpBuffer *colors, double *regions);

/* How many of a mask's pixels are selected at all. It may change the mask. */
double wp_flood_count(WpCanvas canvas, const WpBuffer *mask, const WpView *selection);
