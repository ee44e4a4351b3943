/* The passes of non-local means that remove a given noise. docs/methods.md has their formulas. */
#pragma once

#include "core/backend/primitives/nonlocal-means.h"

typedef struct {
    WpNonlocalMeans passes[3];
    int count; /* 0 where nothing is to change */
} WpDenoising;

/* Up to 1, a strength is the share of each change that is made. Beyond, it takes the noise for so
 * many times as much. */
WpDenoising wp_plan_denoising(double noise, double strength, double color_strength, int colors);
