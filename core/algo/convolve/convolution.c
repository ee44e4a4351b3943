#include "convolution.h"

#include "core/backend/primitives/correlate-2d.h"
#include "core/backend/primitives/correlate-fft.h"
#include "core/backend/primitives/correlate-separable.h"
#include "core/backend/primitives/pointwise.h"
#include "fft-plan.h"
#include "taps.h"

/* A kernel in parts needs a total, a band's total and a part. */
enum { BUFFERS_FOR_PARTS = 3, SMALLEST_PART = 16 };

struct WpConvolver {
    WpBackend *backend;
    const WpView *src, *dst;
    WpConvolution how;
    WpTaps2d taps;
    int max_side; /* a larger kernel is applied in parts */
    WpFftPlan plan;
    double seconds;

    float *weights;
    WpTaps x, y;
    WpSpectrum spectrum;
    bool *unbounded;
};
typedef WpConvolver Job;

static int part_side(int side, int max_side)
{
    return wp_divide_up(side, wp_divide_up(side, max_side));
}

/* Halves the parts until a plan fits. If none does, the smallest is left to fail for memory. */
static double plan_fft(Job *job)
{
    WpBackend *backend = job->backend;
    WpView lanes = wp_view_lanes(*job->src);
    size_t memory = backend->spare_memory(backend), for_parts = 0;
    if (job->how.repeats) /* an iteration has its planes yet to come */
        memory = MIN(memory / 4, WP_BYTES_OF_REPEATS);
    /* Formats that a back end cannot read or write in place pass through lanes. */
    memory -= MIN(memory, backend->conversion_bytes(backend, job->src) +
                              backend->conversion_bytes(backend, job->dst));
    for (job->max_side = MAX(job->taps.width, job->taps.height);; job->max_side /= 2) {
        int width = part_side(job->taps.width, job->max_side);
        int height = part_side(job->taps.height, job->max_side);
        double cost = wp_fft_plan(backend->fft_traits, job->src, job->how.frames, width, height,
                                  memory - MIN(memory, for_parts), &job->plan);
        if (isfinite(cost))
            return cost;
        if (job->max_side <= SMALLEST_PART)
            return wp_fft_plan(backend->fft_traits, job->src, job->how.frames, width, height,
                               SIZE_MAX, &job->plan);
        if (!backend->gpu) /* where the totals stay on the host */
            for_parts = BUFFERS_FOR_PARTS * wp_view_bytes(&lanes);
    }
}

static Job plan(Job job, WpMethod method)
{
    const WpView *src = job.src;
    int lanes = wp_format_lanes(src->format);
    job.how.method = method;
    job.max_side = method == WP_METHOD_DIRECT ? WP_TAPS_2D_MAX_SIDE : WP_KERNEL_MAX_SIDE;
    double values =
        method == WP_METHOD_FFT ? plan_fft(&job) : (double)src->width * src->height * lanes;
    int parts =
        wp_divide_up(job.taps.width, job.max_side) * wp_divide_up(job.taps.height, job.max_side);
    WpWorkload work = {.method = method,
                       .values = values,
                       .frames = job.how.frames,
                       .width = part_side(job.taps.width, job.max_side),
                       .height = part_side(job.taps.height, job.max_side),
                       .start_share = job.how.start_share / parts,
                       .has_epilogue = job.how.repeats};
    job.seconds = parts * job.backend->seconds(job.backend, work);
    return job;
}

static Job choose(WpBackend *backend, const WpView *src, const WpView *dst, WpConvolution how)
{
    Job job = {backend, src, dst, how,
               .taps = wp_taps_measure(how, src->width, src->height / how.frames)};
    if (how.method != WP_METHOD_AUTO)
        return plan(job, how.method);

    Job best = plan(job, WP_METHOD_DIRECT);
    if (how.kernel->row) {
        Job separable = plan(job, WP_METHOD_SEPARABLE);
        best = separable.seconds < best.seconds ? separable : best;
    }
    /* Planning takes as long as a small job, so first ask what an FFT of no cells would cost. */
    if (best.seconds < backend->seconds(backend, (WpWorkload){.method = WP_METHOD_FFT,
                                                              .start_share = how.start_share}))
        return best;
    Job fft = plan(job, WP_METHOD_FFT);
    return fft.seconds < best.seconds && backend->start_fft(backend, NULL) ? fft : best;
}

