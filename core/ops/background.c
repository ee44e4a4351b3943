#include "core/algo/background/mesh.h"
#include "core/backend/primitives/pointwise.h"
#include "core/recipe/op.h"

enum { SIZE, MODE, SHOW, SPACE };
enum { SUBTRACT, DIVIDE };
enum { RESULT, MODEL };

/* The share of samples that tells ink from stars. With fewer, the mode says what is meant. */
#define TELLING_LEAN 0.004

static bool is_page(const WpMesh *mesh, int mode)
{
    double lean = wp_mesh_lean(mesh);
    return fabs(lean) < TELLING_LEAN ? mode == DIVIDE : lean < 0;
}

static void apply(WpCall *call)
{
    WpBackend *backend = call->backend;
    const WpOptions *options = call->options;
    double size = options->values[SIZE].is_auto ? NAN : wp_options_number(options, SIZE);
    int mode = wp_options_int(options, MODE);
    WpProgress whole = backend->progress;
    backend->progress = wp_progress_turn(whole, 0, 3);
    g_auto(WpMesh) mesh =
        wp_mesh_measure(backend, &call->input, size, wp_half_a_level(call->precision));
    if (!wp_backend_ok(backend))
        return;
    bool has_paper = is_page(&mesh, mode);
    call->found->method = has_paper ? "paper" : "sky";
    wp_options_resolve(call->resolved, SIZE,
                       (has_paper ? wp_mesh_fit_paper : wp_mesh_fit_sky)(&mesh, size));

    backend->progress = wp_progress_turn(whole, 1, 3);
    g_auto(WpBuffer) model = wp_buffer_new(backend, wp_view_lanes(call->input));
    wp_mesh_spread(backend, &mesh, &model.view);
    backend->progress = wp_progress_turn(whole, 2, 3);
    if (wp_options_int(options, SHOW) == MODEL)
        return wp_pointwise(backend, (WpPointwise){.kind = WP_POINTWISE_OFFSET},
                            (WpView[]){model.view, call->input}, 2, &call->output);
    WpPointwise how = {.kind = mode == DIVIDE ? WP_POINTWISE_DIVIDE : WP_POINTWISE_SUBTRACT,
                       .color = wp_mesh_median(&mesh)};
    wp_pointwise(backend, how, (WpView[]){call->input, model.view}, 2, &call->output);
}

static WpCost cost(G_GNUC_UNUSED const WpOptions *options, WpView input)
{
    return (WpCost){20, wp_format_lanes(input.format) * sizeof(float), 0};
}

static const WpChoice modes[] = {
    [SUBTRACT] = {"subtract", N_("Subtract it, for a sky")},
    [DIVIDE] = {"divide", N_("Make it white, for a page")},
    {0},
};

static const WpChoice views[] = {
    [RESULT] = {"result", N_("Result")},
    [MODEL] = {"model", N_("Background")},
    {0},
};

static const WpParam params[] = {
    [SIZE] = {.name = "size",
              .label = N_("Size"),
              .help = N_("The least width of what counts as background, in pixels"),
              .type = WP_PARAM_FLOAT,
              .fallback = "auto",
              .min = 1,
              .max = 1000000,
              .slider_min = 16,
              .slider_max = 3000,
              .unit = "px",
              .allows_auto = true},
    [MODE] = WP_CHOICE("mode", N_("Background"),
                       N_("Take it away and leave its median level, or divide by it"), "subtract",
                       modes),
    [SHOW] = WP_CHOICE("show", N_("Show"), N_("The evened image, or the background that was found"),
                       "result", views),
    [SPACE] = WP_SPACE_PARAM("stored"),
    {0},
};

const WpOp wp_op_background = {
    .name = "background",
    .label = N_("Even Out Background"),
    .help = N_("Remove the gradient of a sky, or the shading of a page"),
    .params = params,
    .menu_label = N_("_Even Out Background…"),
    .group = WP_GROUP_SCANS,
    .second_group = WP_GROUP_ASTRONOMY,
    .featured = (const char *const[]){"mode", "size", "show", NULL},
    .arguments = (const char *const[]){NULL},
    .is_global = true,
    .examples = (const char *const[]){"", "mode=divide size=20 show=model", NULL},
    .cost = cost,
    .apply = apply,
};
