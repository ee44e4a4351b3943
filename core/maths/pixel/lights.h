/* A camera clips its highlights, so a blur makes them too dim. Expanding the values near white
 * gives their light back, and compressing afterwards leaves whatever was flat or sharp as it was.
 */
#pragma once

#include "pixel.h"

#define WP_LIGHTS_KNEE 0.7f
#define WP_LIGHTS_SPAN (1.0f - WP_LIGHTS_KNEE)

/* A parabola from the knee, on which white gains `gain`. So do the values beyond white. */
WP_INLINE float wp_expand_light(float value, float gain)
{
    float t = (value - WP_LIGHTS_KNEE) / WP_LIGHTS_SPAN;
    return t > 0.0f ? value + gain * (t < 1.0f ? t * t : 1.0f) : value;
}

WP_INLINE float wp_compress_light(float value, float gain)
{
    const float span = WP_LIGHTS_SPAN;
    float over = value - WP_LIGHTS_KNEE;
    if (!(over > 0.0f))
        return value;
    return over >= span + gain
               ? value - gain
               : WP_LIGHTS_KNEE +
                     2.0f * span * over / (span + sqrtf(span * span + 4.0f * gain * over));
}
