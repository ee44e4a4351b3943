#include "core/backend/primitives/median.h"
#include "core/backend/primitives/pointwise.h"
#include "core/recipe/op.h"

enum { RADIUS, SHAPE, PERCENTILE, EDGE };
enum { DISC, SQUARE };

static bool is_ranked_as_stored(WpFormat format)
{
    return format.component == WP_U8 || format.component == WP_U16 || format.component == WP_FLOAT;
}

/* Every curve keeps the order, so the space does not matter. */
static void apply(WpCall *call)
{
    WpBackend *backend = call->backend;
    int radius = wp_options_int(call->options, RADIUS);
    if (!radius)
        return wp_copy_pixels(backend, call->input, call->output);
    WpRankWindow window = {
        radius, wp_window_limit(radius, wp_options_int(call->options, SHAPE) == SQUARE),
        (uint64_t)llround(wp_options_number(call->options, PERCENTILE) * WP_PARTS_A_PERCENT)};

    WpView stored = wp_view_in(call->input, call->input.format.space);
    g_auto(WpBuffer) src = is_ranked_as_stored(stored.format)
                               ? wp_buffer_borrow(stored)
                               : wp_buffer_new(backend, wp_view_floats(stored));
    g_auto(WpBuffer) dst = wp_format_equals(src.view.format, call->output.format)
                               ? wp_buffer_borrow(wp_view_in(call->output, stored.space))
                               : wp_buffer_new(backend, src.view);
    WpProgress whole = backend->progress;
    backend->progress = wp_progress_part(whole, 0, 0);
    if (src.owner)
        wp_copy_pixels(backend, stored, src.view);
    backend->progress = whole;
    wp_median(backend, &src.view, &dst.view, window, (WpEdge)wp_options_int(call->options, EDGE));
    backend->progress = wp_progress_part(whole, 1, 1);
    if (dst.owner)
        wp_copy_pixels(backend, dst.view, call->output);
}

static WpCost cost(const WpOptions *options, WpView input)
{
    int radius = wp_options_int(options, RADIUS);
    double copies = is_ranked_as_stored(input.format) ? 0 : 2;
    bool is_bytes = input.format.component == WP_U8;
    double large =
        is_bytes && wp_options_int(options, SHAPE) == SQUARE ? 55 + 0.3 * radius : 140 + radius;
    return (WpCost){.nanoseconds = radius <= (is_bytes ? 7 : 2) ? 2 * radius * radius : large,
                    .scratch_bytes = copies * sizeof(float) * wp_format_channels(input.format)};
}

static WpReach reach(const WpOptions *options)
{
    int pixels = wp_options_int(options, RADIUS);
    return (WpReach){pixels, pixels, wp_options_int(options, EDGE) == WP_EDGE_WRAP};
}

static const WpChoice shapes[] = {
    [DISC] = {"disc", N_("Disc")},
    [SQUARE] = {"square", N_("Square")},
    {0},
};

static const WpParam params[] = {
    [RADIUS] = {.name = "radius",
                .label = N_("Radius"),
                .help = N_("Specks narrower than about this vanish"),
                .type = WP_PARAM_INT,
                .fallback = "2",
                .max = WP_MAX_RANK_RADIUS,
                .slider_max = WP_MAX_RANK_RADIUS,
                .unit = "px"},
    [SHAPE] =
        WP_CHOICE("shape", N_("Shape"), N_("A disc treats all directions alike"), "disc", shapes),
    [PERCENTILE] = {.name = "percentile",
                    .label = N_("Percentile"),
                    .help = N_("0 takes the darkest value, 50 the median and 100 the lightest"),
                    .type = WP_PARAM_FLOAT,
                    .fallback = "50",
                    .max = 100,
                    .slider_max = 100,
                    .unit = "%"},
    [EDGE] = WP_EDGE_PARAM,
    {0},
};

const WpOp wp_op_median = {
    .name = "median",
    .label = N_("Median"),
    .help = N_("Remove specks and fine detail, and keep edges"),
    .params = params,
    .menu_label = N_("_Median…"),
    .group = WP_GROUP_NOISE,
    .featured = (const char *const[]){"radius", "percentile", "shape", NULL},
    .arguments = (const char *const[]){"radius", NULL},
    .is_subtle = true,
    .examples = (const char *const[]){"radius=1", "percentile=80", "radius=9 shape=square", NULL},
    .cost = cost,
    .reach = reach,
    .apply = apply,
};
