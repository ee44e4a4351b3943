/* A narrow Gaussian is applied tap by tap. A wide one is applied on a coarser grid, between a
 * B-spline reduction and a B-spline expansion, so that its cost does not grow with sigma.
 *
 * Either way, the weights along an axis differ from the true ones by less than 1e-4 in total,
 * which bounds the error for any image, and none lies beyond 6 sigma. */
#include "gaussian.h"

#include "core/backend/primitives/correlate-separable.h"
#include "core/backend/primitives/spline-down.h"
#include "core/backend/primitives/spline-up.h"

/* The share of the weight that may be cut off. Resampling has an error of its own to allow for. */
#define DIRECT_TAIL 4e-5
#define COARSE_TAIL 1e-5

/* With fewer coarse samples to a sigma, aliasing would pass the error bound. */
#define MIN_SAMPLES_PER_SIGMA 3.0

/* Beyond this the coarse image is too small to matter, and to fill a GPU. */
#define MAX_STRIDE 32

/* Two cubic B-splines add these cumulants to the blur, in coarse samples. */
#define SPLINE_VARIANCE (2.0 / 3)
#define SPLINE_KURTOSIS (-1.0 / 15)

typedef struct {
    WpGrid grid;
    WpTaps taps;
} AxisPlan;

static void axis_plan_clear(AxisPlan *plan)
{
    g_free(plan->taps.weights);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(AxisPlan, axis_plan_clear)

/* A Gaussian with the given fourth cumulant, by the first term of its Gram-Charlier series. */
static double bell(int offset, double sigma, double kurtosis)
{
    if (sigma < 0.05)
        return offset == 0;
    double z2 = offset / sigma * (offset / sigma);
    return exp(-z2 / 2) * (1 + kurtosis / (24 * pow(sigma, 4)) * (z2 * z2 - 6 * z2 + 3));
}

/* An offset of at most `length` that reads the same pixels from every position on a line. */
static int fold_offset(int offset, int length, WpEdge edge)
{
    if (abs(offset) <= length)
        return offset;
    if (edge == WP_EDGE_CLAMP || edge == WP_EDGE_ZERO)
        return CLAMP(offset, -length, length);
    return wp_modulo(offset + length, 2 * length) - length;
}

static WpTaps make_taps(double sigma, double kurtosis, double tail, int length, WpEdge edge)
{
    int radius = wp_gaussian_reach(sigma);
    double sum = bell(0, sigma, kurtosis);
    for (int i = 1; i <= radius; i++)
        sum += 2 * bell(i, sigma, kurtosis);

    double spare = tail * sum;
    for (; radius > 0 && 2 * bell(radius, sigma, kurtosis) <= spare; radius--) {
        spare -= 2 * bell(radius, sigma, kurtosis);
        sum -= 2 * bell(radius, sigma, kurtosis);
    }

    int reach = MIN(radius, length);
    int count = 2 * reach + 1;
    g_autofree double *folded = g_new0(double, count);
    for (int i = -radius; i <= radius; i++)
        folded[reach + fold_offset(i, length, edge)] += bell(i, sigma, kurtosis) / sum;

    WpTaps taps = {g_new(float, count), count, reach};
    for (int i = 0; i < count; i++)
        taps.weights[i] = (float)folded[i];
    return taps;
}

/* The grid is laid out so that the coarse image continues by the same edge rule as the fine one. */
static WpGrid make_grid(int stride, int length, WpEdge edge)
{
    if (edge == WP_EDGE_MIRROR || edge == WP_EDGE_WRAP) {
        /* A whole number of samples to the period, each centred on its share of the line. */
        int samples = (length + stride - 1) / stride;
        int64_t step = samples * WP_GRID_ONE / length;
        return (WpGrid){samples, (step - WP_GRID_ONE) / 2, step};
    }
    /* A margin as wide as the spline, so that the end samples see nothing but the border. */
    const int margin = WP_SPLINE_REACH;
    int span = (length - 1 + stride - 1) / stride;
    return (WpGrid){span + 1 + 2 * margin, margin * WP_GRID_ONE, WP_GRID_ONE / stride};
}

static AxisPlan plan_axis(double sigma, int length, WpEdge edge)
{
    int stride = MIN((int)(sigma / MIN_SAMPLES_PER_SIGMA), MAX_STRIDE);
    if (stride < 2)
        return (AxisPlan){.taps = make_taps(sigma, 0, DIRECT_TAIL, length, edge)};

    WpGrid grid = make_grid(stride, length, edge);
    double samples = sigma * (double)grid.step / (double)WP_GRID_ONE;
    return (AxisPlan){grid, make_taps(sqrt(samples * samples - SPLINE_VARIANCE), -SPLINE_KURTOSIS,
                                      COARSE_TAIL, grid.coarse_length, edge)};
}

static void reduce(WpBackend *backend, WpBuffer *image, WpAxis axis, WpGrid grid, WpEdge edge)
{
    if (!grid.coarse_length)
        return;
    WpView shape = wp_view_lanes(image->view);
    *(axis == WP_AXIS_X ? &shape.width : &shape.height) = grid.coarse_length;
    WpBuffer reduced = wp_buffer_new(backend, shape);
    wp_spline_down(backend, &image->view, &reduced.view, axis, grid, edge);
    wp_buffer_replace(image, reduced);
}

const char *wp_gaussian(WpBackend *backend, const WpView *src, const WpView *dst, double sigma_x,
                        double sigma_y, WpEdge edge, const WpEpilogue *epilogue)
{
    g_auto(AxisPlan) x = plan_axis(sigma_x, src->width, edge);
    g_auto(AxisPlan) y = plan_axis(sigma_y, src->height, edge);
    if (!x.grid.coarse_length && !y.grid.coarse_length) {
        wp_correlate_separable(backend, src, dst, &x.taps, &y.taps, edge, epilogue);
        return "direct";
    }

    g_auto(WpBuffer) coarse = wp_buffer_borrow(*src);
    reduce(backend, &coarse, WP_AXIS_Y, y.grid, edge);
    reduce(backend, &coarse, WP_AXIS_X, x.grid, edge);
    g_auto(WpBuffer) blurred = wp_buffer_new(backend, coarse.view);
    wp_correlate_separable(backend, &coarse.view, &blurred.view, &x.taps, &y.taps, edge, NULL);
    g_auto(WpBuffer) sums =
        epilogue ? wp_buffer_new(backend, wp_view_lanes(*src)) : wp_buffer_borrow(*dst);
    wp_spline_up(backend, &blurred.view, &sums.view, x.grid, y.grid, edge);
    if (epilogue)
        wp_epilogue(backend, &sums.view, dst, epilogue);
    return "resampled";
}
