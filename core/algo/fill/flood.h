/* The fill's work: from seeds to a region, and how much of each pixel it covers. */
#pragma once

#include "regions.h"
#include "similarity.h"

typedef struct {
    WpSimilarity match; /* without a seed */
    WpRegionRule rule;
    GArray *seeds;      /* of WpPoint; at least one */
    bool goes_by_first; /* or else each seed fills what is like itself */
} WpFlood;

static inline void wp_flood_clear(WpFlood *flood)
{
    g_array_unref(flood->seeds);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WpFlood, wp_flood_clear)

/* What a flood reads and writes. All have one size. */
typedef struct {
    WpCanvas canvas;
    WpSimilaritySource source;
    WpView paint;    /* that is there already; or empty */
    WpView coverage; /* grey, in 8 bits or floats; or empty */
} WpPage;

/* Returns the mask of what is filled, and sets `bounds` to an area that holds that. */
WpBuffer wp_flood_from_seeds(WpPage page, WpFlood flood, WpRect *bounds);

/* How many of a mask's pixels are selected at all. */
double wp_flood_count(WpCanvas canvas, const WpBuffer *mask, const WpView *selection);
