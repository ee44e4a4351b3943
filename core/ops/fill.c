#include "fill.h"

#include "core/algo/convolve/gaussian.h"
#include "core/algo/drawing/overlay.h"
#include "core/algo/fill/flats.h"
#include "core/algo/fill/strokes.h"
#include "core/backend/primitives/region-coverage.h"
#include "fill-paint.h"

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
    REGIONS,
    HINTS,
    CLEAR,
    MIN_REGION,
    INK,
    ERASE,
    MATCH,
};
enum { COVER, KEEP };
enum { OWN, FIRST };
enum { SEEDED, ALL };
enum { PIXELS_FOUND, REGIONS_FOUND };

/* As in GIMP's Select ▸ Feather. */
#define FEATHER_SIGMAS 3.5

bool wp_fill_is_seeded(const WpOptions *options)
{
    return wp_options_int(options, REGIONS) == SEEDED && !options->values[HINTS].text;
}

/* A procedure has to pass some x and y, so without seeds, -1 stands for auto. */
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
                      wp_options_int(options, GROW), wp_options_int(options, MIN_REGION)},
                     seeds,
                     wp_options_int(options, MATCH) == FIRST};
}

static double feather_sigma(const WpOptions *options)
{
    return wp_options_number(options, FEATHER) / FEATHER_SIGMAS;
}

bool wp_fill_has_bounds(const WpRecipe *recipe)
{
    const WpStep *step = wp_recipe_step(recipe, 0);
    return recipe->steps->len == 1 && step->op->is_bucket && wp_fill_is_seeded(&step->options) &&
           wp_options_int(&step->options, MATCH) == OWN &&
           wp_options_int(&step->options, MIN_REGION) <= 1 && !wp_recipe_into(recipe) &&
           recipe->job.values[WP_JOB_DEVICE].is_auto &&
           wp_recipe_target(recipe) != WP_TARGET_REPLACE;
}

WpImage *wp_fill_read_bounds(const WpRecipe *recipe, WpTileSource source, WpRect *area,
                             GError **error)
{
    const WpOptions *options = &wp_recipe_step(recipe, 0)->options;
    g_auto(WpFlood) flood = describe(options, (WpPoint){0, 0});
    int margin = flood.rule.grow + (flood.rule.gap > 0) + wp_gaussian_reach(feather_sigma(options));
    return wp_bounds_read(flood, margin, source, area, error);
}

static WpPaint describe_paint(const WpCall *call, WpPoint seed)
{
    const WpOptions *options = call->options;
    const WpLayer *pattern = options->values[PATTERN].layer;
    WpPaint paint = {call,
                     (guint32)wp_options_number(options, COLOR),
                     pattern ? pattern->image : NULL,
                     (float)(wp_options_number(options, OPACITY) / 100),
                     feather_sigma(options),
                     wp_options_int(options, ERASE),
                     wp_options_int(options, INK) == KEEP,
                     {1, 1, 1, 1}};
    WpPixel paper =
        paint.keeps_ink ? wp_similarity_read(call->backend, call->input, seed) : (WpPixel){0};
    if (paper.a > 0) /* so that its grain does not show */
        paint.paper =
            wp_offset(paper, (float)(-wp_options_number(options, THRESHOLD) / UINT8_MAX), 1);
    return paint;
}

/* As a pixel of the strokes. */
static guint32 clear_color(const WpCall *call)
{
    guint32 bits = (guint32)wp_options_number(call->options, CLEAR);
    WpPixel color = wp_pixel_of_color(bits);
    wp_profile_from_srgb(call->profile,
                         (WpFormat){WP_U8, WP_PERCEPTUAL, call->output.format.colors, true}, &color,
                         1);
    return (guint32)wp_quantize(color.r, UINT8_MAX) | wp_quantize(color.g, UINT8_MAX) << 8 |
           wp_quantize(color.b, UINT8_MAX) << 16 | bits << 24;
}

