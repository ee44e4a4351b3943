#include "canny.h"

static double number_or_nan(const WpOptions *options, int index)
{
    return options->values[index].is_auto ? NAN : wp_options_number(options, index);
}

WpCanny wp_canny_describe(const WpOptions *options)
{
    return (WpCanny){wp_options_number(options, WP_CANNY_SIGMA),
                     number_or_nan(options, WP_CANNY_LOW), number_or_nan(options, WP_CANNY_HIGH),
                     (WpEdge)wp_options_int(options, WP_CANNY_EDGE)};
}

/* A strength is rounded up, which must not take the low threshold past a given high one. */
void wp_canny_resolve(WpOptions *options, WpThresholds chosen, double gain)
{
    WpCanny given = wp_canny_describe(options);
    wp_options_resolve(options, WP_CANNY_LOW,
                       fmin(chosen.low / gain / WP_FULL_STRENGTH, given.high));
    wp_options_resolve(options, WP_CANNY_HIGH,
                       fmax(chosen.high / gain / WP_FULL_STRENGTH, given.low));
}

bool wp_canny_check(const WpOptions *options, GError **error)
{
    WpCanny canny = wp_canny_describe(options);
    if (!(canny.low > canny.high))
        return true;
    return wp_refuse(error, _("low must not be greater than high"));
}

bool wp_canny_fits(G_GNUC_UNUSED const WpOptions *options, WpRect area, GError **error)
{
    if ((double)(area.width + WP_WORD_BITS) * area.height <= WP_MAX_MASK_PIXELS)
        return true;
    return wp_refuse(error, _("canny and hough take at most %.0f megapixels"),
                     WP_MAX_MASK_PIXELS / 1e6);
}

static void apply(WpCall *call)
{
    WpBackend *backend = call->backend;
    WpCanvas canvas = {backend, wp_mask_shape(call->input.width, call->input.height)};
    g_auto(WpBuffer) thresholds = wp_buffer_new_floats(backend, 2, 1);
    g_auto(WpEdges) edges = wp_edges_find(canvas, call->input, wp_canny_describe(call->options),
                                          false, NULL, thresholds.view.pixels);
    wp_buffer_clear(&edges.candidates);
    wp_edges_draw(backend, &edges.mask, call->output);

    WpThresholds chosen = {0};
    wp_backend_read(backend, &thresholds.view, &chosen);
    if (wp_backend_ok(backend))
        wp_canny_resolve(call->resolved, chosen, edges.gain);
}

static WpCost cost(const WpOptions *options, G_GNUC_UNUSED WpView input)
{
    return (WpCost){18 + 1.5 * MIN(wp_options_number(options, WP_CANNY_SIGMA), 8), 6, 0};
}

static const WpParam params[] = {WP_CANNY_PARAMS(NULL), {0}};

const WpOp wp_op_canny = {
    .name = "canny",
    .label = N_("Canny Edges"),
    .help = N_("Trace the edges, one pixel wide, in white on black"),
    .params = params,
    .menu_label = N_("C_anny Edges…"),
    .group = WP_GROUP_EDGES,
    .featured = (const char *const[]){"sigma", "high", "low", NULL},
    .arguments = (const char *const[]){NULL},
    .selects = true,
    .examples = (const char *const[]){"", "sigma=7 space=linear high=0.02", NULL},
    .cost = cost,
    .check = wp_canny_check,
    .fits = wp_canny_fits,
    .apply = apply,
};
