#include "core/algo/denoise/noise.h"
#include "core/algo/denoise/passes.h"
#include "core/backend/primitives/pointwise.h"
#include "core/recipe/op.h"

enum { NOISE, STRENGTH, COLOR_STRENGTH, EDGE, SPACE };

static WpDenoising plan_of(const WpOptions *options, int colors)
{
    return wp_plan_denoising(wp_options_number(options, NOISE),
                             wp_options_number(options, STRENGTH),
                             wp_options_number(options, COLOR_STRENGTH), colors);
}

static void apply(WpCall *call)
{
    WpBackend *backend = call->backend;
    WpOptions *options = call->resolved;
    WpProgress whole = backend->progress;
    if (options->values[NOISE].is_auto) {
        backend->progress = wp_progress_part(whole, 0, 0);
        wp_options_resolve(options, NOISE, wp_estimate_noise(backend, &call->input));
        backend->progress = whole;
    }
    WpDenoising plan = plan_of(options, call->input.format.colors);
    if (!plan.count)
        return wp_copy_pixels(backend, call->input, call->output);

    double total = 0, done = 0;
    for (int i = 0; i < plan.count; i++)
        total += wp_nonlocal_offsets(&plan.passes[i]);
    g_auto(WpBuffer) current = wp_buffer_borrow(call->input);
    for (int i = 0; i < plan.count; i++) {
        double share = wp_nonlocal_offsets(&plan.passes[i]) / total;
        backend->progress = wp_progress_part(whole, done, done + share);
        done += share;
        WpBuffer next = i + 1 < plan.count ? wp_buffer_new(backend, wp_view_floats(call->input))
                                           : wp_buffer_borrow(call->output);
        wp_nonlocal_means(backend, &current.view, &next.view, plan.passes[i],
                          (WpEdge)wp_options_int(options, EDGE));
        wp_buffer_replace(&current, next);
    }
}

static WpCost cost(G_GNUC_UNUSED const WpOptions *options, WpView input)
{
    double between = input.format.colors == 3 ? 2 : 0;
    return (WpCost){.nanoseconds = 300,
                    .scratch_bytes = between * sizeof(float) * wp_format_channels(input.format)};
}

/* The estimate looks at the whole image. */
static WpReach reach(const WpOptions *options)
{
    if (options->values[NOISE].is_auto)
        return (WpReach){WP_MAX_SIDE, WP_MAX_SIDE, false};
    int pixels = 0;
    for (int colors = 1; colors <= 3; colors += 2) {
        WpDenoising plan = plan_of(options, colors);
        int sum = 0;
        for (int i = 0; i < plan.count; i++)
            sum += wp_nonlocal_reach(&plan.passes[i]);
        pixels = MAX(pixels, sum);
    }
    return (WpReach){pixels, pixels, wp_options_int(options, EDGE) == WP_EDGE_WRAP};
}

static const WpParam params[] = {
    [NOISE] = {.name = "noise",
               .label = N_("Noise"),
               .help = N_("The noise's standard deviation, where 1 is white"),
               .type = WP_PARAM_FLOAT,
               .fallback = "auto",
               .max = 1e30,
               .slider_max = 0.2,
               .allows_auto = true},
    [STRENGTH] = {.name = "strength",
                  .label = N_("Strength"),
                  .help = N_("Below 1 some grain stays, and above 1 faint detail goes too"),
                  .type = WP_PARAM_FLOAT,
                  .fallback = "1",
                  .max = 10,
                  .slider_max = 3},
    [COLOR_STRENGTH] = {.name = "color-strength",
                        .label = N_("Colour strength"),
                        .help = N_("The same for colour; more evens out larger blotches"),
                        .type = WP_PARAM_FLOAT,
                        .fallback = "1",
                        .max = 10,
                        .slider_max = 5},
    [EDGE] = WP_CHOICE("edge", N_("Border"), N_("What lies beyond the border"), "mirror",
                       wp_edge_choices),
    [SPACE] = WP_SPACE_PARAM("perceptual"),
    {0},
};

const WpOp wp_op_denoise = {
    .name = "denoise",
    .label = N_("Denoise"),
    .help = N_("Remove noise by averaging the places that look alike"),
    .params = params,
    .menu_label = N_("De_noise…"),
    .group = WP_GROUP_NOISE,
    .featured = (const char *const[]){"strength", "color-strength", "noise", NULL},
    .arguments = (const char *const[]){"strength", "color-strength", NULL},
    .is_subtle = true,
    .examples = (const char *const[]){"space=stored", "noise=0.02 strength=0.5 space=linear",
                                      "noise=0.16 color-strength=0 space=linear", NULL},
    .cost = cost,
    .reach = reach,
    .apply = apply,
};
