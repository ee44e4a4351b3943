/* Finding stars: the sky comes off, a matched filter follows, and its peaks are measured. */
#pragma once

#include "core/algo/convolve/convolution.h"
#include "core/algo/kernel/shapes.h"
#include "core/backend/primitives/measure-stars.h"

typedef struct {
    double x, y, flux, snr;
    double aperture, fwhm, elongation, peak, sky; /* where the search measures them */
} WpStar;

typedef struct {
    const WpKernel *kernel; /* a star's image, with a positive weight somewhere */
    double min_snr, min_separation;
    int max_stars;
    double rounding;         /* half a level of the image's precision; 0 for floats */
    const WpView *selection; /* may be NULL */
    double start_share;
    bool measures;
    int *total; /* takes the count before max_stars; may be NULL */
} WpStarSearch;

/* Appends WpStars to `stars`, brightest first. Returns the filter's response, in which a star has
 * its own height above the sky. */
WpBuffer wp_stars_find(WpBackend *backend, WpView image, WpStarSearch search, GArray *stars);

/* The full width at half maximum of a Gaussian that is as concentrated as the kernel. */
double wp_stars_width(const WpKernel *kernel);

/* That of the image's own stars, or NaN where it has none. Of `search` it takes the rounding, the
 * selection and the start's share. */
double wp_stars_measure_width(WpBackend *backend, WpView image, WpStarSearch search);

static inline WpKernel *wp_stars_gaussian(double fwhm)
{
    return wp_kernel_gaussian(&(double){fwhm / WP_FWHM_SIGMAS});
}
