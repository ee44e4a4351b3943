/* The range and the noise of an image's brightness, which its edges are judged by. */
#pragma once

#include "core/backend/buffer.h"

/* In the view's space. Edges are sought in (brightness + offset) * gain. */
typedef struct {
    double offset, gain;
    double faintest; /* step that is an edge, unless the user says otherwise */
    double noise;    /* its deviation */
} WpEdgeRange;

/* `high` is the threshold, or NaN where that is to come from the image. */
WpEdgeRange wp_edge_range(WpBackend *backend, WpView image, double high);

/* The image itself, unless it has to be moved or scaled. */
WpBuffer wp_edge_range_apply(WpBackend *backend, WpView image, WpEdgeRange range);
