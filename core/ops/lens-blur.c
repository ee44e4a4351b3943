#include "core/backend/primitives/lens-blur.h"
#include "core/algo/convolve/convolution.h"
#include "core/algo/kernel/shapes.h"
#include "core/algo/lens/lens.h"
#include "core/backend/primitives/pointwise.h"
#include "core/recipe/op.h"

enum { RADIUS, DEPTH, FOCUS, X, Y, NEAR, BLADES, ROTATION, HIGHLIGHTS, SPACE };
enum { BLACK, WHITE };

static WpIris iris_of(const WpOptions *options)
{
    return (WpIris){wp_options_number(options, RADIUS), wp_options_number(options, BLADES),
                    wp_options_number(options, ROTATION)};
}

static void blur_evenly(const WpCall *call, const WpView *src, const WpView *dst)
{
    WpIris iris = iris_of(call->options);
    g_autoptr(WpKernel) kernel =
        wp_kernel_iris((double[]){iris.radius, iris.blades, iris.rotation});
    WpConvolution how = {kernel, 1, .edge = WP_EDGE_CLAMP, .frames = 1,
                         .start_share = call->start_share};
    call->found->method = wp_method_choices[wp_convolve(call->backend, src, dst, how)].word;
}

/* It reads the whole layer, of which a selection may have left only a part to the step. */
static double find_focus(const WpCall *call)
{
    const WpValue *values = call->options->values;
    if (values[X].is_auto)
        return values[FOCUS].number;
    const WpLayer *map = values[DEPTH].layer;
    WpPoint point = {(int)values[X].number, (int)values[Y].number};
    WpRect pixel = {point.x + call->offset.x, point.y + call->offset.y, 1, 1};
    if (wp_rect_holds(wp_layer_area(map), pixel))
        return wp_depth_at(map->image, (WpPoint){pixel.x - map->offset.x, pixel.y - map->offset.y});
    if (wp_backend_ok(call->backend))
        wp_refuse(&call->backend->error, _("the focus (%d, %d) lies outside the depth map"),
                  point.x, point.y);
    return 0;
}

static void blur_by_depth(const WpCall *call, const WpView *src, const WpView *dst)
{
    double focus = call->resolved->values[FOCUS].number = find_focus(call);
    WpIris iris = iris_of(call->options);
    double farther = wp_options_int(call->options, NEAR) == BLACK ? iris.radius : -iris.radius;
    g_auto(WpBuffer) defocus = wp_buffer_new(call->backend, wp_view_gray(call->layer));
    WpProgress whole = call->backend->progress;
    call->backend->progress = wp_progress_part(whole, 0, 0);
    wp_pointwise(
        call->backend,
        (WpPointwise){.kind = WP_POINTWISE_DEFOCUS, .offset = (float)focus, .gain = (float)farther},
        &call->layer, 1, &defocus.view);
    call->backend->progress = whole;
    iris.radius *= fmax(focus, 1 - focus);
    wp_lens_spread(call->backend, src, &defocus.view, dst, iris);
    call->found->method = "slices";
}

static void blur(const WpCall *call, WpView src, WpView dst)
{
    src = wp_view_premultiplied(src);
    dst = wp_view_premultiplied(dst);
    (call->layer.width ? blur_by_depth : blur_evenly)(call, &src, &dst);
}

static void apply(WpCall *call)
{
    WpBackend *backend = call->backend;
    WpPointwise lights = {.kind = WP_POINTWISE_EXPAND_LIGHTS,
                          .gain = (float)wp_options_number(call->options, HIGHLIGHTS)};
    if (lights.gain == 0)
        return blur(call, call->input, call->output);
    WpProgress whole = backend->progress;
    g_auto(WpBuffer) bright = wp_buffer_new(backend, wp_view_floats(call->input));
    g_auto(WpBuffer) blurred = wp_buffer_new(backend, bright.view);
    backend->progress = wp_progress_part(whole, 0, 0);
    wp_pointwise(backend, lights, &call->input, 1, &bright.view);
    backend->progress = whole;
    blur(call, bright.view, blurred.view);
    backend->progress = wp_progress_part(whole, 1, 1);
    lights.kind = WP_POINTWISE_COMPRESS_LIGHTS;
    wp_pointwise(backend, lights, &blurred.view, 1, &call->output);
}

