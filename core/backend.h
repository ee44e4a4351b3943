/* The table of primitives that the CPU and CUDA back ends implement. */
#pragma once

#include <gio/gio.h>

#include "error.h"
#include "format.h"
#include "maths/combine.h"
#include "maths/edge.h"
#include "maths/gradient.h"
#include "maths/spline.h"

typedef enum { WP_AXIS_X, WP_AXIS_Y } WpAxis;

/* out[i] is the sum of weights[k] * in[i + k - anchor]. The weights are in host memory. */
typedef struct {
    float *weights;
    int count;
    int anchor;
} WpTaps;

typedef struct WpBackend WpBackend;

/* The primitives. Source and destination do not overlap, and have the same number of lanes except
 * in `combine`. */

typedef void WpCombineFunc(WpBackend *self, WpCombine how, const WpView *inputs, int count,
                           const WpView *dst);

typedef void WpCorrelateFunc(WpBackend *self, const WpView *src, const WpView *dst, const WpTaps *x,
                             const WpTaps *y, WpEdge edge);

/* The mean of a window, from additions alone: no value outside it can disturb it. */
typedef void WpBoxFunc(WpBackend *self, const WpView *src, const WpView *dst, int radius_x,
                       int radius_y, WpEdge edge);

/* Onto a coarse grid along one axis. `dst` is a view of lanes. */
typedef void WpReduceFunc(WpBackend *self, const WpView *src, const WpView *dst, WpAxis axis,
                          WpGrid grid, WpEdge edge);

/* Back from the coarse grids. `src` is a view of lanes. */
typedef void WpExpandFunc(WpBackend *self, const WpView *src, const WpView *dst, WpGrid x, WpGrid y,
                          WpEdge edge);

/* Of each colour; alpha is copied. */
typedef void WpGradientFunc(WpBackend *self, const WpView *src, const WpView *dst, WpGradient how,
                            WpEdge edge);

/* Calls may return before their work is done, but take effect in order.
 *
 * Failure is sticky: once `error` is set, the primitives and transfers do nothing, so
 * an operation strings primitives together and its caller checks once, with wp_backend_finish(). */
struct WpBackend {
    const char *kind; /* "cpu" or "cuda" */
    char name[256];
    bool uses_host_memory; /* then there is no `upload`, `download` or `wait` */

    GError *error;
    GCancellable *cancellable; /* borrowed; may be NULL */
    size_t memory_limit;       /* bytes of a device's own memory; 0 for all that is free */

    void (*destroy)(WpBackend *self);
    void *(*alloc)(WpBackend *self, size_t bytes);
    void (*release)(WpBackend *self, void *pixels, size_t bytes);
    void (*upload)(WpBackend *self, const void *host, const WpView *dst);
    void (*download)(WpBackend *self, const WpView *src, void *host);
    void (*wait)(WpBackend *self);

    WpCombineFunc *combine;
    WpCorrelateFunc *correlate;
    WpBoxFunc *box;
    WpReduceFunc *reduce;
    WpExpandFunc *expand;
    WpGradientFunc *gradient;
};

/* Whether work may go on. A cancelled job counts as a failed one. */
static inline bool wp_backend_ok(WpBackend *self)
{
    return !self->error && !g_cancellable_set_error_if_cancelled(self->cancellable, &self->error);
}

/* Waits for the work so far, and hands over its error, if any. */
static inline bool wp_backend_finish(WpBackend *self, GError **error)
{
    if (!self->uses_host_memory)
        self->wait(self);
    if (wp_backend_ok(self))
        return true;
    g_propagate_error(error, self->error);
    self->error = NULL;
    return false;
}

static inline void wp_backend_free(WpBackend *self)
{
    if (self) {
        g_clear_error(&self->error);
        self->destroy(self);
    }
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WpBackend, wp_backend_free)

/* A view that owns its pixels, unless `owner` is NULL. */
typedef struct {
    WpView view;
    WpBackend *owner;
} WpBuffer;

static inline WpBuffer wp_buffer_new(WpBackend *backend, WpView shape)
{
    shape.pixels = backend->alloc(backend, wp_view_bytes(&shape));
    WpBuffer buffer = {shape, shape.pixels ? backend : NULL};
    return buffer;
}

static inline WpBuffer wp_buffer_borrow(WpView view)
{
    WpBuffer buffer = {view, NULL};
    return buffer;
}

static inline void wp_buffer_clear(WpBuffer *buffer)
{
    if (buffer->owner)
        buffer->owner->release(buffer->owner, buffer->view.pixels, wp_view_bytes(&buffer->view));
    buffer->owner = NULL;
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WpBuffer, wp_buffer_clear)

/* Moves a chain of passes on: `current` gives up its pixels and takes those of `next`. */
static inline void wp_buffer_replace(WpBuffer *current, WpBuffer next)
{
    wp_buffer_clear(current);
    *current = next;
}

/* What the CUDA module exports, under the name `wp_cuda_module`. */
typedef struct {
    const char *version; /* must equal the core's: the table above is private to a release */
    WpBackend *(*open)(int index, GError **error);
    bool (*describe)(GString *text, GError **error);
} WpCudaModule;
