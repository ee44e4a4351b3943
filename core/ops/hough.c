#include "canny.h"
#include "core/algo/drawing/overlay.h"
#include "core/algo/lines/lines.h"

enum {
    DETECT = WP_CANNY_COUNT,
    MAX_LINES,
    MIN_VOTES,
    RHO_STEP,
    ANGLE_STEP,
    ANGLE_MIN,
    ANGLE_MAX,
    VOTES,
    SHOW,
    MIN_LENGTH,
    MAX_GAP,
    COLOR,
    WIDTH,
    GAIN
};
enum { CANNY, GIVEN };
enum { BINARY, WEIGHTED };
enum { LINES, SEGMENTS, EDGES, ACCUMULATOR };

static WpLineBins describe_bins(const WpOptions *options)
{
    return (WpLineBins){
        wp_options_number(options, RHO_STEP), wp_options_number(options, ANGLE_STEP),
        wp_options_number(options, ANGLE_MIN), wp_options_number(options, ANGLE_MAX)};
}

/* The tangents of a curve gather votes by the root of its radius, so these grow by the root of the
 * image's size. Weighted votes come from dim lines too. */
static void resolve_sizes(WpOptions *options, WpView image)
{
    double side = MIN(image.width, image.height), root = sqrt(side);
    double votes = round(MAX(MIN(3.5 * root, side / 3), 8));
    wp_options_resolve(options, MIN_VOTES,
                       wp_options_int(options, VOTES) == WEIGHTED ? votes / 10 : votes);
    wp_options_resolve(options, MIN_LENGTH, round(MAX(1.5 * root, 8)));
    wp_options_resolve(options, MAX_GAP, round(MAX(root / 2.5, 4)));
}

/* A whole line goes on past the border, so that its ends do not show. */
static void draw_lines(const WpCall *call, const WpLine *lines, guint count, bool are_whole)
{
    double width = wp_options_number(call->options, WIDTH);
    g_autoptr(GArray) shapes = g_array_new(FALSE, FALSE, sizeof(WpShape));
    for (guint i = 0; i < count; i++) {
        const WpLine *line = &lines[i];
        double dx = are_whole ? line->x2 - line->x1 : 0, dy = are_whole ? line->y2 - line->y1 : 0;
        g_array_append_vals(
            shapes, &(WpShape){line->x1 - dx, line->y1 - dy, line->x2 + dx, line->y2 + dy, 0}, 1);
    }
    wp_overlay_draw(call->backend, call->output, (guint32)wp_options_number(call->options, COLOR),
                    call->profile, shapes, width);
}

static void apply(WpCall *call)
{
    WpOptions *options = call->resolved;
    int show = wp_options_int(options, SHOW);
    resolve_sizes(options, call->input);
    WpCanny canny = wp_canny_describe(options);
    WpLineQuery query = {.bins = describe_bins(options),
                         .canny = wp_options_int(options, DETECT) == CANNY ? &canny : NULL,
                         .selection = call->selection,
                         .is_weighted = wp_options_int(options, VOTES) == WEIGHTED,
                         .min_votes = wp_options_number(options, MIN_VOTES),
                         .max_lines = wp_options_int(options, MAX_LINES),
                         .min_length = show == SEGMENTS ? wp_options_int(options, MIN_LENGTH) : 0,
                         .max_gap = wp_options_int(options, MAX_GAP)};
    g_auto(WpLineFinds) finds = wp_lines_find(call->backend, call->input, query);
    if (!wp_backend_ok(call->backend))
        return;
    if (query.canny)
        wp_canny_resolve(options, finds.thresholds, finds.gain);

    g_autoptr(GArray) whole = wp_lines_list(&finds, query, false);
    g_autoptr(GArray) lines =
        show == SEGMENTS ? wp_lines_list(&finds, query, true) : g_array_ref(whole);
    guint count = MIN(lines->len, (guint)query.max_lines);
    call->found->numbers[0] = wp_lines_skew(whole);
    call->found->is_cut = count < lines->len;
    if (call->found->is_cut)
        call->found->warning = g_strdup_printf(
            g_dngettext(GETTEXT_PACKAGE,
                        "Only %u line is listed, the strongest; max-lines allows more",
                        "Only the %u strongest lines are listed; max-lines allows more", count),
            count);
    g_array_append_vals(call->found->list, lines->data, count * (sizeof(WpLine) / sizeof(double)));

    if (call->picture)
        *call->picture = wp_accumulator_draw(call->backend, &finds, query.bins,
                                             wp_options_number(options, GAIN));
    if (call->output.pixels && show == EDGES)
        wp_edges_draw(call->backend, &finds.mask, call->output);
    else if (call->output.pixels)
        draw_lines(call, (WpLine *)lines->data, count, show == LINES);
}

static bool makes_picture(const WpOptions *options)
{
    return wp_options_int(options, SHOW) == ACCUMULATOR;
}

static bool fits(const WpOptions *options, WpRect area, GError **error)
{
    return wp_canny_fits(options, area, error) &&
           wp_accumulator_fits(describe_bins(options), area.width, area.height,
                               makes_picture(options), error);
}

/* Most of the time goes into edges and refining, whatever the number of angles. */
static WpCost cost(const WpOptions *options, WpView input)
{
    WpLineBins bins = describe_bins(options);
    return (WpCost){80 + wp_angle_span(bins) / bins.angle_step / 72, 3,
                    wp_accumulator_bytes(bins, input.width, input.height, makes_picture(options))};
}

static const WpChoice detectors[] = {
    [CANNY] = {"canny", N_("Find the edges")},
    [GIVEN] = {"given", N_("Take the pixels that are not black")},
    {0},
};

