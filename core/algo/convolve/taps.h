/* A kernel as the primitives take it: flipped, scaled, in floats, and no larger than need be. */
#pragma once

#include "convolution.h"

/* The taps' size and anchor on frames of this size, without weights. */
WpTaps2d wp_taps_measure(WpConvolution how, int width, int height);

/* The weights for those taps. */
float *wp_taps_2d(WpConvolution how, int width, int height);

/* One factor of a kernel of rank one. The caller frees the weights. */
WpTaps wp_taps_along(WpConvolution how, WpAxis along, int length);
