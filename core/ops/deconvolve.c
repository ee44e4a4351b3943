#include "core/algo/deconvolve/lucy.h"
#include "core/algo/deconvolve/star-kernel.h"
#include "core/algo/denoise/noise.h"
#include "core/algo/places.h"
#include "core/backend/primitives/pointwise.h"
#include "core/recipe/op.h"

enum { KERNEL, ITERATIONS, NOISE, ALPHA, EDGE, SPACE };
enum { EDGE_OPEN = WP_EDGE_ZERO + 1 };
enum { STARS, FWHM };
enum { MAX_PLANES = 4 };

/* A sum under this share of the weights' magnitude is meant to be 0. */
#define LEAST_SUM 1e-6

/* A disc of this radius costs as much as the usual kernel from stars. */
#define USUAL_STAR_RADIUS 9.0

/* Of the progress. */
#define STARS_SHARE 0.1
#define SURVEY_SHARE 0.05

#define MAX_NOISE 1e30

typedef struct {
    int count;
    bool skips_black;
    WpBuffer planes[MAX_PLANES];
    WpSurvey surveys[MAX_PLANES];
} Channels;

static void channels_clear(Channels *channels)
{
    for (int i = 0; i < channels->count; i++) {
        wp_buffer_clear(&channels->planes[i]);
        wp_survey_clear(&channels->surveys[i]);
    }
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Channels, channels_clear)

static bool is_plain(const WpOptions *options)
{
    return !options->values[NOISE].is_auto && wp_options_number(options, NOISE) == 0;
}

static bool measures_stars(const WpOptions *options)
{
    return g_strcmp0(options->values[KERNEL].text, WP_KERNEL_STARS) == 0;
}

static bool blends(const WpOptions *options)
{
    int alpha = wp_options_int(options, ALPHA);
    return alpha == WP_ALPHA_AUTO ? is_plain(options) : alpha == WP_ALPHA_BLEND;
}

static int count_planes(const WpOptions *options, WpFormat format)
{
    return format.colors + (format.has_alpha && blends(options));
}

/* Clamping and mirroring have no adjoint among the edges, and momentum would feed on the error. */
static WpDeconvolution describe(const WpCall *call, const WpOptions *options,
                                const WpKernel *kernel)
{
    int edge = wp_options_int(options, EDGE);
    bool is_guess = !is_plain(options) && (edge == WP_EDGE_CLAMP || edge == WP_EDGE_MIRROR);
    return (WpDeconvolution){.kernel = kernel,
                             .rounds = wp_options_int(options, ITERATIONS),
                             .noise = wp_options_number(options, NOISE),
                             .ceiling = measures_stars(options) && call->ceiling ? call->ceiling
                                                                                 : INFINITY,
                             .edge = edge == EDGE_OPEN ? WP_EDGE_CLAMP : (WpEdge)edge,
                             .is_open = edge == EDGE_OPEN || is_guess,
                             .start_share = call->start_share};
}

/* Returns whether black pixels are no part of the picture. */
static bool measure_kernel(WpCall *call)
{
    WpStarKernel found =
        wp_star_kernel(call->backend, call->input, call->precision, call->start_share);
    call->resolved->values[KERNEL].kernel = found.kernel;
    call->found->numbers[STARS] = found.stars;
    call->found->numbers[FWHM] = wp_to_places(found.fwhm, 2);
    return found.is_above_black && !(call->input.format.has_alpha && blends(call->options));
}

static Channels split(const WpCall *call, bool is_sky, bool skips_black)
{
    WpBackend *backend = call->backend;
    WpFormat format = call->input.format;
    Channels channels = {.count = count_planes(call->options, format), .skips_black = skips_black};
    WpProgress whole = backend->progress;
    for (int i = 0; i < channels.count; i++) {
        backend->progress = wp_progress_turn(whole, i, channels.count);
        WpPointwise how = {.kind = WP_POINTWISE_SPLIT,
                           .channel = i < format.colors ? WP_RED << i : WP_ALPHA,
                           .premultiplies = channels.count > format.colors,
                           .skips_black = skips_black};
        channels.planes[i] = wp_buffer_new(backend, wp_view_gray(call->input));
        wp_pointwise(backend, how, &call->input, 1, &channels.planes[i].view);
        channels.surveys[i] = wp_survey(backend, &channels.planes[i].view, is_sky);
    }
    return channels;
}

