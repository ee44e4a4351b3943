#include "fill.h"

#include "core/algo/convolve/gaussian.h"
#include "core/algo/drawing/overlay.h"
#include "core/backend/primitives/pointwise.h"
#include "core/backend/primitives/region-coverage.h"

enum {
    X,
    Y,
    SEEDS,
    THRESHOLD,
    CRITERION,
    ANTIALIAS,
    DIAGONAL,
    TRANSPARENT,
    COLOR,
    PATTERN,
    OPACITY,
    GROW,
    FEATHER,
    CLOSE_GAPS,
    REGIONS
};
enum { SEEDED, ALL };
enum { PIXELS_FOUND, REGIONS_FOUND };

/* As in GIMP's Select ▸ Feather. */
#define FEATHER_SIGMAS 3.5

bool wp_fill_is_seeded(const WpOptions *options)
{
    return wp_options_int(options, REGIONS) == SEEDED;
}

/* A procedure has to pass some x and y, so with regions=all, -1 stands for auto. */
static bool has_point(const WpOptions *options)
{
    bool waived = !wp_fill_is_seeded(options) && wp_options_int(options, X) == -1 &&
                  wp_options_int(options, Y) == -1;
    return !options->values[X].is_auto && !options->values[Y].is_auto && !waived;
}

/* The seeds come relative to `origin`. */
static WpFlood describe(const WpOptions *options, WpPoint origin)
{
    GArray *seeds = wp_points_parse(options->values[SEEDS].text);
    if (seeds->len == 0 && has_point(options))
        g_array_append_vals(seeds,
                            &(WpPoint){wp_options_int(options, X), wp_options_int(options, Y)}, 1);
    for (guint i = 0; i < seeds->len; i++) {
        g_array_index(seeds, WpPoint, i).x -= origin.x;
        g_array_index(seeds, WpPoint, i).y -= origin.y;
    }
    return (WpFlood){wp_similarity_rule((WpCriterion)wp_options_int(options, CRITERION),
                                        wp_options_number(options, THRESHOLD),
                                        wp_options_int(options, ANTIALIAS),
                                        wp_options_int(options, TRANSPARENT)),
                     {wp_options_int(options, DIAGONAL), wp_options_int(options, CLOSE_GAPS),
                      wp_options_int(options, GROW)},
                     seeds};
}

static double feather_sigma(const WpOptions *options)
{
    return wp_options_number(options, FEATHER) / FEATHER_SIGMAS;
}

bool wp_fill_has_bounds(const WpRecipe *recipe)
{
    const WpStep *step = wp_recipe_step(recipe, 0);
    return recipe->steps->len == 1 && step->op->is_bucket && wp_fill_is_seeded(&step->options) &&
           recipe->job.values[WP_JOB_DEVICE].is_auto &&
           wp_recipe_target(recipe) != WP_TARGET_REPLACE;
}

WpImage *wp_fill_read_bounds(const WpRecipe *recipe, WpTileSource source, WpRect *area,
                             GError **error)
{
    const WpOptions *options = &wp_recipe_step(recipe, 0)->options;
    g_auto(WpFlood) flood = describe(options, (WpPoint){0, 0});
    int margin = flood.rule.grow + wp_gaussian_reach(feather_sigma(options));
    return wp_bounds_read(flood, margin, source, area, error);
}

static void feather(const WpCall *call, WpBuffer *image)
{
    double sigma = feather_sigma(call->options);
    if (sigma == 0)
        return;
    WpBuffer soft = wp_buffer_new(call->backend, wp_view_floats(image->view));
    wp_gaussian(call->backend, (WpView[]){wp_view_premultiplied(image->view)},
                (WpView[]){wp_view_premultiplied(soft.view)}, sigma, sigma, WP_EDGE_CLAMP, NULL);
    wp_buffer_replace(image, soft);
}

