/* The table of primitives that the CPU and CUDA back ends implement. */
#pragma once

#include <gio/gio.h>

#include "core/base/error.h"
#include "core/maths/drawing/viewport.h"
#include "core/maths/filters/fft.h"
#include "core/maths/filters/gradient.h"
#include "core/maths/filters/spline.h"
#include "core/maths/masks/mask.h"
#include "core/maths/masks/similarity.h"
#include "core/maths/pixel/border.h"
#include "core/maths/pixel/format.h"
#include "core/maths/pixel/pointwise.h"
#include "core/maths/stars/peak.h"

typedef enum { WP_AXIS_X, WP_AXIS_Y } WpAxis;

/* out[i] is the sum of weights[k] * in[i + k - anchor]. The weights are in host memory. */
typedef struct {
    float *weights;
    int count;
    int anchor;
} WpTaps;

/* The same in two dimensions. The anchor may lie outside the weights. */
typedef struct {
    const float *weights;
    int width, height, pitch;
    int anchor_x, anchor_y;
} WpTaps2d;

/* Longer sums would lose accuracy in floats, and take too long for one launch. */
enum { WP_TAPS_2D_MAX_SIDE = 96 };

typedef enum { WP_METHOD_AUTO, WP_METHOD_DIRECT, WP_METHOD_SEPARABLE, WP_METHOD_FFT } WpMethod;

/* A convolution, as far as its cost goes. */
typedef struct {
    WpMethod method;
    double values; /* lanes in all frames; for the FFT, complex cells times their lengths' cost */
    int frames;
    int width, height;  /* of the kernel */
    double start_share; /* how much of any start-up this work has to pay for */
} WpWorkload;

/* A length that the FFT does well, and the cost of a cell along it, beside the best length's 1.
 * Lists rise, and end with a length of 0. */
typedef struct {
    int length;
    float cost;
} WpFftLength;

typedef struct {
    const WpFftLength *across, *down;
    float other_cost;   /* of a cell's moving and multiplying, in the same unit */
    int copies;         /* of a group in memory, counting the library's work area */
    size_t group_bytes; /* beyond this a group gets no faster */
} WpFftTraits;

typedef struct WpBackend WpBackend;
typedef struct WpShape WpShape;                     /* maths/marks.h */
typedef struct WpCannyNms WpCannyNms;               /* maths/candidate.h */
typedef struct WpThresholdSearch WpThresholdSearch; /* maths/census.h */
typedef struct WpLineSearch WpLineSearch;           /* maths/lines/search.h */

/* The primitives. Source and destination do not overlap, and have the same number of lanes except
 * in `combine`, which may also write to one of its inputs. */

typedef void WpCombineFunc(WpBackend *self, WpPointwise how, const WpView *inputs, int count,
                           const WpView *dst);

typedef void WpCorrelateFunc(WpBackend *self, const WpView *src, const WpView *dst, const WpTaps *x,
                             const WpTaps *y, WpEdge edge);

/* Of a stack, with at most WP_TAPS_2D_MAX_SIDE taps each way. */
typedef void WpDenseFunc(WpBackend *self, const WpView *src, const WpView *dst, int frames,
                         WpTaps2d taps, WpEdge edge);

/* The same through the FFT. Unbounded values count as 0, and set their frame's entry of
 * `unbounded`. */
typedef void WpFftFunc(WpBackend *self, const WpView *src, const WpView *dst, WpFftPlan plan,
                       WpTaps2d taps, WpEdge edge, bool *unbounded);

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

/* Fills in the sky's cells, from a plane of floats. */
typedef void WpMeasureSkyFunc(WpBackend *self, const float *values, WpSky sky);

/* Takes the sky away, as wp_sky_subtract() does. */
typedef void WpCleanFunc(WpBackend *self, const float *values, WpSky sky, float support,
                         float *subtracted);

/* Appends the WpPeaks to an array in host memory, in no fixed order. */
typedef void WpPeaksFunc(WpBackend *self, const WpPeakSearch *search, GArray *peaks);

/* Sets the mask of the pixels that match. */
typedef void WpMatchFunc(WpBackend *self, const WpView *src, WpSimilarity match, uint32_t *matches);

/* Writes how well each pixel of `region` matches, and 0 elsewhere; with `adds`, only where that is
 * more than `dst` holds. `dst` is linear grey, in 8 bits or floats. */
typedef void WpCoverFunc(WpBackend *self, const WpView *src, WpSimilarity match,
                         const uint32_t *region, bool adds, const WpView *dst);