static void join(const WpCall *call, const Channels *channels)
{
    int colors = call->input.format.colors;
    bool has_alpha = channels->count > colors;
    WpView inputs[MAX_PLANES];
    for (int i = 0; i < MAX_PLANES - 1; i++)
        inputs[i] = channels->planes[i % colors].view;
    bool needs_original = channels->skips_black || (call->input.format.has_alpha && !has_alpha);
    inputs[MAX_PLANES - 1] =
        needs_original ? call->input : channels->planes[channels->count - 1].view;
    wp_pointwise(call->backend,
                 (WpPointwise){.kind = has_alpha ? WP_POINTWISE_JOIN_BLENDED : WP_POINTWISE_JOIN,
                               .skips_black = channels->skips_black},
                 inputs, MAX_PLANES, &call->output);
}

/* It is never 0, which asks for the plain method. */
static double estimate_noise(const Channels *channels, int colors)
{
    double sum = 0;
    for (int i = 0; i < colors; i++)
        sum += channels->surveys[i].noise;
    return wp_round_estimate(CLAMP(sum / colors, 1 / MAX_NOISE, MAX_NOISE));
}

static void apply(WpCall *call)
{
    WpBackend *backend = call->backend;
    WpOptions *options = call->resolved;
    WpProgress whole = backend->progress;
    bool is_sky = measures_stars(options);
    double surveyed = is_sky * STARS_SHARE + SURVEY_SHARE;
    backend->progress = wp_progress_part(whole, 0, is_sky * STARS_SHARE);
    bool skips_black = is_sky && measure_kernel(call);
    if (!wp_backend_ok(backend))
        return;

    backend->progress = wp_progress_part(whole, is_sky * STARS_SHARE, surveyed);
    g_auto(Channels) channels = split(call, is_sky, skips_black);
    options->values[ALPHA].number = blends(options) ? WP_ALPHA_BLEND : WP_ALPHA_KEEP;
    wp_options_resolve(options, NOISE, estimate_noise(&channels, call->input.format.colors));

    g_autoptr(WpKernel) kernel = wp_kernel_positive_part(options->values[KERNEL].kernel);
    g_auto(WpLucy) lucy = wp_lucy_prepare(backend, call->input, describe(call, options, kernel));
    call->found->method = wp_method_choices[wp_convolver_method(lucy.blur)].word;
    for (int i = 0; i < channels.count && wp_backend_ok(backend); i++) {
        backend->progress =
            wp_progress_turn(wp_progress_part(whole, surveyed, 1), i, channels.count);
        /* An even plane, such as an opaque image's alpha, is sharp already. */
        if (!channels.surveys[i].is_even || wp_options_int(options, EDGE) == WP_EDGE_ZERO)
            wp_lucy_run(&lucy, &channels.planes[i], &channels.surveys[i]);
    }
    backend->progress = wp_progress_part(whole, 1, 1);
    join(call, &channels);
}

/* The passes before and after the rounds take as long as a few of them. */
static double seconds(const WpCall *call)
{
    enum { ROUNDS_AROUND = 4 };
    const WpKernel *given = call->options->values[KERNEL].kernel;
    g_autoptr(WpKernel) kernel =
        given ? wp_kernel_positive_part(given) : wp_kernel_disc(&(double){USUAL_STAR_RADIUS});
    WpDeconvolution how = describe(call, call->options, kernel);
    how.rounds += ROUNDS_AROUND;
    return count_planes(call->options, call->input.format) *
           wp_lucy_seconds(call->backend, call->input, how);
}