static void add(WpBackend *backend, WpView first, WpView second, const WpView *dst)
{
    wp_pointwise(backend, (WpPointwise){.kind = WP_POINTWISE_ADD}, (WpView[]){first, second}, 2,
                 dst);
}

static WpTaps2d cut(WpTaps2d taps, bool into_bands, int start, int side)
{
    if (into_bands) {
        taps.weights += (size_t)start * taps.pitch;
        taps.height = MIN(side, taps.height - start);
        taps.anchor_y -= start;
    } else {
        taps.weights += start;
        taps.width = MIN(side, taps.width - start);
        taps.anchor_x -= start;
    }
    return taps;
}

static bool is_one_part(const Job *job, WpTaps2d taps)
{
    return taps.width <= job->max_side && taps.height <= job->max_side;
}

static void apply_part(Job *job, WpTaps2d taps, const WpView *dst, const WpEpilogue *epilogue)
{
    if (job->how.method == WP_METHOD_FFT)
        wp_correlate_fft(job->backend, job->src, dst,
                         (WpFft){job->plan, &job->spectrum, job->unbounded}, taps, job->how.edge,
                         epilogue);
    else
        wp_correlate_2d(job->backend, job->src, dst, job->how.frames, taps, job->how.edge,
                        epilogue);
}

/* Summing bands first and then their totals keeps every sum short, and so accurate. */
/* NOLINTNEXTLINE(misc-no-recursion): bands, then parts */
static void apply_taps(Job *job, WpTaps2d taps, const WpView *dst)
{
    WpBackend *backend = job->backend;
    if (is_one_part(job, taps))
        return apply_part(job, taps, dst, NULL);

    bool into_bands = taps.height > job->max_side;
    int whole = into_bands ? taps.height : taps.width, side = part_side(whole, job->max_side);
    bool sums_in_place = !into_bands && job->taps.height > job->max_side;
    g_auto(WpBuffer) total =
        sums_in_place ? wp_buffer_borrow(*dst) : wp_buffer_new(backend, wp_view_lanes(*job->src));
    g_auto(WpBuffer) part = wp_buffer_new(backend, wp_view_lanes(*job->src));
    WpProgress progress = backend->progress;
    int parts = wp_divide_up(whole, side);
    backend->progress = wp_progress_turn(progress, 0, parts);
    apply_taps(job, cut(taps, into_bands, 0, side), &total.view);
    for (int i = 1; i < parts && wp_backend_ok(backend); i++) {
        backend->progress = wp_progress_turn(progress, i, parts);
        apply_taps(job, cut(taps, into_bands, i * side, side), &part.view);
        add(backend, total.view, part.view, i + 1 < parts ? &total.view : dst);
    }
}

/* The FFT left unbounded values out. A box of the kernel's size carries NaN to what they reach. */
static void spread_wild(const Job *job, WpView src, WpView dst)
{
    WpBackend *backend = job->backend;
    WpTaps2d taps = job->taps;
    g_autofree float *zeros = g_new0(float, MAX(taps.width, taps.height));
    g_auto(WpBuffer) unbounded = wp_buffer_new(backend, wp_view_lanes(src));
    g_auto(WpBuffer) reached = wp_buffer_new(backend, unbounded.view);
    wp_pointwise(backend, (WpPointwise){.kind = WP_POINTWISE_FIND_UNBOUNDED}, &src, 1,
                 &unbounded.view);
    wp_correlate_separable(backend, &unbounded.view, &reached.view,
                           &(WpTaps){zeros, taps.width, taps.anchor_x},
                           &(WpTaps){zeros, taps.height, taps.anchor_y}, job->how.edge, NULL);
    add(backend, dst, reached.view, &dst);
}

