#include "core/algo/places.h"
#include "core/algo/straighten/tilt.h"
#include "core/algo/straighten/turn.h"
#include "core/backend/primitives/pointwise.h"
#include "core/recipe/op.h"

enum { ANGLE, MAX_ANGLE, MIN_ANGLE, CORNERS, UPRIGHT, SPACE };
enum { PAPER, TRANSPARENT, ZOOM };
enum { SKEW, CONFIDENCE, TURNED };

/* The search goes beyond max-angle, so that a page which leans more is known as such. */
#define LEAST_RANGE 22.0
#define RANGE_MARGIN 2.0

/* Uprights are left that lean by less than min-angle at the sides. */
static bool converges(const WpCall *call, const WpTilt *scene)
{
    double lean = atan(fabs(scene->convergence) * call->input.width / 2) * 180 / G_PI;
    return scene->confidence >= WP_SURE && lean > wp_options_number(call->options, MIN_ANGLE);
}

/* What upright=yes undoes must not depend on whether the angle is given, which it is once it has
 * been stored. */
static WpTilt measure(const WpCall *call)
{
    WpBackend *backend = call->backend;
    const WpOptions *options = call->options;
    double range = fmax(LEAST_RANGE, wp_options_number(options, MAX_ANGLE) + RANGE_MARGIN);
    bool rights = wp_options_int(options, UPRIGHT);
    WpProgress whole = backend->progress;
    backend->progress = wp_progress_part(whole, 0, 0.3);
    WpTilt tilt = wp_tilt_of_text(backend, call->input, range);
    backend->progress = wp_progress_part(whole, 0.3, 1);
    if (tilt.confidence >= WP_CERTAIN && !rights)
        return tilt;
    WpTilt scene = wp_tilt_of_scene(backend, call->input, range);
    scene.convergence = rights && converges(call, &scene) ? scene.convergence : 0;
    if (scene.convergence != 0) /* it holds only together with their own skew */
        tilt.confidence = 0;
    wp_tilt_consult(&tilt, scene);
    return tilt;
}

static double choose_angle(const WpOptions *options, const WpFindings *found)
{
    double size = fabs(found->numbers[SKEW]);
    bool turns = found->numbers[CONFIDENCE] >= WP_SURE &&
                 size >= wp_options_number(options, MIN_ANGLE) &&
                 size <= wp_options_number(options, MAX_ANGLE);
    return turns ? 0.0 - found->numbers[SKEW] : 0;
}

static GArray *list_guides(const GArray *lines, WpTurn turn)
{
    GArray *guides = g_array_new(FALSE, FALSE, sizeof(WpGuide));
    for (guint i = 0; i < lines->len; i++) {
        WpLine line = g_array_index(lines, WpLine, i);
        WpGuide guide = {line.x1, line.y1, line.x2, line.y2};
        wp_turn_point(turn, &guide.x1, &guide.y1);
        wp_turn_point(turn, &guide.x2, &guide.y2);
        g_array_append_val(guides, guide);
    }
    return guides;
}

static void resample(const WpCall *call, WpTurn turn)
{
    WpView src = wp_view_premultiplied(call->input), dst = wp_view_premultiplied(call->output);
    int corners = wp_options_int(call->options, CORNERS);
    WpWarp how = {wp_turn_to_source(turn), .extends = corners == ZOOM};
    if (corners == PAPER)
        how.outside = wp_paper_color(call->backend, &src);
    wp_warp(call->backend, &src, &dst, how);
}