static float opacity(const WpCall *call)
{
    return (float)(wp_options_number(call->options, OPACITY) / 100);
}

static bool makes_selection(const WpCall *call)
{
    return !call->output.format.has_alpha;
}

/* A selection in one of the two formats of a coverage is written in place. */
static WpBuffer new_coverage(const WpCall *call)
{
    WpView shape = call->output;
    shape.format =
        (WpFormat){shape.format.component == WP_U8 ? WP_U8 : WP_FLOAT, WP_LINEAR, 1, false};
    shape.space = WP_LINEAR;
    bool in_place =
        wp_format_equals(shape.format, call->output.format) && !feather_sigma(call->options);
    return in_place ? wp_buffer_borrow(shape) : wp_buffer_new(call->backend, shape);
}

static void paint(const WpCall *call, WpBuffer *coverage)
{
    WpBackend *backend = call->backend;
    const WpImage *pattern = call->options->values[PATTERN].pattern;
    feather(call, coverage);
    if (coverage->view.pixels == call->output.pixels)
        return;
    if (makes_selection(call))
        wp_pointwise(backend, (WpPointwise){.kind = WP_POINTWISE_COPY}, &coverage->view, 1,
                     (WpView[]){wp_view_in(call->output, WP_LINEAR)});
    else if (pattern)
        wp_overlay_pattern(backend, call->output, coverage->view, pattern, call->profile,
                           call->origin, opacity(call));
    else
        wp_overlay_paint(backend, call->output, coverage->view,
                         (guint32)wp_options_number(call->options, COLOR), call->profile,
                         opacity(call));
}

static WpBuffer fill_all(WpCall *call, WpCanvas canvas, WpSimilaritySource source, WpFlood flood)
{
    if (flood.seeds->len == 0) {
        WpPoint paper = wp_similarity_find_paper(call->backend, call->input);
        if (!wp_backend_ok(call->backend))
            return (WpBuffer){0};
        g_array_append_val(flood.seeds, paper);
        call->resolved->values[X] = (WpValue){.number = paper.x + call->origin.x};
        call->resolved->values[Y] = (WpValue){.number = paper.y + call->origin.y};
    }
    g_auto(WpBuffer) colors = {0};
    WpBuffer filled = wp_flood_all(canvas, source, flood, call->output.format.colors == 1, &colors,
                                   &call->found->numbers[REGIONS_FOUND]);
    if (!call->output.pixels)
        return filled;
    if (makes_selection(call)) {
        g_auto(WpBuffer) coverage = new_coverage(call);
        wp_region_coverage(call->backend, &call->input, (WpSimilarity){0}, wp_words(&filled), false,
                           &coverage.view);
        paint(call, &coverage);
    } else {
        feather(call, &colors);
        wp_pointwise(call->backend,
                     (WpPointwise){.kind = WP_POINTWISE_FADE, .opacity = opacity(call)},
                     &colors.view, 1, (WpView[]){wp_view_in(call->output, WP_PERCEPTUAL)});
    }
    return filled;
}

static WpBuffer fill_seeded(const WpCall *call, WpCanvas canvas, WpSimilaritySource source,
                            WpFlood flood)
{
    if (!call->output.pixels)
        return wp_flood_from_seeds(canvas, source, flood, NULL);
    g_auto(WpBuffer) coverage = new_coverage(call);
    WpBuffer filled = wp_flood_from_seeds(canvas, source, flood, &coverage.view);
    paint(call, &coverage);
    return filled;
}

static void apply(WpCall *call)
{
    if (!wp_backend_ok(call->backend))
        return;
    WpCanvas canvas = {call->backend, wp_mask_shape(call->input.width, call->input.height)};
    WpSimilaritySource source = {call->input, call->original, call->components};
    g_auto(WpFlood) flood = describe(call->options, call->origin);
    g_auto(WpBuffer) filled = wp_fill_is_seeded(call->options)
                                  ? fill_seeded(call, canvas, source, flood)
                                  : fill_all(call, canvas, source, flood);
    call->found->numbers[PIXELS_FOUND] = wp_flood_count(canvas, &filled, call->selection);
}

