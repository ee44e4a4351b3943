/* A square of pixels around a star, on the host. */
#pragma once

#include <stdbool.h>

typedef struct {
    const float *pixels; /* NaN where one is missing */
    int side;
    double sky, peak; /* the peak is above the sky */
    double snr;       /* of the peak */
    double x, y;      /* the centre, from the first pixel */
    double fwhm;      /* of the Gaussian that fits best */
} WpCutout;

/* Fills in all but the first two. Returns whether it holds one whole star in its middle,
 * on a calm sky. `guess` is a width to start from. */
bool wp_cutout_measure(WpCutout *cutout, double guess);

/* Above the sky, at an offset from the centre. */
double wp_cutout_sample(const WpCutout *cutout, double x, double y);

/* The diameter of a disc as large as the area above half of the peak. */
double wp_cutout_half_width(const WpCutout *cutout);