/* Joins the runs of a mask into its connected components, as maths/runs.h lays them out, and
 * leaves their paths short. */
typedef void WpLabelFunc(WpBackend *self, WpMaskShape shape, const uint32_t *mask, bool diagonal,
                         uint32_t *runs);

typedef void WpSweepFunc(WpBackend *self, WpMaskOp op);

/* Sets the mask of the pixels that wp_level_is_nonzero() accepts. */
typedef void WpLightFunc(WpBackend *self, const WpView *src, uint32_t *mask);

/* Smooths the image and thins its gradient. The plane is defined only where the mask is set. */
typedef void WpThinFunc(WpBackend *self, const WpCannyNms *how, WpEdgeCandidate *candidates,
                        uint32_t *mask);

typedef void WpCensusFunc(WpBackend *self, const WpThresholdSearch *search);

/* Runs the stages that maths/lines/search.h lists. */
typedef void WpFindLinesFunc(WpBackend *self, const WpLineSearch *search);

/* `layers` have one size, come from the bottom up, and are seen in straight linear light. `dst` is
 * seen premultiplied. */
typedef void WpGlanceFunc(WpBackend *self, const WpView *layers, int count, WpViewportGrid where,
                          const WpView *dst);

/* Fills 8-bit grey with the coverage of marks, which are in host memory. */
typedef void WpMarkFunc(WpBackend *self, const WpShape *marks, int count, double width,
                        const WpView *dst);

/* Writes a record for each square tile of `src`, in reading order: a byte that says whether all its
 * pixels are alike, and then those of its first pixel. */
typedef void WpSurveyFunc(WpBackend *self, const WpView *src, int side, uint8_t *records);

/* It holds the longest row. */
enum { WP_WINDOW_BYTES = 16 << 20 };

/* Calls may return before their work is done, but take effect in order.
 *
 * Failure is sticky: once `error` is set, the primitives and transfers do nothing, so
 * an operation strings primitives together and its caller checks once, with wp_backend_finish(). */
struct WpBackend {
    const char *kind; /* "cpu" or "cuda" */
    char name[256];
    bool uses_host_memory; /* then there is no `upload`, `download`, `wait` or `trim` */
    bool is_resident;      /* its work is done by a process that outlives this one */
    bool is_lost;          /* that process has ended, or its context is broken */
    WpBackend *helper;     /* borrowed: the GPU that takes a host's images in parts */
    void *window;          /* or NULL: WP_WINDOW_BYTES that go up and down without a copy */

    GError *error;
    GCancellable *cancellable; /* borrowed; may be NULL */
    size_t memory_limit;       /* bytes of a device's own memory; 0 for all that is free */

    void (*destroy)(WpBackend *self);
    void *(*alloc)(WpBackend *self, size_t bytes);
    void (*release)(WpBackend *self, void *pixels, size_t bytes);
    void (*upload)(WpBackend *self, const void *host, const WpView *dst);
    void (*download)(WpBackend *self, const WpView *src, void *host);
    /* May be NULL. It tries to make `host` the window, until the back end is destroyed. */
    void (*pin)(WpBackend *self, void *host);
    void (*wait)(WpBackend *self);
    void (*trim)(WpBackend *self);           /* gives back the memory that is not in use */
    size_t (*spare_memory)(WpBackend *self); /* what an operation may plan on using */
    /* What a primitive needs in order to read or write a view. */
    size_t (*conversion_bytes)(WpBackend *self, const WpView *view);

    double (*seconds)(WpBackend *self, WpWorkload work);
    bool (*start_fft)(WpBackend *self, GError **error); /* fails where its library is missing */
    const WpFftTraits *fft_traits;

    WpCombineFunc *combine;
    WpCorrelateFunc *correlate;
    WpDenseFunc *dense;
    WpFftFunc *fft;
    WpBoxFunc *box;
    WpReduceFunc *reduce;
    WpExpandFunc *expand;
    WpGradientFunc *gradient;
    WpMeasureSkyFunc *measure_sky;
    WpCleanFunc *clean;
    WpPeaksFunc *peaks;
    WpMatchFunc *match;
    WpCoverFunc *cover;
    WpLabelFunc *label;
    WpSweepFunc *op;
    WpLightFunc *light;
    WpThinFunc *thin;
    WpCensusFunc *search;
    WpFindLinesFunc *find_lines;
    WpGlanceFunc *glance;
    WpMarkFunc *mark;
    WpSurveyFunc *survey;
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
