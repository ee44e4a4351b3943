/* Projection profiles: a grid's strips are differentiated, shifted by a slope, and added up in
 * groups. Where the slope is that of the text, its lines' edges meet and the energy peaks. */
#pragma once

#include "core/backend/backend.h"

/* Slopes are in lines a strip. */
typedef struct {
    const float *cells; /* strip by strip */
    int strips, lines, groups;
    float first_slope, slope_step;
    int slopes;
    int margin;      /* the lines that a profile has before the grid's, and after */
    float *energies; /* of each group at each slope */
    float *profiles; /* the same; may be NULL */
} WpShear;

/* A profile's line y takes a strip's lines from y + first on. */
typedef struct {
    int first;
    float weight[4];
} WpShearTaps;

WP_INLINE int wp_shear_length(const WpShear *shear)
{
    return shear->lines + 2 * shear->margin;
}

WP_INLINE int wp_shear_first_strip(const WpShear *shear, int group)
{
    return group * shear->strips / shear->groups;
}

/* The derivative of a cubic B-spline. It blurs alike at every phase, or a slope of 0 would win. A
 * profile lies at the middle of its group. */
WP_INLINE WpShearTaps wp_shear_taps(const WpShear *shear, int slope, int group, int strip)
{
    int ends = wp_shear_first_strip(shear, group) + wp_shear_first_strip(shear, group + 1) - 1;
    float shift =
        (shear->first_slope + (float)slope * shear->slope_step) * 0.5f * (float)(2 * strip - ends);
    float t = shift - floorf(shift), u = 1.0f - t;
    WpShearTaps taps = {
        (int)floorf(shift) - 1 - shear->margin,
        {-0.5f * u * u, t * (1.5f * t - 2.0f), u * (2.0f - 1.5f * u), 0.5f * t * t}};
    return taps;
}

WP_INLINE float wp_shear_apply(WpShearTaps taps, const float *strip, int y)
{
    const float *at = strip + y + taps.first, *w = taps.weight;
    return w[0] * at[0] + w[1] * at[1] + w[2] * at[2] + w[3] * at[3];
}

static inline void wp_shear_profiles(WpBackend *backend, const WpShear *shear)
{
    WpTask task = {.primitive = WP_PRIMITIVE_shear_profiles, .args = {shear, sizeof *shear}};
    wp_backend_run(backend, &task);
}