static void apply(WpCall *call)
{
    const WpOptions *options = call->options;
    WpFindings *found = call->found;
    WpProgress whole = call->backend->progress;
    call->backend->progress = wp_progress_part(whole, 0, 0.3);
    g_auto(WpTilt) tilt = measure(call);
    found->method = tilt.confidence > 0 ? tilt.method : NULL;
    found->numbers[SKEW] = tilt.confidence > 0 ? wp_to_places(tilt.skew, 2) : 0;
    found->numbers[CONFIDENCE] = floor(100 * tilt.confidence) / 100;
    wp_options_resolve(call->resolved, ANGLE, choose_angle(options, found));

    bool is_too_steep = fabs(found->numbers[SKEW]) > wp_options_number(options, MAX_ANGLE);
    WpTurn turn = {call->input.width, call->input.height, wp_options_number(call->resolved, ANGLE),
                   is_too_steep ? 0 : tilt.convergence, 1};
    turn.zoom = wp_options_int(options, CORNERS) == ZOOM ? wp_turn_covering_zoom(turn) : 1;
    found->numbers[TURNED] = turn.angle;
    found->has_moved = turn.angle != 0 || turn.convergence != 0;
    found->is_idle = !found->has_moved;
    if (tilt.confidence >= WP_SURE)
        found->guides = list_guides(tilt.lines, turn);

    call->backend->progress = wp_progress_part(whole, 0.3, 1);
    if (found->has_moved)
        resample(call, turn);
    else
        wp_keep_pixels(call->backend, call->input, call->output);
}

static WpCost cost(G_GNUC_UNUSED const WpOptions *options, G_GNUC_UNUSED WpView input)
{
    return (WpCost){.nanoseconds = 18};
}

static bool check(const WpOptions *options, GError **error)
{
    return wp_options_number(options, MIN_ANGLE) <= wp_options_number(options, MAX_ANGLE) ||
           wp_refuse(error, _("min-angle must not be greater than max-angle"));
}

static bool adds_alpha(const WpOptions *options)
{
    return wp_options_int(options, CORNERS) == TRANSPARENT;
}

static const WpChoice fillings[] = {
    [PAPER] = {"paper", N_("The paper's colour")},
    [TRANSPARENT] = {"transparent", N_("Transparent")},
    [ZOOM] = {"zoom", N_("Enlarge to hide them")},
    {0},
};

static const WpParam params[] = {
    [ANGLE] = {.name = "angle",
               .label = N_("Angle"),
               .help = N_("Turn by this much, clockwise"),
               .type = WP_PARAM_FLOAT,
               .fallback = "auto",
               .min = -360,
               .max = 360,
               .slider_min = -20,
               .slider_max = 20,
               .unit = "°",
               .allows_auto = true},
    [MAX_ANGLE] = {.name = "max-angle",
                   .label = N_("Largest skew"),
                   .help = N_("An image that leans more is left alone, unless the angle is given"),
                   .type = WP_PARAM_FLOAT,
                   .fallback = "20",
                   .max = 45,
                   .slider_max = 45,
                   .unit = "°"},
    [MIN_ANGLE] = {.name = "min-angle",
                   .label = N_("Least skew"),
                   .help = N_("An image that leans less is left alone, unless the angle is given"),
                   .type = WP_PARAM_FLOAT,
                   .fallback = "0.05",
                   .max = 45,
                   .slider_max = 2,
                   .unit = "°"},
    [CORNERS] = WP_CHOICE("corners", N_("Corners"),
                          N_("What shows where the image has turned away"), "paper", fillings),
    [UPRIGHT] =
        WP_SWITCH("upright", N_("Make uprights parallel"),
                  N_("Also undo the leaning of walls, as when the camera pointed up"), "no"),
    [SPACE] = WP_SPACE_PARAM("stored"),
    {0},
};

const WpOp wp_op_straighten = {
    .name = "straighten",
    .label = N_("Straighten"),
    .help = N_("Turn a page or a photograph until it is level"),
    .params = params,
    .menu_label = N_("S_traighten…"),
    .group = WP_GROUP_SCANS,
    .featured = (const char *const[]){"angle", "corners", "upright", NULL},
    .arguments = (const char *const[]){NULL},
    .is_global = true,
    .keeps_bilevel = true,
    .numbers = {[SKEW] = "skew", [CONFIDENCE] = "confidence", [TURNED] = "angle"},
    .number_labels = {[SKEW] = N_("Skew"), [CONFIDENCE] = N_("Confidence")},
    .tabulates_numbers = true,
    .examples = (const char *const[]){"", "angle=-7 corners=zoom space=linear", NULL},
    .cost = cost,
    .check = check,
    .adds_alpha = adds_alpha,
    .apply = apply,
};
