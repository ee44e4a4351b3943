/* The filters in float64, straight from their definitions. It has its own recipe reader and its own
 * defaults, and shares no code with the core. */
#pragma once

#include "samples.h"

typedef struct {
    const WpImage *image;
    const WpImage *selection; /* may be NULL */
    const char *steps;        /* with no job options */
} Problem;

/* Fails the test unless every pixel of `result` is within the documented accuracy. */
void assert_matches_reference(Problem problem, const WpImage *result);
