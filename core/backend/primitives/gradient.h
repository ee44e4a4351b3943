/* 3x3 gradients of each colour. Alpha is copied. */
#pragma once

#include "core/backend/backend.h"

typedef enum { WP_SHOW_MAGNITUDE, WP_SHOW_X, WP_SHOW_Y, WP_SHOW_DIRECTION } WpGradientShow;

typedef struct {
    float side, centre; /* the smoothing across the difference, times the gain */
    WpGradientShow show;
} WpGradient;

WP_INLINE float wp_hypot(float x, float y)
{
    /* Squares leave the range of floats long before the values do. */
    float size = fabsf(x) + fabsf(y);
    float scale = size > 0x1p40f ? 0x1p-80f : size < 0x1p-40f ? 0x1p80f : 1.0f;
    float undo = size > 0x1p40f ? 0x1p80f : size < 0x1p-40f ? 0x1p-80f : 1.0f;
    return sqrtf(x * scale * (x * scale) + y * scale * (y * scale)) * undo;
}

/* From 0 to 1, and 0 at the origin. Unlike atan2f it has no branches, so loops over it are
 * vectorised. The polynomial is a Chebyshev fit for the first eighth of a turn, good to 1e-7. */
WP_INLINE float wp_share_of_turn(float x, float y)
{
    bool steep = fabsf(y) > fabsf(x);
    float rise = fabsf(steep ? x : y), run = fabsf(steep ? y : x);
    float t = run == 0.0f ? 0.0f : rise / run, u = t * t;
    float high = -0.0214547319f + u * (0.0133278827f + u * (-0.00587259924f + u * 0.00124546429f));
    float turn = t * (0.159154836f + u * (-0.0530405724f + u * (0.0316397992f + u * high)));
    turn = steep ? 0.25f - turn : turn;
    turn = x < 0.0f ? 0.5f - turn : turn;
    return y < 0.0f ? 1.0f - turn : turn;
}

/* One channel's result from its eight neighbours. Differences come first, so that flat areas
 * give exactly zero. */
WP_INLINE float wp_gradient_at(WpGradient how, float nw, float n, float ne, float w, float e,
                               float sw, float s, float se)
{
    float gx = how.side * ((ne - nw) + (se - sw)) + how.centre * (e - w);
    float gy = how.side * ((sw - nw) + (se - ne)) + how.centre * (s - n);
    if (how.show == WP_SHOW_MAGNITUDE)
        return wp_hypot(gx, gy);
    if (how.show == WP_SHOW_DIRECTION)
        return wp_share_of_turn(gx, gy);
    return 0.5f + 0.5f * (how.show == WP_SHOW_X ? gx : gy);
}

static inline void wp_gradient(WpBackend *backend, const WpView *src, const WpView *dst,
                               WpGradient how, WpEdge edge)
{
    WpTask task = {.primitive = WP_PRIMITIVE_gradient,
                   .in = {*src},
                   .out = *dst,
                   .args = {&how, sizeof how},
                   .window = {-1, -1, 3, 3},
                   .edge = edge,
                   .goes_in_bands = true};
    wp_backend_run(backend, &task);
}
