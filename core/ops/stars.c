#include "core/algo/stars/stars.h"
#include "core/algo/drawing/overlay.h"
#include "core/algo/places.h"
#include "core/backend/primitives/pointwise.h"
#include "core/recipe/op.h"

enum { FWHM, KERNEL, SNR, MAX_STARS, MIN_SEPARATION, SHOW, COLOR, SPACE };
enum { MARKS, RESPONSE };

/* A ring leaves its star in view. On a large image it grows, to show when zoomed out. */
#define RING_WIDTHS 2.0
#define MIN_RING_RADIUS 5.0
#define MIN_LINE_WIDTH 1.25
#define LINE_WIDTH_SHARE (1 / 1500.0)
#define RING_LINE_WIDTHS 4.0

#define MAX_SEPARATION 10000
#define USUAL_FWHM 3.0

enum { FILE_COLUMNS = 4 };

static void mark(const WpCall *call, const GArray *stars, double fwhm)
{
    WpView sheet = call->output;
    double line_width = MAX(MIN_LINE_WIDTH, LINE_WIDTH_SHARE * MIN(sheet.width, sheet.height));
    double radius = fmax(fmax(MIN_RING_RADIUS, RING_WIDTHS * fwhm), RING_LINE_WIDTHS * line_width);
    g_autoptr(GArray) rings = g_array_new(FALSE, FALSE, sizeof(WpShape));
    for (guint i = 0; i < stars->len; i++) {
        WpStar star = g_array_index(stars, WpStar, i);
        g_array_append_vals(rings, &(WpShape){star.x, star.y, star.x, star.y, radius}, 1);
    }
    wp_overlay_draw(call->backend, sheet, (guint32)wp_options_number(call->options, COLOR),
                    call->profile, rings, line_width);
}

static void resolve_width(WpCall *call, WpStarSearch search)
{
    const WpKernel *given = call->options->values[KERNEL].kernel;
    double fwhm =
        given ? wp_stars_width(given) : wp_stars_measure_width(call->backend, call->input, search);
    if (isnan(fwhm))
        call->found->warning =
            g_strdup(_("No star is bright enough to measure, so the size is taken as 3"));
    fwhm = isnan(fwhm) ? USUAL_FWHM : wp_to_places(fwhm, 2);
    wp_options_resolve(
        call->resolved, FWHM,
        CLAMP(fwhm, call->options->params[FWHM].min, call->options->params[FWHM].max));
}

static void list_stars(WpFindings *found, const GArray *stars, int total)
{
    static const double unknown[FILE_COLUMNS] = {NAN, NAN, NAN, NAN};
    for (guint i = 0; i < stars->len; i++) {
        g_array_append_vals(found->list, &g_array_index(stars, WpStar, i),
                            sizeof(WpStar) / sizeof(double));
        g_array_append_vals(found->list, unknown, FILE_COLUMNS);
    }
    found->numbers[0] = total;
    found->is_cut = total > (int)stars->len;
    if (found->is_cut) {
        g_free(found->warning);
        found->warning = g_strdup_printf(
            g_dngettext(GETTEXT_PACKAGE,
                        "Only %u of %d stars is listed, the brightest; max-stars allows more",
                        "Only the %u brightest of %d stars are listed; max-stars allows more",
                        stars->len),
            stars->len, total);
    }
}

static void apply(WpCall *call)
{
    WpBackend *backend = call->backend;
    WpOptions *options = call->resolved;
    int total = 0;
    WpStarSearch search = {.min_snr = wp_options_number(options, SNR),
                           .max_stars = wp_options_int(options, MAX_STARS),
                           .rounding = wp_half_a_level(call->precision),
                           .selection = call->selection,
                           .start_share = call->start_share,
                           .measures = true,
                           .total = &total};
    if (options->values[FWHM].is_auto) {
        WpProgress whole = backend->progress;
        backend->progress = wp_progress_part(whole, 0, 0.6);
        resolve_width(call, search);
        backend->progress = wp_progress_part(whole, 0.6, 1);
    }
    WpKernel *given = options->values[KERNEL].kernel;
    double fwhm = given ? wp_stars_width(given) : wp_options_number(options, FWHM);
    g_autoptr(WpKernel) kernel = given ? wp_kernel_ref(given) : wp_stars_gaussian(fwhm);
    wp_options_resolve(options, MIN_SEPARATION, CLAMP(wp_to_places(fwhm, 2), 1, MAX_SEPARATION));
    search.kernel = kernel;
    search.min_separation = wp_options_number(options, MIN_SEPARATION);
    g_autoptr(GArray) stars = g_array_new(FALSE, FALSE, sizeof(WpStar));
    g_auto(WpBuffer) response = wp_stars_find(backend, call->input, search, stars);
    list_stars(call->found, stars, total);

    if (!call->output.pixels)
        return;
    if (wp_options_int(options, SHOW) == RESPONSE)
        wp_pointwise(backend, (WpPointwise){.kind = WP_POINTWISE_COPY}, &response.view, 1,
                     &call->output);
    else
        mark(call, stars, fwhm);
}

