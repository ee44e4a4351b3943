/* The values of an image of floats or doubles. An index counts values, not pixels. */
#pragma once

#include "core/image/image.h"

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
static inline void wp_image_scale(const WpImage *image, double factor)
{
    size_t channels = wp_format_channels(image->format);
    size_t count = factor == 1 ? 0 : channels * image->width * image->height;
    for (size_t at = 0; at < count; at += channels)
        for (int color = 0; color < image->format.colors; color++)
            wp_image_set(image, at + color, wp_image_get(image, at + color) * factor);
}
