#include "blur.h"
#include "core/algo/convolve/convolution.h"
#include "core/backend/primitives/pointwise.h"

enum { KERNEL, NORMALIZE, OFFSET, CORRELATE, ALPHA, METHOD, EDGE, SPACE, MISSING, INSIDE };

/* A sum under this share of the weights' magnitude is meant to be 0. */
#define LEAST_SUM 0.01
#define ROUNDING 1e-7

/* With a smaller share of the weights in the selection, an FFT gives only its rounding. */
#define LEAST_SELECTED 1e-5

static WpConvolution describe(const WpCall *call)
{
    const WpOptions *options = call->options;
    const WpKernel *kernel = options->values[KERNEL].kernel;
    bool divides =
        wp_options_int(options, NORMALIZE) && fabs(kernel->sum) >= LEAST_SUM * kernel->magnitude;
    return (WpConvolution){.kernel = kernel,
                           .scale = divides ? 1 / kernel->sum : 1,
                           .correlates = wp_options_int(options, CORRELATE),
                           .edge = (WpEdge)wp_options_int(options, EDGE),
                           .method = (WpMethod)wp_options_int(options, METHOD),
                           .frames = call->frames,
                           .start_share = call->start_share};
}

static bool skips(const WpOptions *options)
{
    return wp_options_int(options, MISSING) == WP_MISSING_SKIP;
}

static const char *filter(const void *data, const WpView *src, const WpView *dst)
{
    const WpCall *call = data;
    return wp_method_choices[wp_convolve(call->backend, src, dst, describe(call))].word;
}

static void sum_up(const WpCall *call, const WpView *src, const WpView *dst)
{
    WpConvolution how = describe(call);
    wp_blur_run(call, (WpBlur){filter, how.kernel->sum * how.scale, LEAST_SELECTED}, src, dst);
}

static void apply(WpCall *call)
{
    WpBackend *backend = call->backend;
    WpConvolution how = describe(call);
    double magnitude = how.kernel->magnitude * fabs(how.scale);
    /* Without a negative weight, the two sums add up the same numbers. */
    bool is_positive = how.kernel->sum * how.scale == magnitude;
    if (wp_options_int(call->options, ALPHA) == WP_ALPHA_AUTO)
        call->resolved->values[ALPHA].number = is_positive ? WP_ALPHA_BLEND : WP_ALPHA_KEEP;

    bool has_alpha = call->input.format.has_alpha;
    bool blends = has_alpha && wp_options_int(call->resolved, ALPHA) == WP_ALPHA_BLEND;
    float offset = (float)wp_options_number(call->options, OFFSET);
    WpView src = blends ? wp_view_premultiplied(call->input) : call->input;
    if (offset == 0 && (!has_alpha || (blends && magnitude <= 1 + ROUNDING))) {
        WpView dst = wp_view_premultiplied(call->output);
        sum_up(call, &src, &dst);
        return;
    }

    g_auto(WpBuffer) sums = wp_buffer_new(backend, wp_view_lanes(src));
    sum_up(call, &src, &sums.view);
    WpPointwise finish = {.kind = blends ? WP_POINTWISE_UNBLEND : WP_POINTWISE_OFFSET,
                          .offset = offset};
    wp_pointwise(backend, finish, (WpView[]){sums.view, call->input}, blends ? 1 : 2,
                 &call->output);
}

static double seconds(const WpCall *call)
{
    return (1 + skips(call->options)) *
           wp_convolve_seconds(call->backend, &call->input, describe(call));
}

static WpPoint kernel_size(const WpOptions *options)
{
    const WpKernel *kernel = options->values[KERNEL].kernel;
    return kernel ? (WpPoint){kernel->width, kernel->height} : (WpPoint){1, 1};
}

/* An FFT's tile is up to four kernels wide, and has a complex plane a lane and one for the kernel.
 */
