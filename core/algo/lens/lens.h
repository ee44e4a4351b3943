/* A lens's blur, with and without a depth map. */
#pragma once

#include "core/backend/buffer.h"
#include "core/image/layer.h"

/* As wp_kernel_iris() takes them. */
typedef struct {
    double radius, blades, rotation;
} WpIris;

/* Spreads each pixel over an iris of the size that `defocus` has there, up to that of `largest`. */
void wp_lens_spread(WpBackend *backend, const WpView *src, const WpView *defocus, const WpView *dst,
                    WpIris largest);

/* Fills a depth map's holes, and brings one in units of its own into the range from 0 to 1. */
bool wp_depth_refine(WpLayer *layer, GError **error);

/* Of a pixel of a refined map. */
double wp_depth_at(const WpImage *map, WpPoint pixel);