static WpCost cost(const WpOptions *options, G_GNUC_UNUSED WpView input)
{
    return (WpCost){options->values[FWHM].is_auto ? 120 : 55, 12, 0};
}

static bool check(const WpOptions *options, GError **error)
{
    /* Where no weight is positive, the two sums add up the same numbers. */
    const WpKernel *kernel = options->values[KERNEL].kernel;
    if (!kernel || kernel->sum != -kernel->magnitude)
        return true;
    return wp_refuse(error,
                     _("The kernel of stars is a star's image, so it needs a positive weight"));
}

static const WpChoice views[] = {
    [MARKS] = {"marks", N_("Marks")},
    [RESPONSE] = {"response", N_("Filter response")},
    {0},
};

static const WpParam params[] = {
    [FWHM] = {.name = "fwhm",
              .label = N_("Star size"),
              .help = N_("A star's full width at half its maximum, in pixels"),
              .type = WP_PARAM_FLOAT,
              .fallback = "3",
              .min = 0.5,
              .max = 1000,
              .slider_min = 1,
              .slider_max = 20,
              .unit = "px",
              .allows_auto = true},
    [KERNEL] = {.name = "kernel",
                .label = N_("Kernel"),
                .help = N_("A star's image, in place of the Gaussian of fwhm"),
                .type = WP_PARAM_KERNEL},
    [SNR] = {.name = "snr",
             .label = N_("Threshold"),
             .help = N_("The least signal-to-noise ratio"),
             .type = WP_PARAM_FLOAT,
             .fallback = "5",
             .max = 1000000,
             .slider_min = 2,
             .slider_max = 100},
    [MAX_STARS] = {.name = "max-stars",
                   .label = N_("Most stars"),
                   .help = N_("Keep only this many of the brightest"),
                   .type = WP_PARAM_INT,
                   .fallback = "1000",
                   .min = 1,
                   .max = 1000000,
                   .slider_min = 1,
                   .slider_max = 5000},
    [MIN_SEPARATION] = {.name = "min-separation",
                        .label = N_("Separation"),
                        .help = N_("Of two stars that are closer, only the brighter counts; auto "
                                   "is a star's width"),
                        .type = WP_PARAM_FLOAT,
                        .fallback = "auto",
                        .max = MAX_SEPARATION,
                        .slider_max = 100,
                        .unit = "px",
                        .allows_auto = true},
    [SHOW] = WP_CHOICE("show", N_("Show"),
                       N_("Rings around the stars, or the image in which they are sought"), "marks",
                       views),
    [COLOR] = {.name = "color",
               .label = N_("Colour"),
               .help = N_("The marks' colour"),
               .type = WP_PARAM_COLOR,
               .fallback = "#ff0000",
               .needs = "show=marks"},
    [SPACE] = WP_SPACE_PARAM("stored"),
    {0},
};

const WpOp wp_op_stars = {
    .name = "stars",
    .label = N_("Find Stars"),
    .help = N_("Find, measure and mark stars"),
    .params = params,
    .menu_label = N_("Find _Stars…"),
    .group = WP_GROUP_ASTRONOMY,
    .featured = (const char *const[]){"fwhm", "snr", "max-stars", "color", NULL},
    .arguments = (const char *const[]){"fwhm", NULL},
    .role = WP_ROLE_DRAWS,
    .list_label = N_("Stars"),
    .list = "stars",
    .numbers = {"total"},
    .columns = (const char *const[]){"x", "y", "flux", "snr", "aperture", "fwhm", "elongation",
                                     "peak", "sky", "fits_x", "fits_y", "ra", "dec", NULL},
    .value_columns = 1 << 2 | 1 << 4 | 1 << 7 | 1 << 8,
    .file_columns = FILE_COLUMNS,
    .procedure_columns = 4,
    .examples = (const char *const[]){"fwhm=auto snr=8", "kernel=disc:2 snr=8 show=response", NULL},
    .cost = cost,
    .check = check,
    .apply = apply,
};
