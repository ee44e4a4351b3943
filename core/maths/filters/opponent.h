/* Brightness and two differences of colour. The axes are orthonormal, so white noise stays so. */
#pragma once

#include "core/maths/pixel/pixel.h"

/* Grey has only the first. */
WP_INLINE WpPixel wp_opponent_axis(int colors, int index)
{
    if (colors == 1)
        return wp_pixel(index == 0 ? 1.0f : 0.0f, 0.0f, 0.0f, 0.0f);
    return index == 0   ? wp_pixel(0.57735027f, 0.57735027f, 0.57735027f, 0.0f)
           : index == 1 ? wp_pixel(0.70710678f, 0.0f, -0.70710678f, 0.0f)
                        : wp_pixel(0.40824829f, -0.81649658f, 0.40824829f, 0.0f);
}
