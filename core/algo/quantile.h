#pragma once

#include <math.h>
#include <stdlib.h>

static inline int wp_compare_floats(const void *first, const void *second)
{
    float a = *(const float *)first, b = *(const float *)second;
    return (a > b) - (a < b);
}

/* The value with this share of the others below it, leaving out NaN; or NaN. It sorts `values`. */
static inline float wp_quantile(float *values, int count, double share)
{
    int known = 0;
    for (int i = 0; i < count; i++) {
        float value = values[i];
        values[i] = NAN;
        if (!isnan(value))
            values[known++] = value;
    }
    if (!known)
        return NAN;
    qsort(values, known, sizeof *values, wp_compare_floats);
    return values[(int)(share * known)];
}
