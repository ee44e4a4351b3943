/* A tile of a task's input as features, and the way from their sums to its output. */
#pragma once

#include "core/maths/filters/features.h"
#include "isa.h"

#define wp_features_load WP_FOR_ISA(wp_features_load)
#define wp_features_store WP_FOR_ISA(wp_features_store)

/* Each row has its three features and its alpha one after the other, `pitch` floats apart. */
typedef struct {
    float *origin;
    int pitch;
} WpPlanes;

WP_INLINE WpPlanes wp_planes_at(WpPlanes planes, int x, int y)
{
    planes.origin += (ptrdiff_t)y * 4 * planes.pitch + x;
    return planes;
}

/* With a constant 1 for `colors`, the work on the other two is compiled out. */
WP_INLINE WpPixel wp_planes_get(WpPlanes row, int colors, int x)
{
    const float *at = row.origin + x;
    return wp_pixel(at[0], colors == 1 ? 0.0f : at[row.pitch],
                    colors == 1 ? 0.0f : at[2 * row.pitch], at[3 * row.pitch]);
}

WP_INLINE void wp_planes_set(WpPlanes row, int colors, int x, WpPixel p)
{
    float *at = row.origin + x;
    at[0] = p.r;
    if (colors > 1) {
        at[row.pitch] = p.g;
        at[2 * row.pitch] = p.b;
    }
    at[3 * row.pitch] = p.a;
}

/* An odd number of cache lines, which spreads the rows over the cache. */
static inline int wp_planes_pitch(int width)
{
    return wp_round_up(width, 32) + 16;
}

static inline size_t wp_planes_floats(int width, int height)
{
    return (size_t)4 * wp_planes_pitch(width) * height;
}

/* Takes the tile and the margin of the task's window into `scratch`, and returns the tile. */
WpPlanes wp_features_load(const WpTask *task, const WpFeatures *features, WpRect tile,
                          float *scratch);

/* For one row of output. */
void wp_features_store(const WpTask *task, const WpFeatures *features, WpRect row, WpPlanes own,
                       WpPlanes sums);