static WpCost cost(const WpOptions *options, G_GNUC_UNUSED WpView input)
{
    bool labels = !wp_fill_is_seeded(options) || wp_options_int(options, CLOSE_GAPS);
    return (WpCost){labels ? 14 : 8, 2, 0};
}

static bool check(const WpOptions *options, GError **error)
{
    const WpValue *values = options->values;
    const char *cause = NULL;
    if (values[X].is_auto != values[Y].is_auto)
        cause = _("fill needs both x and y");
    else if (wp_fill_is_seeded(options) && values[X].is_auto && !values[SEEDS].text)
        cause = _("fill needs a seed: x and y, or seeds=X,Y;X,Y");
    else if (!wp_fill_is_seeded(options) && values[PATTERN].text)
        cause = _("regions=all gives each region a colour, so it takes no pattern");
    return !cause || wp_refuse(error, "%s", cause);
}

static bool fits(const WpOptions *options, WpRect area, GError **error)
{
    g_auto(WpFlood) flood = describe(options, (WpPoint){area.x, area.y});
    for (guint i = 0; i < flood.seeds->len; i++) {
        WpPoint seed = g_array_index(flood.seeds, WpPoint, i);
        if (seed.x >= 0 && seed.y >= 0 && seed.x < area.width && seed.y < area.height)
            continue;
        return wp_refuse(error, _("the seed (%d, %d) lies outside the drawable, which is %d×%d"),
                         seed.x, seed.y, area.width, area.height);
    }
    bool numbers_pixels = !wp_fill_is_seeded(options) || flood.rule.gap;
    double most = WP_MAX_MASK_PIXELS / (numbers_pixels ? 2 : 1);
    if ((double)(area.width + WP_WORD_BITS) * area.height <= most)
        return true;
    return wp_refuse(error, _("with these options, fill takes at most %.0f megapixels"),
                     most / 1e6);
}

static const WpChoice criteria[] = {
    [WP_BY_COMPOSITE] = {"composite", N_("Composite")},
    [WP_BY_RED] = {"r", N_("Red")},
    [WP_BY_GREEN] = {"g", N_("Green")},
    [WP_BY_BLUE] = {"b", N_("Blue")},
    [WP_BY_ALPHA] = {"a", N_("Alpha")},
    [WP_BY_HUE] = {"h", N_("HSV hue")},
    [WP_BY_SATURATION] = {"s", N_("HSV saturation")},
    [WP_BY_VALUE] = {"v", N_("HSV value")},
    [WP_BY_LIGHTNESS] = {"lch-l", N_("LCh lightness")},
    [WP_BY_CHROMA] = {"lch-c", N_("LCh chroma")},
    [WP_BY_LCH_HUE] = {"lch-h", N_("LCh hue")},
    {0},
};

static const WpChoice regions[] = {
    [SEEDED] = {"seeded", N_("At the seeds")},
    [ALL] = {"all", N_("All, each in its own colour")},
    {0},
};

#define COORDINATE(word, title, text)                                                              \
    {                                                                                              \
        .name = (word), .label = (title), .help = (text), .type = WP_PARAM_INT,                    \
        .fallback = "auto", .min = -WP_MAX_COORDINATE, .max = WP_MAX_COORDINATE,                   \
        .slider_max = 10000, .unit = "px", .allows_auto = true, .is_coordinate = true              \
    }

