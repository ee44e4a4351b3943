/* What runs tasks: the CPU, a GPU, or one of those in another guise. */
#pragma once

#include "core/base/error.h"
#include "core/base/progress.h"
#include "task.h"

typedef enum { WP_METHOD_AUTO, WP_METHOD_DIRECT, WP_METHOD_SEPARABLE, WP_METHOD_FFT } WpMethod;

/* A convolution, as far as its cost goes. */
typedef struct {
    WpMethod method;
    double values; /* lanes in all frames; for the FFT, complex cells times their lengths' cost */
    int frames;
    int width, height;  /* of the kernel */
    double start_share; /* how much of any start-up this work has to pay for */
    bool has_epilogue;
} WpWorkload;

/* A length that the FFT does well, and the cost of a cell along it, beside the best length's 1.
 * Lists rise, and end with a length of 0. */
typedef struct {
    int length;
    float cost;
} WpFftLength;

typedef struct {
    const WpFftLength *across, *down;
    float other_cost;     /* of a cell's moving and multiplying, in the same unit */
    int copies;           /* of a group in memory, counting the library's work area */
    size_t group_bytes;   /* beyond this a group gets no faster */
    WpFftLength one_pass; /* a square tile of one plane with its whole cost a cell, or zeros */
} WpFftTraits;

typedef struct WpBackend WpBackend;

/* A GPU's window is host memory that goes up and down at the link's speed. Each slot stands for one
 * transfer that is under way there. */
enum { WP_WINDOW_BYTES = 64 << 20, WP_SLOTS = 8 };

/* Calls may return before their work is done, but take effect in order.
 *
 * Failure is sticky: once `error` is set, the primitives and transfers do nothing, so
 * an operation strings primitives together and its caller checks once, with wp_backend_finish(). */
struct WpBackend {
    const char *kind; /* "cpu" or "cuda" */
    char name[256];
    bool uses_host_memory; /* then there are no transfers, and no `wait` or `trim` */
    bool is_resident;      /* its work is done by a process that outlives this one */
    bool is_lost;          /* that process has ended, or its context is broken */
    WpBackend *gpu;        /* of a tiled back end; borrowed */
    bool has_used_cpu;     /* the same: a task could not be cut into tiles */
    WpBackend *cpu;        /* of a GPU, for copying; borrowed */
    guint8 *window;        /* of a GPU; whoever opens it provides this */
    size_t window_bytes;

    GError *error;
    WpMonitor monitor;
    WpProgress progress; /* the stretch of the monitor's that the next work covers */
    size_t memory_limit; /* bytes of a device's own memory; 0 for all that is free */

    void (*destroy)(WpBackend *self);
    void (*run)(WpBackend *self, const WpTask *task);
    void *(*alloc)(WpBackend *self, size_t bytes);
    void (*release)(WpBackend *self, void *pixels, size_t bytes);
    void (*upload)(WpBackend *self, const void *host, const WpView *dst);
    void (*download)(WpBackend *self, const WpView *src, void *host);

    /* These two copy from and to a part of the window, beside the kernels and each other. Later
     * work comes after a `send`, but earlier work must not touch `dst`. A `receive` comes after
     * earlier work, but later work must not touch `src` until the slot has been awaited. */
    void (*send)(WpBackend *self, const guint8 *part, const WpView *dst, int slot);
    void (*receive)(WpBackend *self, const WpView *src, guint8 *part, int slot);
    void (*await)(WpBackend *self, int slot);
    void (*pin)(WpBackend *self); /* may be NULL; it makes the window fast, if it can */

    void (*wait)(WpBackend *self);
    void (*trim)(WpBackend *self);           /* gives back the memory that is not in use */
    size_t (*spare_memory)(WpBackend *self); /* what an operation may plan on using */
    /* What a primitive needs in order to read or write a view. */
    size_t (*conversion_bytes)(WpBackend *self, const WpView *view);

    double (*seconds)(WpBackend *self, WpWorkload work);
    bool (*start_fft)(WpBackend *self, GError **error); /* fails where its library is missing */
    const WpFftTraits *fft_traits;

    /* A separable correlation that wraps around takes WP_EPILOGUE_ROUND with up to so many taps. It
     * then divides, correlates with the taps reversed, and updates. */
    int round_side;
};

/* Whether work may go on. A cancelled job counts as a failed one. */
static inline bool wp_backend_ok(WpBackend *self)
{
    return !self->error &&
           !g_cancellable_set_error_if_cancelled(self->monitor.cancellable, &self->error);
}

/* Work that lasts calls this now and then, with its share of `progress` that is done. */
static inline void wp_backend_advance(WpBackend *self, double fraction)
{
    if (self->monitor.progress)
        self->monitor.progress(wp_progress_part(self->progress, 0, fraction).to,
                               self->monitor.data);
}

/* For a primitive's passes. An op only sets `progress`, since it runs ahead of the work. */
static inline void wp_backend_enter(WpBackend *self, WpProgress stretch)
{
    self->progress = stretch;
    wp_backend_advance(self, 0);
}

static inline void wp_backend_run(WpBackend *self, const WpTask *task)
{
    WpProgress whole = self->progress; /* which a primitive may divide among its passes */
    if (wp_backend_ok(self))
        self->run(self, task);
    self->progress = whole;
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

/* These two copy on any back end. Reading waits for the work so far. */
static inline void wp_backend_read(WpBackend *self, const WpView *src, void *host)
{
    if (!self->uses_host_memory)
        self->download(self, src, host);
    else if (wp_backend_ok(self))
        memcpy(host, src->pixels, wp_view_bytes(src));
}

static inline void wp_backend_write(WpBackend *self, const void *host, const WpView *dst)
{
    if (!self->uses_host_memory)
        self->upload(self, host, dst);
    else if (wp_backend_ok(self))
        memcpy(dst->pixels, host, wp_view_bytes(dst));
}

static inline void wp_backend_free(WpBackend *self)
{
    if (self) {
        g_clear_error(&self->error);
        self->destroy(self);
    }
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WpBackend, wp_backend_free)

/* What the CUDA module exports, under the name `wp_cuda_module`. */
typedef struct {
    const char *version; /* must equal the core's: the table above is private to a release */
    WpBackend *(*open)(int index, GError **error);
    bool (*describe)(GString *text, GError **error);
} WpCudaModule;
