#pragma once

#include <math.h>
#include <stdlib.h>

static inline int wp_compare_floats(const void *first, const void *second)
{
    float a = *(const float *)first, b = *(const float *)second;
    return (a > b) - (a < b);
}

/* Hoare's selection. */
static inline float wp_select_rank(float *values, int count, int rank)
{
    for (int first = 0, last = count - 1; first < last;) {
        float pivot = values[rank];
        int low = first, high = last;
        while (low <= high) {
            while (low < last && values[low] < pivot)
                low++;
            while (high > first && values[high] > pivot)
                high--;
            if (low <= high) {
                float value = values[low];
                values[low++] = values[high];
                values[high--] = value;
            }
        }
        first = high < rank ? low : first;
        last = rank < low ? high : last;
    }
    return values[rank];
}

/* The value with this share of the others below it, leaving out NaN; or NaN. It reorders `values`.
 */
static inline float wp_quantile(float *values, int count, double share)
{
    int known = 0;
    for (int i = 0; i < count; i++) {
        float value = values[i];
        values[i] = NAN;
        if (!isnan(value))
            values[known++] = value;
    }
    return known ? wp_select_rank(values, known, (int)(share * known)) : NAN;
}
