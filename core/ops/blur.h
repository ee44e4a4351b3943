/* What the blurs share. */
#pragma once

#include "core/algo/convolve/missing.h"
#include "core/recipe/op.h"

/* Runs a filter whose weights add up to 1, with the call as its data. */
void wp_blur_apply(WpCall *call, WpLinearFilter *filter, WpEdge edge, int missing);
