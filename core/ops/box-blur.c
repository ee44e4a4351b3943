#include "blur.h"
#include "core/backend/primitives/box-mean.h"
#include "core/backend/primitives/correlate-separable.h"

enum { RADIUS, RADIUS_Y, EDGE, SPACE, MISSING, INSIDE };

/* Up to here, adding the taps one by one beats keeping partial sums. */
enum { MAX_DIRECT_RADIUS = 12, MAX_DIRECT_TAPS = 2 * MAX_DIRECT_RADIUS + 1 };

/* The CPU slides its window over integers, which pays sooner. */
static int most_direct_radius(const WpBackend *backend, const WpView *src, const WpView *dst)
{
    enum { BEFORE_SLIDING = 5 };
    return backend->uses_host_memory && wp_box_mean_can_slide(src, dst) ? BEFORE_SLIDING
                                                                        : MAX_DIRECT_RADIUS;
}

static WpTaps even_taps(int radius, float weights[MAX_DIRECT_TAPS])
{
    WpTaps taps = {weights, 2 * radius + 1, radius};
    for (int i = 0; i < taps.count; i++)
        weights[i] = 1.0f / (float)taps.count;
    return taps;
}

static const char *filter(const void *data, const WpView *src, const WpView *dst)
{
    const WpCall *call = data;
    int radius_x = wp_options_int(call->options, RADIUS);
    int radius_y = wp_options_int(call->options, RADIUS_Y);
    WpEdge edge = (WpEdge)wp_options_int(call->options, EDGE);
    if (MAX(radius_x, radius_y) > most_direct_radius(call->backend, src, dst)) {
        wp_box_mean(call->backend, src, dst, radius_x, radius_y, edge);
        return "sums";
    }
    float weights_x[MAX_DIRECT_TAPS], weights_y[MAX_DIRECT_TAPS];
    WpTaps x = even_taps(radius_x, weights_x), y = even_taps(radius_y, weights_y);
    wp_correlate_separable(call->backend, src, dst, &x, &y, edge, NULL);
    return "direct";
}

static void apply(WpCall *call)
{
    wp_blur_apply(call, filter);
}

static WpCost cost(const WpOptions *options, WpView input)
{
    int radius = MAX(wp_options_int(options, RADIUS), wp_options_int(options, RADIUS_Y));
    WpCost once = {.nanoseconds = radius > MAX_DIRECT_RADIUS ? 28 : 11 + radius};
    return wp_cost_with_missing(once, wp_options_int(options, MISSING), input);
}

static WpReach reach(const WpOptions *options)
{
    return (WpReach){wp_options_int(options, RADIUS), wp_options_int(options, RADIUS_Y),
                     wp_options_int(options, EDGE) == WP_EDGE_WRAP};
}

static const WpParam params[] = {
    [RADIUS] = {.name = "radius",
                .label = N_("Radius"),
                .help = N_("The box reaches this many pixels to each side"),
                .type = WP_PARAM_INT,
                .fallback = "3",
                .max = 5000,
                .slider_max = 200,
                .unit = "px"},
    [RADIUS_Y] = {.name = "radius-y",
                  .label = N_("Vertical radius"),
                  .help = N_("A different radius for the vertical"),
                  .type = WP_PARAM_INT,
                  .follows = "radius",
                  .max = 5000,
                  .slider_max = 200,
                  .unit = "px"},
    [EDGE] = WP_EDGE_PARAM,
    [SPACE] = WP_SPACE_PARAM("linear"),
    [MISSING] = WP_MISSING_PARAM,
    [INSIDE] = WP_INSIDE_PARAM,
    {0},
};

const WpOp wp_op_box_blur = {
    .name = "box-blur",
    .label = N_("Box Blur"),
    .help = N_("Replace each pixel with the mean of a rectangle around it"),
    .params = params,
    .menu_label = N_("_Box Blur…"),
    .group = WP_GROUP_BLUR,
    .featured = (const char *const[]){"radius", "radius-y", NULL},
    .arguments = (const char *const[]){"radius", NULL},
    .examples = (const char *const[]){"radius=3", "radius=30 radius-y=90",
                                      "radius=1200 radius-y=150", NULL},
    .cost = cost,
    .reach = reach,
    .apply = apply,
};
