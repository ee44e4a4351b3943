#include "core/backend/primitives/pointwise.h"
#include "core/recipe/op.h"

enum { MODE, OPACITY, SPACE };

/* Under a profile's curves, a perceptual view has the stored values and not those of sRGB. */
static void apply(WpCall *call)
{
    const WpOptions *options = call->options;
    WpPointwise how = {.kind = WP_POINTWISE_BLEND,
                       .mode = (WpBlendMode)wp_options_int(options, MODE),
                       .opacity = (float)(wp_options_number(options, OPACITY) / 100),
                       .is_perceptual =
                           call->curves && wp_options_int(call->resolved, SPACE) == WP_PERCEPTUAL,
                       .keeps_bytes = wp_format_equals(call->input.format, call->output.format),
                       .curves = call->curves};
    WpSpace space = how.is_perceptual ? WP_LINEAR : call->input.space;
    wp_pointwise(call->backend, how,
                 (WpView[]){wp_view_in(call->above, space), wp_view_in(call->input, space)}, 2,
                 (WpView[]){wp_view_in(call->output, space)});
}

static WpCost cost(G_GNUC_UNUSED const WpOptions *options, G_GNUC_UNUSED WpView input)
{
    return (WpCost){.nanoseconds = 10};
}

static WpReach reach(G_GNUC_UNUSED const WpOptions *options)
{
    return (WpReach){0};
}

static const WpChoice modes[] = {
    [WP_BLEND_NORMAL] = {"normal", N_("Normal")},
    [WP_BLEND_MULTIPLY] = {"multiply", N_("Multiply")},
    [WP_BLEND_SCREEN] = {"screen", N_("Screen")},
    [WP_BLEND_ADD] = {"add", N_("Addition")},
    [WP_BLEND_SUBTRACT] = {"subtract", N_("Subtract")},
    [WP_BLEND_DIFFERENCE] = {"difference", N_("Difference")},
    [WP_BLEND_DARKEN] = {"darken", N_("Darken only")},
    [WP_BLEND_LIGHTEN] = {"lighten", N_("Lighten only")},
    [WP_BLEND_OVERLAY] = {"overlay", N_("Overlay")},
    [WP_BLEND_SOFT_LIGHT] = {"soft-light", N_("Soft light")},
    {0},
};

static const WpParam params[] = {
    [MODE] = WP_CHOICE("mode", N_("Mode"), N_("How the upper colours mix with the lower ones"),
                       "normal", modes),
    [OPACITY] = {.name = "opacity",
                 .label = N_("Opacity"),
                 .help = N_("How much of the upper image shows"),
                 .type = WP_PARAM_FLOAT,
                 .fallback = "100",
                 .max = 100,
                 .slider_max = 100,
                 .unit = "%"},
    [SPACE] = WP_SPACE_PARAM("linear"),
    {0},
};

const WpOp wp_op_flatten = {
    .name = "flatten",
    .label = N_("Flatten"),
    .help = N_("Lay what has been drawn or filtered over the image"),
    .params = params,
    .featured = (const char *const[]){"mode", "opacity", NULL},
    .role = WP_ROLE_FLATTENS,
    .examples = (const char *const[]){"", "mode=overlay opacity=60", NULL},
    .cost = cost,
    .reach = reach,
    .apply = apply,
};
