/* What the blurs share. */
#pragma once

#include "core/algo/convolve/missing.h"
#include "core/recipe/op.h"

typedef struct {
    WpLinearFilter *filter; /* whose data is the call */
    double total;           /* of its weights */
    double least_share;     /* of that, which is more than its rounding */
} WpBlur;

/* Runs it as the step's `inside`, `missing` and `edge` say, and notes its method. */
void wp_blur_run(const WpCall *call, WpBlur blur, const WpView *src, const WpView *dst);

/* The same from the input to the output, for positive weights that add up to 1. */
void wp_blur_apply(WpCall *call, WpLinearFilter *filter);
