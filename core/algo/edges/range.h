/* The range and the noise of an image's brightness, which its edges are judged by. */
#pragma once

#include "core/backend/buffer.h"

typedef struct {
    double offset, scale; /* edges are sought in (stored value + offset) * scale, if that differs */
    double gain;          /* what that does to a step in the view's space, which the rest is in */
    double faintest;      /* step that is an edge, unless the user says otherwise */
    double noise;         /* its deviation */
} WpEdgeRange;

/* `high` is the threshold, or NaN where that is to come from the image. */
WpEdgeRange wp_edge_range(WpBackend *backend, WpView image, double high);

/* The image itself, unless it has to be moved or scaled. */
WpBuffer wp_edge_range_apply(WpBackend *backend, WpView image, WpEdgeRange range);
