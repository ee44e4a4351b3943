/* Layers as a screen shows them: each pixel is the mean light of the area that it covers. */
#pragma once

#include "core/backend/backend.h"
#include "core/maths/pixel/pointwise.h"

enum { WP_VIEWPORT_BITS = 16, WP_VIEWPORT_MAX_LAYERS = 4 };

/* The place of the first pixel's corner in the layers, and each pixel's size there. All have
 * WP_VIEWPORT_BITS after the point. */
typedef struct {
    int64_t x, y, width, height;
    bool is_backdrop; /* the layers are those of wp_viewport_among() */
} WpViewportGrid;

/* What one pixel covers along one axis. It is empty outside the layers. */
typedef struct {
    int first, end;
    float first_share, last_share, total;
} WpFootprint;

WP_INLINE WpFootprint wp_footprint_of(int64_t start, int64_t size, int index, int length)
{
    const int64_t one = 1 << WP_VIEWPORT_BITS;
    int64_t from = start + index * size, to = from + size;
    from = from < 0 ? 0 : from;
    to = to > length * one ? length * one : to;
    WpFootprint cover = {0, 0, 0.0f, 0.0f, 1.0f};
    if (from >= to)
        return cover;
    cover.first = (int)(from / one);
    cover.end = (int)((to - 1) / one) + 1;
    cover.total = (float)(to - from) / (float)one;
    cover.first_share = fminf((float)((cover.first + 1) * one - from) / (float)one, cover.total);
    cover.last_share = (float)(to - (cover.end - 1) * one) / (float)one;
    return cover;
}

WP_INLINE float wp_footprint_weight(WpFootprint cover, int at)
{
    return at == cover.first ? cover.first_share : at == cover.end - 1 ? cover.last_share : 1.0f;
}

/* NaN gives 0. */
WP_INLINE float wp_displayable(float value)
{
    return value > 0.0f ? (value < 1.0f ? value : 1.0f) : 0.0f;
}

/* `below` and the result are premultiplied. */
WP_INLINE WpPixel wp_viewport_over(WpPixel above, WpPixel below)
{
    float alpha = wp_displayable(above.a), rest = 1.0f - alpha;
    return wp_pixel(wp_displayable(above.r) * alpha + below.r * rest,
                    wp_displayable(above.g) * alpha + below.g * rest,
                    wp_displayable(above.b) * alpha + below.b * rest, alpha + below.a * rest);
}

/* A stack as it looks without some paint, and with opaque black and white in its place; and then
 * the paint. The usual layer modes are linear in its colour. The result is premultiplied. */
WP_INLINE WpPixel wp_viewport_among(WpPixel without, WpPixel black, WpPixel white, WpPixel paint)
{
    const WpPixel nothing = {0.0f, 0.0f, 0.0f, 0.0f};
    black = wp_viewport_over(black, nothing);
    white = wp_viewport_over(white, nothing);
    WpPixel covered = wp_pixel(black.r + (white.r - black.r) * wp_displayable(paint.r),
                               black.g + (white.g - black.g) * wp_displayable(paint.g),
                               black.b + (white.b - black.b) * wp_displayable(paint.b), black.a);
    float alpha = wp_displayable(paint.a);
    return wp_add_share(wp_scale(covered, alpha), wp_viewport_over(without, nothing), 1.0f - alpha);
}

/* `layers` have one size, come from the bottom up, and are seen in straight linear light. `dst` is
 * seen premultiplied. */
static inline void wp_render_viewport(WpBackend *backend, const WpView *layers, int count,
                                      WpViewportGrid where, const WpView *dst)
{
    WpTask task = {
        .primitive = WP_PRIMITIVE_render_viewport, .out = *dst, .args = {&where, sizeof where}};
    memcpy(task.in, layers, count * sizeof *layers);
    wp_backend_run(backend, &task);
}
