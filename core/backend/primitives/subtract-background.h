/* Takes the sky away from a plane of floats, as wp_sky_subtract() does. */
#pragma once

#include "core/backend/backend.h"
#include "core/maths/stars/sky.h"

typedef struct {
    const float *values;
    WpSky sky;
    float support;
    float *subtracted;
} WpSkySubtraction;

static inline void wp_subtract_background(WpBackend *backend, WpSkySubtraction how)
{
    WpTask task = {.primitive = WP_PRIMITIVE_subtract_background, .args = {&how, sizeof how}};
    wp_backend_run(backend, &task);
}
