/* Changes of an image's format and unit on its way from and to a file. */
#pragma once

#include "image.h"

WpImage *wp_image_convert(const WpImage *image, WpFormat format, GError **error);

/* These are for floats and doubles, and count values, not pixels. */

static inline double wp_image_get(const WpImage *image, size_t index)
{
    return image->format.component == WP_DOUBLE ? ((const double *)image->pixels)[index]
                                                : ((const float *)image->pixels)[index];
}

static inline void wp_image_set(const WpImage *image, size_t index, double value)
{
    if (image->format.component == WP_DOUBLE)
        ((double *)image->pixels)[index] = value;
    else
        ((float *)image->pixels)[index] = (float)value;
}

/* Of the colours; alpha stays. */
void wp_image_scale(const WpImage *image, double factor);
