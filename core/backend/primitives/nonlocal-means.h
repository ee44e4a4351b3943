/* The mean of the neighbours whose surroundings are alike. Each offset gives every patch a weight,
 * and a pixel takes the mean weight of the patches that hold it. */
#pragma once

#include "core/backend/backend.h"
#include "core/maths/filters/features.h"

typedef struct {
    WpFeatures features;
    int patch_radius;          /* 1 or 2 */
    int search_radius, stride; /* the offsets fill a disc, and are multiplied by the stride */
    float falloff;             /* a squared offset counts so much, before the stride */
    float allowance;           /* so much of two pixels' squared distance is put down to noise */
} WpNonlocalMeans;

WP_INLINE int wp_nonlocal_reach(const WpNonlocalMeans *how)
{
    return how->search_radius * how->stride + 2 * how->patch_radius;
}

/* Roughly. */
WP_INLINE int wp_nonlocal_offsets(const WpNonlocalMeans *how)
{
    return 3 * how->search_radius * (how->search_radius + 1);
}

/* The search's row `y` runs so far to each side. */
WP_INLINE int wp_nonlocal_half_row(const WpNonlocalMeans *how, int y)
{
    return wp_half_chord(how->search_radius * (how->search_radius + 1), y);
}

/* A pair with a pixel that does not count speaks neither for nor against its patches. */
WP_INLINE float wp_likeness(WpPixel d, float own_alpha, float allowance)
{
    return (allowance - d.r * d.r - d.g * d.g - d.b * d.b) * (own_alpha * d.a);
}

WP_INLINE float wp_patch_weight(float likeness, float nearness)
{
    return wp_decay(wp_at_most(likeness, 0.0f) + nearness);
}

/* Alpha is copied. */
static inline void wp_nonlocal_means(WpBackend *backend, const WpView *src, const WpView *dst,
                                     WpNonlocalMeans how, WpEdge edge)
{
    int reach = wp_nonlocal_reach(&how);
    WpTask task = {.primitive = WP_PRIMITIVE_nonlocal_means,
                   .in = {*src},
                   .out = *dst,
                   .args = {&how, sizeof how},
                   .window = {-reach, -reach, 2 * reach + 1, 2 * reach + 1},
                   .edge = edge,
                   .tiles = {.scratch_bytes = 2 * sizeof(WpPixel)}};
    wp_backend_run(backend, &task);
}
