/* The planes on either side of Richardson-Lucy's rounds, which have a margin around the image. */
#pragma once

#include "core/backend/backend.h"

/* The comments list the inputs. `image` has no margin, and NaN where a value is missing. */
typedef enum {
    WP_LUCY_FLOOR,  /* level, depth */
    WP_LUCY_START,  /* image, level, floor */
    WP_LUCY_DATA,   /* image, blurred floor */
    WP_LUCY_RESULT, /* estimate, level, depth; the output has no margin */
    WP_LUCY_SPILL,  /* result, which is not the output: what is above saturation spreads */
    WP_LUCY_CUT,    /* image: NaN beyond it */
} WpLucyPlaneKind;

typedef struct {
    WpLucyPlaneKind kind;
    WpPoint margin;
    WpEdge edge;                   /* of the first estimate */
    float scale;                   /* from the image's values to those of the rounds */
    float least_floor, most_floor; /* of the image's values, like the next */
    float saturation;
    float offset; /* of the rounds' values, like the next */
    float least_start;
} WpLucyPlane;

WP_INLINE float *wp_plane_at(const WpView *plane, int x, int y)
{
    return (float *)plane->pixels + (size_t)y * (size_t)plane->width + x;
}

WP_INLINE float wp_plane_or_nan(const WpView *plane, int x, int y)
{
    bool is_inside = (unsigned)x < (unsigned)plane->width && (unsigned)y < (unsigned)plane->height;
    return is_inside ? *wp_plane_at(plane, x, y) : NAN;
}

/* The mean of the nearest known values. The rounds hardly mend a hole that is narrower than the
 * kernel, since the data cannot see it. */
WP_INLINE float wp_guess_missing(const WpView *image, int x, int y, float level)
{
    for (int reach = 1; reach <= 2; reach++) {
        float sum = 0.0f, count = 0.0f;
        for (int v = y - reach; v <= y + reach; v++) {
            for (int u = x - reach; u <= x + reach; u++) {
                float value = wp_plane_or_nan(image, u, v);
                sum += isnan(value) ? 0.0f : value;
                count += isnan(value) ? 0.0f : 1.0f;
            }
        }
        if (count > 0.0f)
            return sum / count;
    }
    return level;
}

WP_INLINE float wp_lucy_floor(WpLucyPlane how, const WpView *level_and_depth, int x, int y)
{
    float floor = *wp_plane_at(level_and_depth, x, y) - *wp_plane_at(level_and_depth + 1, x, y);
    return wp_at_least(wp_at_most(floor, how.most_floor), how.least_floor);
}

WP_INLINE float wp_lucy_start(WpLucyPlane how, const WpView *in, int x, int y)
{
    int u = wp_edge_index(x - how.margin.x, in->width, how.edge);
    int v = wp_edge_index(y - how.margin.y, in->height, how.edge);
    float value = *wp_plane_at(in, u, v);
    if (isnan(value))
        value = wp_guess_missing(in, u, v, *wp_plane_at(in + 1, x, y));
    return wp_at_least((value - *wp_plane_at(in + 2, x, y)) * how.scale, how.least_start);
}

WP_INLINE float wp_lucy_spill(const WpView *in, float most, int x, int y)
{
    float excess = 0.0f;
    for (int v = -1; v <= 1; v++) {
        const float *row = wp_plane_at(in, 0, wp_lesser(wp_greater(y + v, 0), in->height - 1));
        excess += wp_at_least(row[wp_greater(x - 1, 0)] - most, 0.0f) +
                  wp_at_least(row[x] - most, 0.0f) +
                  wp_at_least(row[wp_lesser(x + 1, in->width - 1)] - most, 0.0f);
    }
    return wp_at_most(*wp_plane_at(in, x, y), most) + excess * (1.0f / 9);
}

/* `kind` is apart, so that it can be a constant. */
WP_INLINE float wp_lucy_plane_value(WpLucyPlaneKind kind, WpLucyPlane how, const WpView *in, int x,
                                    int y)
{
    switch (kind) {
    case WP_LUCY_FLOOR:
        return wp_lucy_floor(how, in, x, y);
    case WP_LUCY_START:
        return wp_lucy_start(how, in, x, y);
    case WP_LUCY_DATA: {
        float value = wp_plane_or_nan(in, x - how.margin.x, y - how.margin.y);
        return wp_lucy_datum((value - *wp_plane_at(in + 1, x, y)) * how.scale, how.offset,
                             value >= how.saturation);
    }
    case WP_LUCY_RESULT:
        x += how.margin.x;
        y += how.margin.y;
        return *wp_plane_at(in, x, y) * (1.0f / how.scale) + wp_lucy_floor(how, in + 1, x, y);
    case WP_LUCY_SPILL:
        return wp_lucy_spill(in, how.saturation, x, y);
    default:
        return wp_plane_or_nan(in, x - how.margin.x, y - how.margin.y);
    }
}

/* The output may be an input of its size. It has no window, since a tile's way to a GPU and back
 * would take longer than the CPU's pass. */
static inline void wp_lucy_plane(WpBackend *backend, WpLucyPlaneKind kind, WpLucyPlane how,
                                 const WpView *inputs, int count, const WpView *dst)
{
    how.kind = kind;
    WpTask task = {.primitive = WP_PRIMITIVE_lucy_plane, .out = *dst, .args = {&how, sizeof how}};
    memcpy(task.in, inputs, count * sizeof *inputs);
    wp_backend_run(backend, &task);
}
