/* The built-in kernels. All but the Mexican hat sum to 1, and all have odd sides. */
#pragma once

#include "kernel.h"

WpKernel *wp_kernel_gaussian(const double *sigma);
WpKernel *wp_kernel_disc(const double *radius);
WpKernel *wp_kernel_motion(const double *numbers); /* the length, and the angle in degrees */
WpKernel *wp_kernel_hat(const double *sigma);