static WpCost cost(const WpOptions *options, WpView input)
{
    WpPoint size = kernel_size(options);
    int lanes = wp_format_lanes(input.format);
    double cells =
        (size.x + MIN(3.0 * size.x, input.width)) * (size.y + MIN(3.0 * size.y, input.height));
    double sums =
        wp_options_number(options, OFFSET) != 0 ? (double)input.width * input.height * lanes : 0;
    WpCost once = {.extra_bytes = (cells * (lanes + 1) * 2 + sums) * sizeof(float)};
    return wp_cost_with_missing(once, wp_options_int(options, MISSING), input);
}

static bool check(const WpOptions *options, GError **error)
{
    const WpKernel *kernel = options->values[KERNEL].kernel;
    if (!kernel)
        wp_refuse(error, _("convolve needs a kernel, such as kernel=disc:5"));
    else if (wp_options_int(options, METHOD) == WP_METHOD_SEPARABLE && !kernel->row)
        wp_refuse(error, _("method=separable: this kernel is not the product of a row and a "
                           "column; use auto, direct or fft"));
    else if (skips(options) && !(fabs(kernel->sum) > LEAST_SUM * kernel->magnitude))
        wp_refuse(error, _("missing=skip divides by the weight that is left, so it needs a kernel "
                           "whose sum is not close to 0"));
    else if (wp_options_int(options, INSIDE) &&
             !(fabs(kernel->sum) > LEAST_SUM * kernel->magnitude))
        wp_refuse(error, _("inside=yes divides by the weight that is selected, so it needs a "
                           "kernel whose sum is not close to 0"));
    else
        return true;
    return false;
}

static WpReach reach(const WpOptions *options)
{
    return (WpReach){kernel_size(options).x / 2, kernel_size(options).y / 2,
                     wp_options_int(options, EDGE) == WP_EDGE_WRAP};
}

static const WpParam params[] = {
    [KERNEL] = {.name = "kernel",
                .label = N_("Kernel"),
                .help = N_("What a single point becomes"),
                .type = WP_PARAM_KERNEL},
    [NORMALIZE] =
        WP_SWITCH("normalize", N_("Normalise"),
                  N_("Divide by the sum of the weights, unless that is close to 0"), "yes"),
    [OFFSET] = {.name = "offset",
                .label = N_("Offset"),
                .help = N_("Added to each colour; 1 is white"),
                .type = WP_PARAM_FLOAT,
                .fallback = "0",
                .min = -1000000,
                .max = 1000000,
                .slider_min = -1,
                .slider_max = 1},
    [CORRELATE] =
        WP_SWITCH("correlate", N_("Correlate"),
                  N_("Lay the kernel over the image as it is written, without flipping it"), "no"),
    [ALPHA] = WP_CHOICE("alpha", N_("Transparency"),
                        N_("Convolve the alpha too, or keep it; auto keeps it where a weight is "
                           "negative"),
                        "auto", wp_alpha_choices),
    [METHOD] = WP_CHOICE("method", N_("Method"), N_("How to compute; all give the same result"),
                         "auto", wp_method_choices),
    [EDGE] = WP_EDGE_PARAM,
    [SPACE] = WP_SPACE_PARAM("linear"),
    [MISSING] = WP_MISSING_PARAM,
    [INSIDE] = WP_INSIDE_PARAM,
    {0},
};

const WpOp wp_op_convolve = {
    .name = "convolve",
    .label = N_("Convolve"),
    .help = N_("Convolve with a kernel of any size"),
    .params = params,
    .menu_label = N_("_Convolve…"),
    .group = WP_GROUP_BLUR,
    .featured = (const char *const[]){"kernel", "normalize", "offset", NULL},
    .starter = "kernel=disc:5",
    .arguments = (const char *const[]){"kernel", NULL},
    .takes_stacks = true,
    .examples =
        (const char *const[]){"kernel=1,2,3;4,5,9 offset=0.1", "kernel=emboss",
                              "kernel=gaussian:20 method=separable", "kernel=disc:9 method=fft",
                              "kernel=motion:101,2 method=direct", NULL},
    .cost = cost,
    .seconds = seconds,
    .check = check,
    .reach = reach,
    .apply = apply,
};
