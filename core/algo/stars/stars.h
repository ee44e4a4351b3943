/* Finding stars: the sky comes off, a matched filter follows, and its peaks are measured. */
#pragma once

#include "core/algo/convolve/convolution.h"
#include "core/algo/kernel/shapes.h"

typedef struct {
    double x, y, flux, snr;
} WpStar;

typedef struct {
    const WpKernel *kernel; /* a star's image, with a positive weight somewhere */
    double min_snr, min_separation;
    int max_stars;
    double rounding;         /* half a level of the image's precision; 0 for floats */
    const WpView *selection; /* may be NULL */
    double start_share;
} WpStarSearch;

static inline double wp_half_a_level(WpComponent precision)
{
    return precision == WP_U8 ? 0.5 / UINT8_MAX : precision == WP_U16 ? 0.5 / UINT16_MAX : 0;
}

/* Appends WpStars to `stars`, brightest first. Returns the filter's response, in which a star has
 * its own height above the sky. */
WpBuffer wp_stars_find(WpBackend *backend, WpView image, WpStarSearch search, GArray *stars);

/* The full width at half maximum of a Gaussian that is as concentrated as the kernel. */
double wp_stars_width(const WpKernel *kernel);

#define WP_FWHM_SIGMAS 2.3548200450309493

static inline WpKernel *wp_stars_gaussian(double fwhm)
{
    return wp_kernel_gaussian(&(double){fwhm / WP_FWHM_SIGMAS});
}
