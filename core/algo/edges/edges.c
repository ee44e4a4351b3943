#include "edges.h"

#include "core/backend/primitives/auto-thresholds.h"
#include "core/backend/primitives/canny-nms.h"
#include "core/backend/primitives/pointwise.h"
#include "core/backend/primitives/region-coverage.h"

#define REACH_SIGMAS 3.5

/* Rounding each weight cannot take their sum past 16 bits. */
#define WEIGHT_SUM 65000

/* In deviations of a slope in noise: three times the median candidate's. */
#define NOISE_DEVIATIONS 4.2

static const uint16_t *curve_to(WpSpace space)
{
    static uint16_t curves[2][WP_WHITE + 1];
    static gsize ready[2];
    if (g_once_init_enter(&ready[space])) {
        for (int level = 0; level <= WP_WHITE; level++)
            curves[space][level] =
                wp_level_of_float(wp_change_space((float)level / WP_WHITE, !space, space));
        g_once_init_leave(&ready[space], 1);
    }
    return curves[space];
}

WpLevels wp_levels_of(WpBackend *backend, WpView image, WpBuffer *curve)
{
    if (image.space != image.format.space)
        *curve = wp_buffer_from_host(
            backend, wp_view_of_floats((void *)curve_to(image.space), (WP_WHITE + 1) / 2, 1));
    return (WpLevels){image, curve->view.pixels};
}

/* Returns the sum of the weights. It is left as rounding makes it: a remainder on the middle weight
 * would let noise through. */
static double set_weights(WpCannyNms *nms, double sigma)
{
    int radius = nms->radius = (int)ceil(REACH_SIGMAS * sigma);
    double bell[G_N_ELEMENTS(nms->weights)] = {0}, area = 0, sum = 0;
    for (int i = -radius; i <= radius; i++)
        area += bell[radius + i] = i ? exp(-0.5 * i * i / (sigma * sigma)) : 1;
    for (int i = 0; i <= 2 * radius; i++)
        sum += nms->weights[i] = (uint16_t)lround(bell[i] / area * WEIGHT_SUM);
    return sum;
}

double wp_edges_step_strength(double sigma)
{
    WpCannyNms nms = {0};
    double sum = set_weights(&nms, sigma);
    const uint16_t *middle = &nms.weights[nms.radius];
    return (middle[0] + middle[1]) / sum * WP_FULL_STRENGTH;
}

/* The deviation of one component of the strength, in white noise whose deviation is 1. */
static double noise_strength(double sigma)
{
    WpCannyNms nms = {0};
    double sum = set_weights(&nms, sigma), along = 0, across = 0;
    for (int i = 0; i <= 2 * nms.radius + 2; i++) {
        double w[3];
        for (int k = 0; k < 3; k++)
            w[k] = i >= k && i - k <= 2 * nms.radius ? nms.weights[i - k] / sum : 0;
        along += pow(w[0] - w[2], 2);
        across += pow((w[0] + 2 * w[1] + w[2]) / 4, 2);
    }
    return sqrt(along * across) * WP_FULL_STRENGTH;
}

/* The tolerance lets a reported threshold come back as the same strength. */
static uint32_t to_strength(double threshold)
{
    return (uint32_t)CLAMP(ceil(threshold * WP_FULL_STRENGTH - 1e-6), 1, 4 * WP_FULL_STRENGTH);
}

/* 0 for those that have to come from the image. */
static WpThresholds given_thresholds(WpCanny canny, double gain)
{
    uint32_t high = isnan(canny.high) ? 0 : to_strength(canny.high * gain);
    return (WpThresholds){isnan(canny.low) ? (high + 1) / 2 : to_strength(canny.low * gain), high};
}

/* `low` is 0 unless it was given. It also drops the candidates below the low one. */
static void choose_thresholds(WpCanvas canvas, const WpEdges *thin, WpEdgeRange range, double sigma,
                              uint32_t low, const uint32_t *selected, WpThresholds *chosen)
{
    WpBackend *backend = canvas.backend;
    uint32_t *mask = wp_words(&thin->mask);
    const WpEdgeCandidate *candidates = thin->candidates.view.pixels;
    g_auto(WpBuffer) histogram = wp_zeros_new(backend, sizeof(WpStrengthHistogram));
    uint32_t faintest = (uint32_t)ceil(range.faintest * range.gain * wp_edges_step_strength(sigma));
    uint32_t noise =
        (uint32_t)(NOISE_DEVIATIONS * range.noise * range.gain * noise_strength(sigma));
    wp_auto_thresholds(backend, &(WpThresholdSearch){canvas.shape, mask, candidates, selected,
                                                     histogram.view.pixels, MAX(faintest, low),
                                                     noise, low, chosen});
    wp_canvas_apply(canvas, (WpMaskOp){WP_MASK_STRONG, .in = mask, .candidates = candidates,
                                       .least = &chosen->low, .out = mask});
}

