/* Making test images and reading them in float64, with none of the core's conversions. */
#pragma once

#include "core/image/image.h"

typedef struct {
    double v[4]; /* straight RGBA; grey fills all three colours */
} Color;

WpFormat format_of(WpComponent component, WpSpace space, int channels);

static inline WpFormat srgb8(int channels)
{
    return format_of(WP_U8, WP_PERCEPTUAL, channels);
}

static inline WpFormat floats(int channels)
{
    return format_of(WP_FLOAT, WP_LINEAR, channels);
}

Color sample_get(const WpImage *image, int x, int y);

/* Of 8-bit RGBA, as 0xRRGGBBAA. */
static inline guint32 rgba_at(const WpImage *image, int x, int y)
{
    return GUINT32_FROM_BE(*(const guint32 *)wp_image_at(image, x, y));
}

void sample_set(WpImage *image, int x, int y, Color color);

/* How far storing can move a value. */
double sample_rounding(WpComponent component, double value);

WpImage *image_filled(int width, int height, WpFormat format, Color color);
void image_fill_box(WpImage *image, int left, int top, int width, int height, Color color);

/* Seeded noise over flat patches, with clear, opaque and soft areas. Floating-point images run
 * from -0.5 to 4. */
WpImage *image_noise(int width, int height, WpFormat format, guint32 seed);

/* It sorts `values`. */
double median(double *values, size_t count);

void assert_same_pixels(const WpImage *a, const WpImage *b);

/* For sums that were taken in another order. Noise runs up to 4, so smaller values get
 * its tolerance. `steps` is for the message. */
void assert_same_floats(const WpImage *a, const WpImage *b, const char *steps);
