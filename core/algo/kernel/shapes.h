/* The built-in kernels. All but the Mexican hat sum to 1, and all have odd sides. */
#pragma once

#include "kernel.h"

WpKernel *wp_kernel_gaussian(const double *sigma);
WpKernel *wp_kernel_disc(const double *radius);
/* The numbers are the radius to its corners, their count or 0 for a disc, and degrees clockwise
 * from a corner at the top. */
WpKernel *wp_kernel_iris(const double *numbers);

/* Of that iris, in a pixel at this offset. */
double wp_iris_coverage(double x, double y, const double *numbers);

WpKernel *wp_kernel_motion(const double *numbers); /* the length, and the angle in degrees */
WpKernel *wp_kernel_hat(const double *sigma);
