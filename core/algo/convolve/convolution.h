/* Convolving with any kernel, by whichever method is fastest. */
#pragma once

#include "core/algo/kernel/kernel.h"
#include "core/backend/buffer.h"
#include "core/backend/primitives/correlate-2d.h"
#include "core/backend/primitives/correlate-separable.h"

typedef struct {
    const WpKernel *kernel;
    double scale; /* multiplies the weights */
    bool correlates;
    WpEdge edge;
    WpMethod method; /* WP_METHOD_SEPARABLE needs a kernel of rank one */
    int frames;
    double start_share;
} WpConvolution;

/* Convolves the stack `src` into `dst` as the views see them, and returns the method. */
WpMethod wp_convolve(WpBackend *backend, const WpView *src, const WpView *dst, WpConvolution how);

/* What that should take. `shape` needs no pixels. */
double wp_convolve_seconds(WpBackend *backend, const WpView *shape, WpConvolution how);
