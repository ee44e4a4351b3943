/* The Gaussian, for every operation that smooths. */
#pragma once

#include "core/backend/buffer.h"

/* No method gives weight to a pixel beyond this. */
static inline int wp_gaussian_reach(double sigma)
{
    return (int)ceil(6 * sigma);
}

/* Blurs `src` into `dst` as the views see them, and returns the name of the method. */
const char *wp_gaussian(WpBackend *backend, const WpView *src, const WpView *dst, double sigma_x,
                        double sigma_y, WpEdge edge);
