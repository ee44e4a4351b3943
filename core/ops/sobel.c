#include "core/algo/convolve/gaussian.h"
#include "core/backend/primitives/gradient.h"
#include "core/backend/primitives/pointwise.h"
#include "core/recipe/op.h"

enum { OPERATOR, SHOW, CHANNELS, GAIN, SIGMA, EDGE, SPACE };
enum { SOBEL, SCHARR, PREWITT };
enum { EACH, GRAY };

static WpGradient make_gradient(const WpOptions *options)
{
    static const double centre_to_side[] = {[SOBEL] = 2, [SCHARR] = 10.0 / 3, [PREWITT] = 1};
    double centre = centre_to_side[wp_options_int(options, OPERATOR)];
    double side = wp_options_number(options, GAIN) / (centre + 2); /* a unit step gives the gain */
    return (WpGradient){(float)side, (float)(side * centre),
                        (WpGradientShow)wp_options_int(options, SHOW)};
}

static void take_luminance(WpBackend *backend, WpBuffer *image)
{
    WpView shape = wp_view_floats(image->view);
    shape.format.colors = 1;
    WpBuffer gray = wp_buffer_new(backend, shape);
    WpView src = wp_view_in(image->view, WP_LINEAR), dst = wp_view_in(gray.view, WP_LINEAR);
    wp_pointwise(backend, (WpPointwise){.kind = WP_POINTWISE_LUMINANCE}, &src, 1, &dst);
    wp_buffer_replace(image, gray);
}

static void smooth(WpBackend *backend, WpBuffer *image, double sigma, WpEdge edge)
{
    WpBuffer smoothed = wp_buffer_new(backend, wp_view_floats(image->view));
    WpView src = wp_view_premultiplied(image->view), dst = wp_view_premultiplied(smoothed.view);
    wp_gaussian(backend, &src, &dst, sigma, sigma, edge, NULL);
    wp_buffer_replace(image, smoothed);
}

static void apply(WpCall *call)
{
    WpBackend *backend = call->backend;
    WpGradient gradient = make_gradient(call->options);
    WpEdge edge = (WpEdge)wp_options_int(call->options, EDGE);
    double sigma = wp_options_number(call->options, SIGMA);
    bool gray = wp_options_int(call->options, CHANNELS) == GRAY && call->input.format.colors > 1;
    if (!gray && sigma == 0) {
        wp_gradient(backend, &call->input, &call->output, gradient, edge);
        return;
    }

    g_auto(WpBuffer) image = wp_buffer_borrow(call->input);
    if (gray)
        take_luminance(backend, &image);
    if (sigma > 0)
        smooth(backend, &image, sigma, edge);
    g_auto(WpBuffer) edges = wp_buffer_new(backend, image.view);
    wp_gradient(backend, &image.view, &edges.view, gradient, edge);
    wp_pointwise(backend, (WpPointwise){.kind = WP_POINTWISE_KEEP, .locked = WP_ALPHA},
                 (WpView[]){edges.view, call->input}, 2, &call->output);
}

static WpCost cost(const WpOptions *options, WpView input)
{
    double sigma = wp_options_number(options, SIGMA);
    if (sigma == 0 && wp_options_int(options, CHANNELS) == EACH)
        return (WpCost){.nanoseconds = 6};
    WpView floats = wp_view_floats(input);
    return (WpCost){14 + wp_gaussian_nanoseconds(sigma), 0, 2.0 * (double)wp_view_bytes(&floats)};
}

static WpReach reach(const WpOptions *options)
{
    int pixels = 1 + wp_gaussian_reach(wp_options_number(options, SIGMA));
    return (WpReach){pixels, pixels, wp_options_int(options, EDGE) == WP_EDGE_WRAP};
}

static const WpChoice operators[] = {
    [SOBEL] = {"sobel", N_("Sobel")},
    [SCHARR] = {"scharr", N_("Scharr")},
    [PREWITT] = {"prewitt", N_("Prewitt")},
    {0},
};

static const WpChoice views[] = {
    [WP_SHOW_MAGNITUDE] = {"magnitude", N_("Strength")},
    [WP_SHOW_X] = {"x", N_("Horizontal change")},
    [WP_SHOW_Y] = {"y", N_("Vertical change")},
    [WP_SHOW_DIRECTION] = {"direction", N_("Direction")},
    {0},
};

static const WpChoice channels[] = {
    [EACH] = {"each", N_("Each channel")},
    [GRAY] = {"gray", N_("Luminance")},
    {0},
};

static const WpParam params[] = {
    [OPERATOR] = WP_CHOICE("operator", N_("Operator"),
                           N_("The 3×3 weights; scharr is the most even in all directions"),
                           "sobel", operators),
    [SHOW] =
        WP_CHOICE("show", N_("Show"), N_("The part of the gradient to show"), "magnitude", views),
    [CHANNELS] = WP_CHOICE("channels", N_("Channels"),
                           N_("Find edges in each colour, or in the luminance"), "each", channels),
    [GAIN] = {.name = "gain",
              .label = N_("Gain"),
              .help = N_("Multiplies the gradient; at 1, a step from black to white gives white"),
              .type = WP_PARAM_FLOAT,
              .fallback = "1",
              .max = 1000000,
              .slider_max = 10},
    [SIGMA] = {.name = "sigma",
               .label = N_("Smoothing"),
               .help = N_("Blur with this standard deviation first"),
               .type = WP_PARAM_FLOAT,
               .fallback = "0",
               .max = 1500,
               .slider_max = 10,
               .unit = "px"},
    [EDGE] = WP_EDGE_PARAM,
    [SPACE] = WP_SPACE_PARAM("perceptual"),
    {0},
};

const WpOp wp_op_sobel = {
    .name = "sobel",
    .label = N_("Sobel Edges"),
    .help = N_("Show how fast the image changes at each pixel"),
    .params = params,
    .menu_label = N_("S_obel Edges…"),
    .group = WP_GROUP_EDGES,
    .featured = (const char *const[]){"gain", "sigma", "show", "channels", NULL},
    .arguments = (const char *const[]){NULL},
    .examples = (const char *const[]){"", "sigma=1 channels=gray", NULL},
    .cost = cost,
    .reach = reach,
    .apply = apply,
};