/* Hysteresis: those candidates stay that connect to one above `high`. Only the weak ones are
 * labelled, since they are fewer and their chains shorter. */
static void keep_connected(WpCanvas canvas, const WpEdges *edges, const WpThresholds *thresholds)
{
    uint32_t *mask = wp_words(&edges->mask);
    g_auto(WpBuffer) strong = wp_canvas_alloc(canvas, 1), roots = wp_mask_new_empty(canvas);
    wp_canvas_apply(canvas, (WpMaskOp){WP_MASK_STRONG, .in = mask,
                                       .candidates = edges->candidates.view.pixels,
                                       .least = &thresholds->high, .out = wp_words(&strong)});
    wp_canvas_apply(
        canvas, (WpMaskOp){WP_MASK_WITHOUT, .in = mask, .other = wp_words(&strong), .out = mask});
    g_auto(WpBuffer) runs = wp_mask_label(canvas, &edges->mask, true);
    wp_canvas_apply(canvas,
                    (WpMaskOp){WP_MASK_MARK_TOUCHING, .in = mask, .other = wp_words(&strong),
                               .runs = wp_words(&runs), .out = wp_words(&roots)});
    wp_canvas_apply(canvas, (WpMaskOp){WP_MASK_TAKE_RUNS, .in = mask, .runs = wp_words(&runs),
                                       .other = wp_words(&roots), .out = mask});
    wp_canvas_apply(canvas,
                    (WpMaskOp){WP_MASK_OR, .in = mask, .other = wp_words(&strong), .out = mask});
}

WpEdges wp_edges_find(WpCanvas canvas, WpView image, WpCanny canny, bool locates,
                      const uint32_t *selected, WpThresholds *chosen)
{
    WpProgress whole = canvas.backend->progress;
    canvas.backend->progress = wp_progress_part(whole, 0, 0);
    WpEdgeRange range = wp_edge_range(canvas.backend, image, canny.high);
    g_auto(WpBuffer) ranged = wp_edge_range_apply(canvas.backend, image, range), curve = {0};
    canvas.backend->progress = whole;
    WpThresholds given = given_thresholds(canny, range.gain);
    WpCannyNms nms = {.levels = wp_levels_of(canvas.backend, ranged.view, &curve),
                      .edge = canny.edge,
                      .least = given.high ? (int)given.low : 1,
                      .locates = locates};
    double sum = set_weights(&nms, canny.sigma);
    double full_step = 4 * ldexp(WP_WHITE * sum * sum, -WP_SMOOTH_SHIFT);
    nms.to_strength = (float)(WP_FULL_STRENGTH / full_step);

    WpEdges edges = {wp_canvas_alloc(canvas, 1), wp_canvas_alloc(canvas, WP_WORD_BITS), range.gain};
    if (!wp_backend_ok(canvas.backend))
        return edges;
    wp_canny_nms(canvas.backend, &nms, &edges.candidates.view, wp_words(&edges.mask));
    if (given.high)
        wp_backend_write(canvas.backend, &given,
                         (WpView[]){wp_view_of_floats(chosen, sizeof given / sizeof(float), 1)});
    else
        choose_thresholds(canvas, &edges, range, canny.sigma, given.low, selected, chosen);
    keep_connected(canvas, &edges, chosen);
    return edges;
}

void wp_edges_draw(WpBackend *backend, const WpBuffer *mask, WpView dst)
{
    WpView shape = wp_view_coverage(dst);
    bool in_place = wp_format_bytes(dst.format) == 1;
    g_auto(WpBuffer) gray = in_place ? wp_buffer_borrow(shape) : wp_buffer_new(backend, shape);
    /* Without softness, the image that is compared does not matter. */
    wp_region_coverage(backend, &gray.view, (WpSimilarity){0}, wp_words(mask), false, &gray.view);
    if (!in_place)
        wp_pointwise(backend, (WpPointwise){.kind = WP_POINTWISE_COPY}, &gray.view, 1,
                     (WpView[]){wp_view_in(dst, dst.format.space)});
}
