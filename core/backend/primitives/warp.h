/* Resamples an image through a homography, with Keys' cubic. */
#pragma once

#include "core/backend/backend.h"
#include "core/maths/pixel/pixel.h"

enum { WP_WARP_TILE = 64 };

/* It takes (x, y, 1) to a multiple of (u, v, 1). Both count from the first pixel's middle. */
typedef struct {
    double m[3][3];
} WpHomography;

typedef struct {
    WpHomography to_source; /* whose multiple is positive all over the image */
    WpPixel outside;        /* as the view sees it */
    bool extends;           /* the border's pixels, in place of that */
} WpWarp;

/* The map around a tile's corner, where floats are exact enough in an image of any size. */
typedef struct {
    WpPoint origin; /* in the source */
    float u[3], v[3], w[2];
} WpLocalWarp;

typedef struct {
    float x, y;
} WpSpot;

WP_INLINE WpLocalWarp wp_warp_around(const WpHomography *map, int x, int y)
{
    const double(*m)[3] = map->m;
    double scale = 1 / (m[2][0] * x + m[2][1] * y + m[2][2]);
    double u = (m[0][0] * x + m[0][1] * y + m[0][2]) * scale, left = floor(u);
    double v = (m[1][0] * x + m[1][1] * y + m[1][2]) * scale, top = floor(v);
    WpLocalWarp local = {{(int)left, (int)top},
                         {(float)((m[0][0] - left * m[2][0]) * scale),
                          (float)((m[0][1] - left * m[2][1]) * scale), (float)(u - left)},
                         {(float)((m[1][0] - top * m[2][0]) * scale),
                          (float)((m[1][1] - top * m[2][1]) * scale), (float)(v - top)},
                         {(float)(m[2][0] * scale), (float)(m[2][1] * scale)}};
    return local;
}

/* From the origin. */
WP_INLINE WpSpot wp_warp_place(const WpLocalWarp *local, float dx, float dy)
{
    float scale = 1.0f / (local->w[0] * dx + (local->w[1] * dy + 1.0f));
    WpSpot place = {(local->u[0] * dx + (local->u[1] * dy + local->u[2])) * scale,
                    (local->v[0] * dx + (local->v[1] * dy + local->v[2])) * scale};
    return place;
}

/* Of the pixels at -1, 0, 1 and 2, for a place `t` from 0 to 1. */
WP_INLINE float wp_cubic_weight(int tap, float t)
{
    float s = tap < 2 ? t : 1.0f - t, r = 1.0f - s;
    return tap == 0 || tap == 3 ? -0.5f * s * r * r : 1.0f + s * s * (1.5f * s - 2.5f);
}

static inline void wp_warp(WpBackend *backend, const WpView *src, const WpView *dst, WpWarp how)
{
    WpTask task = {
        .primitive = WP_PRIMITIVE_warp, .in = {*src}, .out = *dst, .args = {&how, sizeof how}};
    wp_backend_run(backend, &task);
}