static void paint_all(const WpPaint *paint, WpBuffer *colors, const WpBuffer *filled)
{
    const WpCall *call = paint->call;
    if (!wp_paint_is_colorless(paint))
        return wp_paint_colors(paint, colors);
    g_auto(WpBuffer) coverage = wp_paint_new_coverage(paint);
    wp_region_coverage(call->backend, &call->input, (WpSimilarity){0}, wp_words(filled), false,
                       &coverage.view);
    wp_paint_coverage(paint, &coverage, (WpRect){0, 0, call->input.width, call->input.height});
}

/* These two return the count of the pixels. */
static double fill_all(WpCall *call, WpPage page, WpFlood flood)
{
    WpPoint seed = flood.seeds->len ? g_array_index(flood.seeds, WpPoint, 0)
                                    : wp_similarity_find_paper(call->backend, call->input);
    if (!wp_backend_ok(call->backend))
        return 0;
    if (flood.seeds->len == 0) {
        call->resolved->values[X] = (WpValue){.number = seed.x + call->origin.x};
        call->resolved->values[Y] = (WpValue){.number = seed.y + call->origin.y};
    }
    flood.match.seed = wp_view_at(&call->input, seed.x, seed.y);
    g_auto(WpBuffer) open = wp_similarity_find(page.canvas, page.source, flood.match,
                                               wp_similarity_original(page.source, seed));
    g_auto(WpBuffer) ends =
        call->layer.width ? (WpBuffer){0} : wp_regions_find_ends(page.canvas, &open, flood.rule);
    WpDrawing drawing = {page.canvas, call->input,
                         wp_similarity_read(call->backend, call->input, seed), &open, &ends};
    WpPaint paint = describe_paint(call, seed);
    g_auto(WpBuffer) colors = wp_paint_new_colors(&paint);
    g_auto(WpBuffer) filled =
        call->layer.width
            ? wp_flats_from_strokes(drawing, flood.rule, call->layer, clear_color(call), &colors)
            : wp_flats_by_number(drawing, flood.rule, call->output.format.colors == 1, &colors,
                                 &call->found->numbers[REGIONS_FOUND]);
    if (call->output.pixels)
        paint_all(&paint, &colors, &filled);
    return wp_flood_count(page.canvas, &filled, call->selection);
}

static double fill_seeded(const WpCall *call, WpPage page, WpFlood flood)
{
    WpPaint paint = describe_paint(call, g_array_index(flood.seeds, WpPoint, 0));
    g_auto(WpBuffer) coverage = call->output.pixels ? wp_paint_new_coverage(&paint) : (WpBuffer){0};
    page.coverage = coverage.view;
    WpRect bounds;
    g_auto(WpBuffer) filled = wp_flood_from_seeds(page, flood, &bounds);
    if (call->output.pixels)
        wp_paint_coverage(&paint, &coverage, bounds);
    return wp_flood_count(page.canvas, &filled, call->selection);
}

static void apply(WpCall *call)
{
    if (!wp_backend_ok(call->backend))
        return;
    if (wp_options_int(call->options, ERASE) && call->output.pixels &&
        !call->output.format.has_alpha) {
        wp_refuse(&call->backend->error,
                  _("erase=yes takes paint away, so it cannot make a selection"));
        return;
    }
    WpPage page = {{call->backend, wp_mask_shape(call->input.width, call->input.height)},
                   {call->input, call->original, call->components},
                   .paint = call->has_paint ? call->output : (WpView){0}};
    g_auto(WpFlood) flood = describe(call->options, call->origin);
    call->found->numbers[PIXELS_FOUND] = wp_fill_is_seeded(call->options)
                                             ? fill_seeded(call, page, flood)
                                             : fill_all(call, page, flood);
}

static bool has_watershed(const WpOptions *options)
{
    return options->values[HINTS].text || wp_options_int(options, MIN_REGION) > 1;
}

static bool numbers_pixels(const WpOptions *options)
{
    return !wp_fill_is_seeded(options) || wp_options_int(options, CLOSE_GAPS) ||
           has_watershed(options);
}

