#include "core/algo/convolve/gaussian.h"
#include "core/recipe/op.h"

enum { SIGMA, AMOUNT, THRESHOLD, CHANNELS, SHOW, EDGE, SPACE };
enum { LUMINANCE, EACH };
enum { SHARPENED, DETAIL };

static void apply(WpCall *call)
{
    const WpOptions *options = call->options;
    WpSharpening how = {.amount = (float)wp_options_number(options, AMOUNT),
                        .threshold = (float)wp_options_number(options, THRESHOLD),
                        .by_luminance = wp_options_int(options, CHANNELS) == LUMINANCE,
                        .shows_detail = wp_options_int(options, SHOW) == DETAIL};
    WpEpilogue epilogue = {{WP_EPILOGUE_SHARPEN, .sharpening = how}, {call->input}};
    WpView src = wp_view_premultiplied(call->input);
    double sigma = wp_options_number(options, SIGMA);
    call->found->method = wp_gaussian(call->backend, &src, &call->output, sigma, sigma,
                                      (WpEdge)wp_options_int(options, EDGE), &epilogue);
}

static WpCost cost(const WpOptions *options, G_GNUC_UNUSED WpView input)
{
    return (WpCost){.nanoseconds = 4 + wp_gaussian_nanoseconds(wp_options_number(options, SIGMA))};
}

static WpReach reach(const WpOptions *options)
{
    int pixels = wp_gaussian_reach(wp_options_number(options, SIGMA));
    return (WpReach){pixels, pixels, wp_options_int(options, EDGE) == WP_EDGE_WRAP};
}

static const WpChoice channels[] = {
    [LUMINANCE] = {"luminance", N_("Luminance")},
    [EACH] = {"each", N_("Each channel")},
    {0},
};

static const WpChoice views[] = {
    [SHARPENED] = {"sharpened", N_("Sharpened image")},
    [DETAIL] = {"detail", N_("Detail on grey")},
    {0},
};

static const WpParam params[] = {
    [SIGMA] = {.name = "sigma",
               .label = N_("Size"),
               .help = N_("The Gaussian's standard deviation, in pixels"),
               .type = WP_PARAM_FLOAT,
               .fallback = "2",
               .max = 1500,
               .slider_max = 20,
               .unit = "px"},
    [AMOUNT] = {.name = "amount",
                .label = N_("Amount"),
                .help = N_("How many times the detail is added"),
                .type = WP_PARAM_FLOAT,
                .fallback = "1",
                .max = 50,
                .slider_max = 5},
    [THRESHOLD] = {.name = "threshold",
                   .label = N_("Threshold"),
                   .help = N_("So much of the detail counts as noise; 1 is white"),
                   .type = WP_PARAM_FLOAT,
                   .fallback = "0",
                   .max = 1000000,
                   .slider_max = 0.2},
    [CHANNELS] = WP_CHOICE("channels", N_("Sharpen"),
                           N_("Sharpening the luminance alone makes no coloured fringes"),
                           "luminance", channels),
    [SHOW] = WP_CHOICE("show", N_("Show"), N_("The result, or what is added to the image"),
                       "sharpened", views),
    [EDGE] = WP_EDGE_PARAM,
    [SPACE] = WP_SPACE_PARAM("perceptual"),
    {0},
};

const WpOp wp_op_unsharp = {
    .name = "unsharp",
    .label = N_("Unsharp Mask"),
    .help = N_("Sharpen by adding what a blur takes away"),
    .params = params,
    .menu_label = N_("_Unsharp Mask…"),
    .group = WP_GROUP_SHARPEN,
    .featured = (const char *const[]){"sigma", "amount", "threshold", "show", NULL},
    .arguments = (const char *const[]){"sigma", "amount", NULL},
    .is_subtle = true,
    .examples = (const char *const[]){"space=linear", "sigma=1 channels=each space=stored",
                                      "sigma=4 threshold=0.1 show=detail space=linear",
                                      "sigma=30 amount=0.5 space=linear", NULL},
    .cost = cost,
    .reach = reach,
    .apply = apply,
};
