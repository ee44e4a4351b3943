/* Convolving with any kernel, by whichever method is fastest. */
#pragma once

#include "core/algo/kernel/kernel.h"
#include "core/backend/buffer.h"
#include "core/backend/primitives/correlate-2d.h"
#include "core/backend/primitives/correlate-separable.h"

/* The most that the FFT of a convolution which repeats may take. */
enum { WP_BYTES_OF_REPEATS = 192 << 20 };

typedef struct {
    const WpKernel *kernel;
    double scale; /* multiplies the weights */
    bool correlates;
    WpEdge edge;
    WpMethod method; /* WP_METHOD_SEPARABLE needs a kernel of rank one */
    int frames;
    double start_share;
    bool repeats; /* many times, with an epilogue */
} WpConvolution;

/* Convolves the stack `src` into `dst` as the views see them, and returns the method. */
WpMethod wp_convolve(WpBackend *backend, const WpView *src, const WpView *dst, WpConvolution how);

/* A convolution with its method, plan and weights, for many images of finite values. It borrows the
 * kernel. Of the views it takes only the shapes. */
typedef struct WpConvolver WpConvolver;
WpConvolver *wp_convolver_new(WpBackend *backend, const WpView *src, const WpView *dst,
                              WpConvolution how);
void wp_convolver_free(WpConvolver *job);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WpConvolver, wp_convolver_free)

WpMethod wp_convolver_method(const WpConvolver *job);

/* Whether it may run with WP_EPILOGUE_ROUND. */
bool wp_convolver_takes_rounds(const WpConvolver *job);

/* `epilogue` may be NULL. */
void wp_convolver_run(WpConvolver *job, const WpView *src, const WpView *dst,
                      const WpEpilogue *epilogue);

/* What a convolution should take. `shape` needs no pixels. */
double wp_convolve_seconds(WpBackend *backend, const WpView *shape, WpConvolution how);
