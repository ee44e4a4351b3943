#pragma once

#include <math.h>

/* Rounds a number that users will read. The result is never -0. */
static inline double wp_to_places(double value, int decimals)
{
    double scale = pow(10, decimals);
    return round(value * scale) / scale + 0.0;
}