/* One plane at a time needs three more, and they all have a margin. */
static WpCost cost(const WpOptions *options, WpView input)
{
    enum { WORKING_PLANES = 4 };
    const WpKernel *kernel = options->values[KERNEL].kernel;
    double margin = kernel ? (double)kernel->width * (input.height + kernel->height) +
                                 (double)kernel->height * input.width
                           : 0;
    int planes = count_planes(options, input.format) - 1 + WORKING_PLANES;
    return (WpCost){.scratch_bytes = (double)planes * sizeof(float),
                    .extra_bytes = margin * WORKING_PLANES * sizeof(float) + WP_BYTES_OF_REPEATS};
}

static bool check(const WpOptions *options, GError **error)
{
    const WpValue *value = &options->values[KERNEL];
    if (!value->text)
        return wp_refuse(error, _("deconvolve needs a kernel, such as kernel=gaussian:1"));
    if (value->kernel && value->kernel->sum <= LEAST_SUM * value->kernel->magnitude)
        return wp_refuse(error, _("The kernel of deconvolve is a blur, so its weights must have a "
                                  "sum above 0"));
    return true;
}

static bool fits(const WpOptions *options, WpRect input, GError **error)
{
    const WpKernel *given = options->values[KERNEL].kernel;
    g_autoptr(WpKernel) kernel = given ? wp_kernel_positive_part(given) : NULL;
    if (!kernel || (kernel->width <= input.width && kernel->height <= input.height))
        return true;
    return wp_refuse(error,
                     _("deconvolve: the image, of %d×%d, is too small for a kernel of %d×%d"),
                     input.width, input.height, kernel->width, kernel->height);
}

static const WpChoice edges[] = {WP_EDGES, [EDGE_OPEN] = {"open", N_("Unknown")}, {0}};

static const WpParam params[] = {
    [KERNEL] = {.name = "kernel",
                .label = N_("Blur"),
                .help =
                    N_("What the blur made of a single point; stars measures that in the image"),
                .type = WP_PARAM_KERNEL,
                .fallback = "gaussian:1",
                .is_blur = true},
    [ITERATIONS] = {.name = "iterations",
                    .label = N_("Rounds"),
                    .help = N_("More rounds undo more of the blur"),
                    .type = WP_PARAM_INT,
                    .fallback = "20",
                    .min = 1,
                    .max = 1000,
                    .slider_min = 1,
                    .slider_max = 100},
    [NOISE] = {.name = "noise",
               .label = N_("Noise"),
               .help = N_("The noise's standard deviation, where 1 is white. More gives a smoother "
                          "result, and 0 plain Richardson-Lucy"),
               .type = WP_PARAM_FLOAT,
               .fallback = "auto",
               .max = MAX_NOISE,
               .slider_max = 0.05,
               .allows_auto = true},
    [ALPHA] = WP_CHOICE("alpha", N_("Transparency"),
                        N_("Sharpen the alpha too, or keep it; auto keeps it unless noise is 0"),
                        "auto", wp_alpha_choices),
    [EDGE] = WP_CHOICE("edge", N_("Border"), N_("What lies beyond the border"), "open", edges),
    [SPACE] = WP_SPACE_PARAM("linear"),
    {0},
};

const WpOp wp_op_deconvolve = {
    .name = "deconvolve",
    .label = N_("Deconvolve"),
    .help = N_("Undo a known blur, or that of the image's stars"),
    .params = params,
    .menu_label = N_("_Deconvolve…"),
    .group = WP_GROUP_SHARPEN,
    .second_group = WP_GROUP_ASTRONOMY,
    .featured = (const char *const[]){"kernel", "iterations", "noise", NULL},
    .arguments = (const char *const[]){"kernel", NULL},
    .is_subtle = true,
    .numbers = {[STARS] = "star_count", [FWHM] = "fwhm"},
    .number_labels = {N_("Stars"), N_("Star size")},
    .examples = (const char *const[]){"iterations=3", "kernel=disc:3 iterations=2 noise=0",
                                      "kernel=motion:40,30 iterations=2 alpha=blend",
                                      "kernel=stars iterations=2 space=stored", NULL},
    .cost = cost,
    .seconds = seconds,
    .check = check,
    .fits = fits,
    .apply = apply,
};