static const WpChoice ballots[] = {
    [BINARY] = {"binary", N_("One a pixel")},
    [WEIGHTED] = {"weighted", N_("By brightness")},
    {0},
};

static const WpChoice views[] = {
    [LINES] = {"lines", N_("Lines")},
    [SEGMENTS] = {"segments", N_("Segments")},
    [EDGES] = {"edges", N_("Edge map")},
    [ACCUMULATOR] = {"accumulator", N_("Accumulator")},
    {0},
};

#define ANGLE(word, title, text, default_word)                                                     \
    {                                                                                              \
        .name = (word), .label = (title), .help = (text), .type = WP_PARAM_FLOAT,                  \
        .fallback = (default_word), .max = 180, .slider_max = 180, .unit = "°"                    \
    }

#define LENGTH(word, title, text, least, slider)                                                   \
    {                                                                                              \
        .name = (word), .label = (title), .help = (text), .type = WP_PARAM_INT,                    \
        .fallback = "auto", .min = (least), .max = 1000000, .slider_min = (least),                 \
        .slider_max = (slider), .unit = "px", .allows_auto = true, .needs = "show=segments"        \
    }

static const WpParam params[] = {
    WP_CANNY_PARAMS("detect=canny"),
    [DETECT] = WP_CHOICE("detect", N_("Edge pixels"), N_("Which pixels vote for lines"), "canny",
                         detectors),
    [MAX_LINES] = {.name = "max-lines",
                   .label = N_("Most lines"),
                   .help = N_("Keep only this many of the strongest"),
                   .type = WP_PARAM_INT,
                   .fallback = "20",
                   .min = 1,
                   .max = 100000,
                   .slider_min = 1,
                   .slider_max = 200},
    [MIN_VOTES] = {.name = "min-votes",
                   .label = N_("Least votes"),
                   .help = N_("A line needs this many edge pixels along it"),
                   .type = WP_PARAM_FLOAT,
                   .fallback = "auto",
                   .max = 1000000,
                   .slider_max = 1000,
                   .allows_auto = true},
    [RHO_STEP] = {.name = "rho-step",
                  .label = N_("Distance step"),
                  .help = N_("The accumulator's step of distance"),
                  .type = WP_PARAM_FLOAT,
                  .fallback = "1",
                  .min = 0.01,
                  .max = 20,
                  .slider_min = 0.25,
                  .slider_max = 5,
                  .unit = "px"},
    [ANGLE_STEP] = {.name = "angle-step",
                    .label = N_("Angle step"),
                    .help = N_("The accumulator's step of angle"),
                    .type = WP_PARAM_FLOAT,
                    .fallback = "0.25",
                    .min = 0.00001,
                    .max = 90,
                    .slider_min = 0.05,
                    .slider_max = 2,
                    .unit = "°"},
    [ANGLE_MIN] =
        ANGLE("angle-min", N_("From angle"), N_("The first angle to search; 0 is vertical"), "0"),
    [ANGLE_MAX] = ANGLE("angle-max", N_("To angle"),
                        N_("The last angle; one below the first goes on past 180"), "180"),
    [VOTES] =
        WP_CHOICE("votes", N_("Votes"),
                  N_("Weighted votes count a given pixel's brightness, or an edge's contrast"),
                  "binary", ballots),
    [SHOW] = WP_CHOICE("show", N_("Show"),
                       N_("Whole lines, their parts that have edges, the pixels that vote, or the "
                          "votes as a new image"),
                       "lines", views),
    [MIN_LENGTH] =
        LENGTH("min-length", N_("Shortest segment"), N_("Leave out shorter segments"), 1, 500),
    [MAX_GAP] = LENGTH("max-gap", N_("Longest gap"), N_("A longer gap ends a segment"), 0, 100),
    [COLOR] = {.name = "color",
               .label = N_("Colour"),
               .help = N_("The lines' colour"),
               .type = WP_PARAM_COLOR,
               .fallback = "#ff0000",
               .needs = "show=lines, segments"},
    [WIDTH] = {.name = "width",
               .label = N_("Line width"),
               .help = N_("How wide the lines are drawn"),
               .type = WP_PARAM_FLOAT,
               .fallback = "2",
               .min = 0.1,
               .max = 1000,
               .slider_min = 0.5,
               .slider_max = 20,
               .unit = "px",
               .needs = "show=lines, segments"},
    [GAIN] = {.name = "gain",
              .label = N_("Gain"),
              .help = N_("Brightens the accumulator; at 1, its maximum is white"),
              .needs = "show=accumulator",
              .type = WP_PARAM_FLOAT,
              .fallback = "1",
              .max = 1000000,
              .slider_max = 10},
    {0},
};

const WpOp wp_op_hough = {
    .name = "hough",
    .label = N_("Hough Lines"),
    .help = N_("Find, measure and draw straight lines"),
    .params = params,
    .menu_label = N_("_Hough Lines…"),
    .group = WP_GROUP_EDGES,
    .featured = (const char *const[]){"max-lines", "show", "color", "width", NULL},
    .arguments = (const char *const[]){"max-lines", NULL},
    .role = WP_ROLE_DRAWS,
    .traces = true,
    .numbers = {"skew"},
    .number_labels = {N_("Skew")},
    .list_label = N_("Lines"),
    .list = "lines",
    .columns = (const char *const[]){"rho", "theta", "votes", "x1", "y1", "x2", "y2", NULL},
    .examples =
        (const char *const[]){"", "detect=given votes=weighted angle-step=5", "show=segments",
                              "show=edges high=0.1", "show=accumulator", NULL},
    .cost = cost,
    .check = wp_canny_check,
    .fits = fits,
    .makes_picture = makes_picture,
    .apply = apply,
};
