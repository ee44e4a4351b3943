/* Moving between an image and a coarser grid with cubic B-splines. */
#pragma once

#include "core/base/portable.h"

/* Positions are fixed-point: a float cannot place pixel 500,000 finely enough. */
enum { WP_GRID_FRACTION_BITS = 40 };
#define WP_GRID_ONE ((int64_t)1 << WP_GRID_FRACTION_BITS)

/* One axis. Fine pixel i lies at origin + i * step in coarse samples. */
typedef struct {
    int coarse_length; /* 0 where the axis is left as it is */
    int64_t origin;
    int64_t step; /* at most WP_GRID_ONE */
} WpGrid;

/* In coarse samples. */
enum { WP_SPLINE_REACH = 2 };

/* A fine pixel is tied to the coarse samples first .. first + 3. */
typedef struct {
    int first;
    float weight[4];
} WpSpline;

WP_INLINE int64_t wp_grid_position(WpGrid grid, int fine)
{
    return grid.origin + fine * grid.step;
}

/* Reducing scales the splines by this, so that a constant keeps its value. */
WP_INLINE float wp_grid_density(WpGrid grid)
{
    return (float)grid.step * (1.0f / (float)WP_GRID_ONE);
}

/* The first fine pixel, possibly outside the image, at or after a coarse sample. */
WP_INLINE int wp_grid_first_fine(WpGrid grid, int coarse)
{
    int64_t distance = coarse * WP_GRID_ONE - grid.origin;
    return (int)(distance / grid.step + (distance % grid.step > 0));
}

WP_INLINE WpSpline wp_spline_at(int64_t position)
{
    float t = (float)(int32_t)((position >> (WP_GRID_FRACTION_BITS - 24)) & 0xffffff) * 0x1p-24f;
    float u = 1.0f - t;
    WpSpline spline = {(int)(position >> WP_GRID_FRACTION_BITS) - 1,
                       {u * u * (u * (1.0f / 6)), 2.0f / 3 - t * t * (1.0f - 0.5f * t),
                        2.0f / 3 - u * u * (1.0f - 0.5f * u), t * t * (t * (1.0f / 6))}};
    return spline;
}