static WpCost cost(const WpOptions *options, G_GNUC_UNUSED WpView input)
{
    return has_watershed(options) ? (WpCost){100, 12, 0}
                                  : (WpCost){numbers_pixels(options) ? 14 : 8, 2, 0};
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
        cause = _("regions=all and hints give each region a colour, so they take no pattern");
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
    double most = WP_MAX_MASK_PIXELS / (numbers_pixels(options) ? 2 : 1);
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

static const WpChoice inks[] = {
    [COVER] = {"cover", N_("Paint over them")},
    [KEEP] = {"keep", N_("Let them show through")},
    {0},
};

static const WpChoice matches[] = {
    [OWN] = {"own", N_("What is like itself")},
    [FIRST] = {"first", N_("What is like the first")},
    {0},
};

static const WpParam params[] = {
    [X] = WP_COORDINATE_PARAM("x", N_("X"), N_("The seed's column in the drawable"), NULL),
    [Y] = WP_COORDINATE_PARAM("y", N_("Y"), N_("The seed's row in the drawable"), NULL),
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
                    .help = N_("Do not leak past the end of a line, through a gap up to this wide"),
                    .type = WP_PARAM_INT,
                    .fallback = "0",
                    .max = 250,
                    .slider_max = 40,
                    .unit = "px"},
    [REGIONS] = WP_CHOICE("regions", N_("Regions"),
                          N_("Fill at the seeds, or every region that is like the seed"), "seeded",
                          regions),
    [HINTS] = {.name = "hints",
               .label = N_("Colour hints"),
               .help = N_("A layer of strokes; every region takes the colour of those in it"),
               .type = WP_PARAM_IMAGE,
               .refine = wp_strokes_refine},
    [CLEAR] = {.name = "clear",
               .label = N_("Hint for empty"),
               .help = N_("The colour of the strokes whose regions are left empty"),
               .type = WP_PARAM_COLOR,
               .fallback = "#00000000",
               .needs = "hints"},
    [MIN_REGION] =
        {.name = "min-region",
         .label = N_("Least region"),
         .help = N_("A region of fewer pixels, such as a cell of hatching, joins its neighbour"),
         .type = WP_PARAM_INT,
         .fallback = "0",
         .max = 1000000000,
         .slider_max = 2000},
    [INK] = WP_CHOICE("ink", N_("Dark lines"),
                      N_("Whether lines on opaque paper show through the paint"), "cover", inks),
    [ERASE] = WP_SWITCH(
        "erase", N_("Erase"),
        N_("Take away the paint of earlier fills, and of the layer that is painted into"), "no"),
    [MATCH] = WP_CHOICE("match", N_("Each seed fills"),
                        N_("With first, a seed of another colour, as on a line, fills nothing"),
                        "own", matches),
    {0},
};

const WpOp wp_op_fill = {
    .name = "fill",
    .label = N_("Bucket Fill"),
    .help = N_("Fill the region of similar colour around a point"),
    .params = params,
    .menu_label = N_("Bucket _Fill…"),
    .group = WP_GROUP_LINE_ART,
    .featured = (const char *const[]){"threshold", "color", "pattern", "close-gaps", "grow",
                                      "regions", "hints", NULL},
    .arguments = (const char *const[]){"x", "y", "threshold", NULL},
    .role = WP_ROLE_DRAWS,
    .selects = true,
    .is_bucket = true,
    .needs_original = true,
    .numbers = {[PIXELS_FOUND] = "pixels", [REGIONS_FOUND] = "regions"},
    .number_labels = {[PIXELS_FOUND] = N_("Pixels"), [REGIONS_FOUND] = N_("Regions")},
    .examples =
        (const char *const[]){"x=5 y=5 threshold=60", "seeds=1,1;9,9 grow=2 feather=1",
                              "regions=all close-gaps=3 grow=1",
                              "regions=all min-region=40 ink=keep",
                              "hints=layer:strokes clear=#ff0000",
                              "x=5 y=5 fill seeds=9,9;3,3 match=first grow=2 erase=yes", NULL},
    .cost = cost,
    .check = check,
    .fits = fits,
    .apply = apply,
};