static const WpParam params[] = {
    [X] = COORDINATE("x", N_("X"), N_("The seed's column in the drawable")),
    [Y] = COORDINATE("y", N_("Y"), N_("The seed's row in the drawable")),
    [SEEDS] = {.name = "seeds",
               .label = N_("Seeds"),
               .help = N_("Several seeds, in place of x and y"),
               .type = WP_PARAM_POINTS},
    [THRESHOLD] = {.name = "threshold",
                   .label = N_("Threshold"),
                   .help = N_("How much a pixel may differ from the seed"),
                   .type = WP_PARAM_FLOAT,
                   .fallback = "15",
                   .max = 255,
                   .slider_max = 255},
    [CRITERION] =
        WP_CHOICE("criterion", N_("Fill by"), N_("What is compared"), "composite", criteria),
    [ANTIALIAS] =
        WP_SWITCH("antialias", N_("Antialiasing"), N_("Cover near misses in part"), "yes"),
    [DIAGONAL] = WP_SWITCH("diagonal", N_("Diagonal neighbours"),
                           N_("Pass between pixels that touch at a corner"), "no"),
    [TRANSPARENT] = WP_SWITCH("transparent", N_("Fill transparent areas"),
                              N_("Let a transparent seed fill what is transparent"), "yes"),
    [COLOR] = {.name = "color",
               .label = N_("Colour"),
               .help = N_("The paint; auto is the foreground colour"),
               .type = WP_PARAM_COLOR,
               .fallback = "auto",
               .allows_auto = true,
               .needs = "regions=seeded"},
    [PATTERN] = {.name = "pattern",
                 .label = N_("Pattern"),
                 .help = N_("The name of a pattern to paint, in place of the colour"),
                 .type = WP_PARAM_PATTERN},
    [OPACITY] = {.name = "opacity",
                 .label = N_("Opacity"),
                 .help = N_("The paint's opacity"),
                 .type = WP_PARAM_FLOAT,
                 .fallback = "100",
                 .max = 100,
                 .slider_max = 100,
                 .unit = "%"},
    [GROW] = {.name = "grow",
              .label = N_("Grow"),
              .help = N_("Run the paint this far under the lines"),
              .type = WP_PARAM_INT,
              .fallback = "0",
              .max = 120,
              .slider_max = 20,
              .unit = "px"},
    [FEATHER] = {.name = "feather",
                 .label = N_("Feather"),
                 .help = N_("Soften the paint's edge over this radius"),
                 .type = WP_PARAM_FLOAT,
                 .fallback = "0",
                 .max = 5000,
                 .slider_max = 50,
                 .unit = "px"},
    [CLOSE_GAPS] = {.name = "close-gaps",
                    .label = N_("Close gaps"),
                    .help = N_("Do not leak through gaps up to this wide"),
                    .type = WP_PARAM_INT,
                    .fallback = "0",
                    .max = 250,
                    .slider_max = 40,
                    .unit = "px"},
    [REGIONS] = WP_CHOICE("regions", N_("Regions"),
                          N_("Fill at the seeds, or every region that is like the seed"), "seeded",
                          regions),
    {0},
};

const WpOp wp_op_fill = {
    .name = "fill",
    .label = N_("Bucket Fill"),
    .help = N_("Fill the region of similar colour around a point"),
    .params = params,
    .menu_label = N_("Bucket _Fill…"),
    .featured = (const char *const[]){"threshold", "color", "pattern", "close-gaps", "grow",
                                      "regions", NULL},
    .arguments = (const char *const[]){"x", "y", "threshold", NULL},
    .role = WP_ROLE_DRAWS,
    .selects = true,
    .is_bucket = true,
    .needs_original = true,
    .numbers = {[PIXELS_FOUND] = "pixels", [REGIONS_FOUND] = "regions"},
    .number_labels = {[PIXELS_FOUND] = N_("Pixels"), [REGIONS_FOUND] = N_("Regions")},
    .examples = (const char *const[]){"x=5 y=5 threshold=60", "seeds=1,1;9,9 grow=2 feather=1",
                                      "regions=all close-gaps=3 grow=1", NULL},
    .cost = cost,
    .check = check,
    .fits = fits,
    .apply = apply,
};
