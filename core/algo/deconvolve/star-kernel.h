/* A kernel from an image's own stars. */
#pragma once

#include "core/algo/stars/stars.h"

typedef struct {
    WpKernel *kernel; /* NULL after an error, which the back end then has */
    int stars;
    double fwhm;
    bool is_above_black; /* the sky, by so much that black can only be a margin of aligned frames */
} WpStarKernel;

/* `precision` is that of the pixels from which the image came. */
WpStarKernel wp_star_kernel(WpBackend *backend, WpView image, WpComponent precision,
                            double start_share);
