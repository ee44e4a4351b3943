/* Fills in the sky's cells, from a plane of floats. */
#pragma once

#include "core/backend/backend.h"
#include "core/maths/stars/sky.h"

typedef struct {
    const float *values;
    WpSky sky;
} WpSkyMeasurement;

static inline void wp_measure_sky(WpBackend *backend, const float *values, WpSky sky)
{
    WpSkyMeasurement how = {values, sky};
    WpTask task = {.primitive = WP_PRIMITIVE_measure_sky, .args = {&how, sizeof how}};
    wp_backend_run(backend, &task);
}
