/* The Gaussian, for every operation that smooths. */
#pragma once

#include "core/backend/primitives/epilogue.h"

/* No method gives weight to a pixel beyond this. */
static inline int wp_gaussian_reach(double sigma)
{
    return (int)ceil(6 * sigma);
}

/* For a WpCost. The taps grow with sigma until resampling takes over. */
static inline double wp_gaussian_nanoseconds(double sigma)
{
    return sigma < 6 ? 6 + 2 * sigma : 12;
}

/* Blurs `src` into `dst` as the views see them, and returns the name of the method. `epilogue` may
 * be NULL. */
const char *wp_gaussian(WpBackend *backend, const WpView *src, const WpView *dst, double sigma_x,
                        double sigma_y, WpEdge edge, const WpEpilogue *epilogue);
