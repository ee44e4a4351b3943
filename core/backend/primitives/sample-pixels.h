/* Short runs of pixels, strewn evenly over an image. */
#pragma once

#include "core/backend/buffer.h"

enum { WP_SAMPLES = 1024, WP_SAMPLE_RUN = 3 };

typedef struct {
    WpPixel run[WP_SAMPLE_RUN];
} WpSample;

WP_INLINE WpPoint wp_sample_start(const WpView *image, int index)
{
    return wp_strewn((uint32_t)index, wp_greater(image->width - WP_SAMPLE_RUN + 1, 1),
                     image->height);
}

/* Returns WP_SAMPLES of them in host memory, as the view sees them; zeros after a failure. */
static inline WpSample *wp_sample_pixels(WpBackend *backend, const WpView *image)
{
    g_auto(WpBuffer) there =
        wp_buffer_new_floats(backend, sizeof(WpSample) / sizeof(float), WP_SAMPLES);
    WpTask task = {.primitive = WP_PRIMITIVE_sample_pixels, .in = {*image}, .out = there.view};
    wp_backend_run(backend, &task);
    WpSample *samples = g_new0(WpSample, WP_SAMPLES);
    wp_backend_read(backend, &there.view, samples);
    return samples;
}
