/* Canny's edges, as a mask in a back end's memory. */
#pragma once

#include "core/algo/masks/mask.h"
#include "core/maths/edges/thresholds.h"
#include "range.h"

/* The thresholds are in the unit of sobel, and NAN where they are to come from the image. */
typedef struct {
    double sigma, low, high;
    WpEdge edge;
} WpCanny;

enum { WP_CANNY_MAX_SIGMA = 50 };

typedef struct {
    WpBuffer mask;
    WpBuffer candidates; /* a plane of WpEdgeCandidate */
    double gain;         /* by which their strengths, and the thresholds', are enlarged */
} WpEdges;

/* `selected` may be NULL; the thresholds suit its pixels, but edges are found everywhere. The
 * thresholds go to `chosen`, in the back end's memory. `locates` is as in WpCannyNms. */
WpEdges wp_edges_find(WpCanvas canvas, WpView image, WpCanny canny, bool locates,
                      const uint32_t *selected, WpThresholds *chosen);

/* In opaque white on black. */
void wp_edges_draw(WpBackend *backend, const WpBuffer *mask, WpView dst);

/* The strength of a step from black to white, after smoothing. */
double wp_edges_step_strength(double sigma);

/* `curve` gets what the levels need beside the image. */
WpLevels wp_levels_of(WpBackend *backend, WpView image, WpBuffer *curve);

static inline void wp_edges_clear(WpEdges *edges)
{
    wp_buffer_clear(&edges->mask);
    wp_buffer_clear(&edges->candidates);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WpEdges, wp_edges_clear)