static void apply_separable(const Job *job, const WpView *dst, const WpEpilogue *epilogue)
{
    int frames = job->how.frames;
    WpProgress progress = job->backend->progress;
    for (int i = 0; i < frames; i++) {
        job->backend->progress = wp_progress_turn(progress, i, frames);
        WpView from = wp_view_frame(*job->src, frames, i), to = wp_view_frame(*dst, frames, i);
        wp_correlate_separable(job->backend, &from, &to, &job->x, &job->y, job->how.edge, epilogue);
    }
}

WpConvolver *wp_convolver_new(WpBackend *backend, const WpView *src, const WpView *dst,
                              WpConvolution how)
{
    Job *job = g_new(Job, 1);
    *job = wp_backend_ok(backend) ? choose(backend, src, dst, how) : (Job){backend, .how = how};
    if (job->how.method == WP_METHOD_FFT && wp_backend_ok(backend))
        backend->start_fft(backend, &backend->error);
    if (!wp_backend_ok(backend))
        return job;
    int width = src->width, height = src->height / how.frames;
    if (job->how.method == WP_METHOD_SEPARABLE) {
        job->x = wp_taps_along(how, WP_AXIS_X, width);
        job->y = wp_taps_along(how, WP_AXIS_Y, height);
    } else {
        job->taps.weights = job->weights = wp_taps_2d(how, width, height);
    }
    /* A tiled back end keeps nothing on its GPU. */
    if (how.repeats && job->how.method == WP_METHOD_FFT && is_one_part(job, job->taps) &&
        !backend->gpu)
        job->spectrum.buffer = wp_spectrum_buffer_new(backend, job->plan);
    return job;
}

void wp_convolver_free(WpConvolver *job)
{
    wp_buffer_clear(&job->spectrum.buffer);
    g_free(job->weights);
    g_free(job->x.weights);
    g_free(job->y.weights);
    g_free(job);
}

WpMethod wp_convolver_method(const WpConvolver *job)
{
    return job->how.method;
}

bool wp_convolver_takes_rounds(const WpConvolver *job)
{
    return job->how.method == WP_METHOD_SEPARABLE && job->how.edge == WP_EDGE_WRAP &&
           MAX(job->x.count, job->y.count) <= job->backend->round_side;
}

void wp_convolver_run(WpConvolver *job, const WpView *src, const WpView *dst,
                      const WpEpilogue *epilogue)
{
    WpBackend *backend = job->backend;
    job->src = src;
    if (!wp_backend_ok(backend))
        return;
    if (job->how.method == WP_METHOD_SEPARABLE)
        return apply_separable(job, dst, epilogue);
    if (!epilogue)
        return apply_taps(job, job->taps, dst);
    if (is_one_part(job, job->taps))
        return apply_part(job, job->taps, dst, epilogue);
    g_auto(WpBuffer) sums = wp_buffer_new(backend, wp_view_lanes(*src));
    apply_taps(job, job->taps, &sums.view);
    wp_epilogue(backend, &sums.view, dst, epilogue);
}

WpMethod wp_convolve(WpBackend *backend, const WpView *src, const WpView *dst, WpConvolution how)
{
    g_autoptr(WpConvolver) job = wp_convolver_new(backend, src, dst, how);
    g_autofree bool *unbounded = job->unbounded = g_new0(bool, how.frames);
    wp_convolver_run(job, src, dst, NULL);
    for (int i = 0; i < how.frames; i++)
        if (unbounded[i])
            spread_wild(job, wp_view_frame(*src, how.frames, i),
                        wp_view_frame(*dst, how.frames, i));
    return job->how.method;
}

double wp_convolve_seconds(WpBackend *backend, const WpView *shape, WpConvolution how)
{
    return choose(backend, shape, shape, how).seconds;
}
