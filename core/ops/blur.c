#include "blur.h"

#include "core/algo/convolve/gaussian.h"
#include "core/backend/primitives/pointwise.h"

enum { SIGMA, SIGMA_Y, INSIDE, EDGE, SPACE, MISSING };

typedef struct {
    const WpCall *call;
    WpBlur blur;
} Inside;

/* Each pixel counts as much as it is selected: blur(image * selection) / blur(selection). */
static const char *filter_inside(const void *data, const WpView *src, const WpView *dst)
{
    const Inside *inside = data;
    const WpCall *call = inside->call;
    WpBackend *backend = call->backend;
    g_auto(WpBuffer) weighed = wp_buffer_new(backend, wp_view_lanes(*src));
    wp_pointwise(backend, (WpPointwise){.kind = WP_POINTWISE_WEIGH},
                 (WpView[]){*src, *call->selection}, 2, &weighed.view);
    g_auto(WpBuffer) sums = wp_buffer_new(backend, weighed.view);
    const char *method = inside->blur.filter(call, &weighed.view, &sums.view);
    wp_buffer_clear(&weighed);

    g_auto(WpBuffer) weights = wp_buffer_new(backend, wp_view_lanes(*call->selection));
    inside->blur.filter(call, call->selection, &weights.view);
    wp_pointwise(backend,
                 (WpPointwise){.kind = WP_POINTWISE_UNWEIGH,
                               .gain = (float)inside->blur.total,
                               .offset = (float)inside->blur.least_share},
                 (WpView[]){sums.view, *call->selection, weights.view, *src}, 4, dst);
    return method;
}

static int option(const WpCall *call, const char *name)
{
    return (int)wp_options_named(call->options, name)->number;
}

void wp_blur_run(const WpCall *call, WpBlur blur, const WpView *src, const WpView *dst)
{
    bool is_inside = call->selection && option(call, "inside");
    Inside inside = {call, blur};
    WpLinearFilter *filter = is_inside ? filter_inside : blur.filter;
    const void *data = is_inside ? (const void *)&inside : call;
    call->found->method = option(call, "missing") == WP_MISSING_SKIP
                              ? wp_filter_known(call->backend, filter, data, blur.total,
                                                (WpEdge)option(call, "edge"), src, dst)
                              : filter(data, src, dst);
}

void wp_blur_apply(WpCall *call, WpLinearFilter *filter)
{
    WpView src = wp_view_premultiplied(call->input), dst = wp_view_premultiplied(call->output);
    wp_blur_run(call, (WpBlur){filter, 1, 1e-30}, &src, &dst);
}

static const char *smooth(const void *data, const WpView *src, const WpView *dst)
{
    const WpCall *call = data;
    return wp_gaussian(call->backend, src, dst, wp_options_number(call->options, SIGMA),
                       wp_options_number(call->options, SIGMA_Y),
                       (WpEdge)wp_options_int(call->options, EDGE), NULL);
}

static void apply(WpCall *call)
{
    wp_blur_apply(call, smooth);
}

static WpCost cost(const WpOptions *options, WpView input)
{
    double sigma = MAX(wp_options_number(options, SIGMA), wp_options_number(options, SIGMA_Y));
    return wp_cost_with_missing((WpCost){.nanoseconds = wp_gaussian_nanoseconds(sigma)},
                                wp_options_int(options, MISSING), input);
}

static WpReach reach(const WpOptions *options)
{
    return (WpReach){wp_gaussian_reach(wp_options_number(options, SIGMA)),
                     wp_gaussian_reach(wp_options_number(options, SIGMA_Y)),
                     wp_options_int(options, EDGE) == WP_EDGE_WRAP};
}

static const WpParam params[] = {
    [SIGMA] = {.name = "sigma",
               .label = N_("Size"),
               .help = N_("The Gaussian's standard deviation, in pixels"),
               .type = WP_PARAM_FLOAT,
               .fallback = "3",
               .max = 1500,
               .slider_max = 100,
               .unit = "px"},
    [SIGMA_Y] = {.name = "sigma-y",
                 .label = N_("Vertical size"),
                 .help = N_("A different standard deviation for the vertical"),
                 .type = WP_PARAM_FLOAT,
                 .follows = "sigma",
                 .max = 1500,
                 .slider_max = 100,
                 .unit = "px"},
    [INSIDE] = WP_INSIDE_PARAM,
    [EDGE] = WP_EDGE_PARAM,
    [SPACE] = WP_SPACE_PARAM("linear"),
    [MISSING] = WP_MISSING_PARAM,
    {0},
};

const WpOp wp_op_blur = {
    .name = "blur",
    .label = N_("Gaussian Blur"),
    .help = N_("Blur with a true Gaussian"),
    .params = params,
    .menu_label = N_("_Gaussian Blur…"),
    .group = WP_GROUP_BLUR,
    .featured = (const char *const[]){"sigma", "sigma-y", NULL},
    .arguments = (const char *const[]){"sigma", NULL},
    .examples =
        (const char *const[]){"sigma=2", "sigma=5.9 sigma-y=0", "sigma=7", "sigma=1 sigma-y=40",
                              "sigma=1500", "sigma=1 missing=skip", NULL},
    .cost = cost,
    .reach = reach,
    .apply = apply,
};