static WpCost cost(const WpOptions *options, WpView input)
{
    double radius = wp_options_number(options, RADIUS);
    WpCost total = options->values[DEPTH].text
                       ? (WpCost){60 + 6 * radius, sizeof(float), 0}
                       : (WpCost){.nanoseconds = 20 + fmin(radius * radius / 4, 30)};
    if (wp_options_number(options, HIGHLIGHTS) > 0) {
        total.nanoseconds += 20;
        total.scratch_bytes += 2.0 * wp_format_channels(input.format) * sizeof(float);
    }
    return total;
}

static bool check(const WpOptions *options, GError **error)
{
    const WpValue *values = options->values;
    const char *cause = NULL;
    if (values[X].is_auto != values[Y].is_auto)
        cause = _("lens-blur needs both x and y");
    else if (!values[X].is_auto && !values[DEPTH].text)
        cause = _("x and y take the focus from a depth map, so they need depth");
    else if (values[BLADES].number == 1 || values[BLADES].number == 2)
        cause = _("An iris has 3 to 16 blades, or 0 for a round one");
    return !cause || wp_refuse(error, "%s", cause);
}

static WpReach reach(const WpOptions *options)
{
    int radius = (int)ceil(wp_options_number(options, RADIUS));
    return (WpReach){radius, radius, false};
}

static const WpChoice nearest[] = {
    [BLACK] = {"black", N_("Black")}, [WHITE] = {"white", N_("White")}, {0}};

static const WpParam params[] = {
    [RADIUS] = {.name = "radius",
                .label = N_("Radius"),
                .help = N_("Of the iris, at the greatest distance from the focus"),
                .type = WP_PARAM_FLOAT,
                .fallback = "10",
                .max = WP_LENS_MAX_RADIUS,
                .slider_max = 100,
                .unit = "px"},
    [DEPTH] = {.name = "depth",
               .label = N_("Depth map"),
               .help = N_("How far away each pixel is; without one, all is blurred alike"),
               .type = WP_PARAM_IMAGE,
               .allows_selection = true,
               .must_cover = true,
               .refine = wp_depth_refine},
    [FOCUS] = {.name = "focus",
               .label = N_("Focus"),
               .help = N_("The depth that is sharp, from 0 for black to 1 for white"),
               .type = WP_PARAM_FLOAT,
               .fallback = "0",
               .max = 1,
               .slider_max = 1,
               .needs = "depth"},
    [X] = WP_COORDINATE_PARAM("x", N_("X"), N_("The column of a pixel to focus on"), "depth"),
    [Y] = WP_COORDINATE_PARAM("y", N_("Y"), N_("The row of a pixel to focus on"), "depth"),
    [NEAR] = {"near", N_("Near is"), N_("Which end of the depth map hides the other"),
              WP_PARAM_CHOICE, "black", .needs = "depth", .choices = nearest},
    [BLADES] = {.name = "blades",
                .label = N_("Blades"),
                .help = N_("The corners of the iris: 3 or more, or 0 for a round one"),
                .type = WP_PARAM_INT,
                .fallback = "0",
                .max = 16,
                .slider_max = 16},
    [ROTATION] = {.name = "rotation",
                  .label = N_("Rotation"),
                  .help = N_("Of the iris, clockwise from a corner at the top"),
                  .type = WP_PARAM_FLOAT,
                  .fallback = "0",
                  .min = -360,
                  .max = 360,
                  .slider_max = 120,
                  .unit = "°"},
    [HIGHLIGHTS] = {.name = "highlights",
                    .label = N_("Highlights"),
                    .help = N_(
                        "How much more light white holds than it shows; it makes brighter discs"),
                    .type = WP_PARAM_FLOAT,
                    .fallback = "0",
                    .max = 100,
                    .slider_max = 20},
    [SPACE] = WP_SPACE_PARAM("linear"),
    {0},
};

const WpOp wp_op_lens_blur = {
    .name = "lens-blur",
    .label = N_("Lens Blur"),
    .help = N_("Blur as a lens does, with a depth of field"),
    .params = params,
    .menu_label = N_("_Lens Blur…"),
    .group = WP_GROUP_BLUR,
    .featured = (const char *const[]){"radius", "depth", "focus", "near", "highlights", "blades",
                                      "rotation", NULL},
    .arguments = (const char *const[]){"radius", NULL},
    .picks = "focus",
    .examples =
        (const char *const[]){"radius=4 blades=5 highlights=2",
                              "radius=5 depth=layer:steps focus=0.5",
                              "radius=14 depth=layer:steps near=white blades=3 x=3 y=40", NULL},
    .cost = cost,
    .check = check,
    .reach = reach,
    .apply = apply,
};
