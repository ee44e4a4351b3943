#include "lucy.h"

#include "core/backend/primitives/lucy-plane.h"

/* Differences up to so many deviations of the noise diffuse in full. With the longest step, a share
 * above 1/7 would swing. The figures are the best over shaken photographs with and without noise.
 */
#define EDGE_DEVIATIONS 3.0
#define DIFFUSION 0.055f

/* The heavy ball: both rise with the rounds, as in Brakhage's method. */
#define MOST_MOMENTUM 0.9f
#define STEP_A_MOMENTUM 0.5f

/* Of the range: values so near the highest count as clipped. */
#define SATURATED_SHARE 1e-4

/* Of the progress, for the planes before the rounds. */
#define START_SHARE 0.05

/* A margin is as wide as the kernel reaches, and at the right fills up a sector of a GPU's memory.
 */
static WpRect area_of_planes(WpView image, WpDeconvolution how)
{
    enum { SECTOR = 8 };
    int left = how.kernel->width / 2, top = how.kernel->height / 2;
    return how.is_open
               ? (WpRect){-left, -top, wp_divide_up(image.width + 2 * left, SECTOR) * SECTOR,
                          image.height + 2 * top}
               : (WpRect){0, 0, image.width, image.height};
}

/* Margins have no data, so what lies beyond them does not count, and wrapping is the quickest. */
static WpConvolution blurring(WpDeconvolution how, bool is_adjoint)
{
    return (WpConvolution){.kernel = how.kernel,
                           .scale = 1 / how.kernel->sum,
                           .correlates = is_adjoint,
                           .edge = how.is_open ? WP_EDGE_WRAP : how.edge,
                           .frames = 1,
                           .start_share = how.start_share / (2 * how.rounds),
                           .repeats = true};
}

WpLucy wp_lucy_prepare(WpBackend *backend, WpView shape, WpDeconvolution how)
{
    WpRect area = area_of_planes(shape, how);
    WpView plane = wp_view_of_floats(NULL, area.width, area.height);
    return (WpLucy){backend, how, area,
                    wp_convolver_new(backend, &plane, &plane, blurring(how, false)),
                    wp_convolver_new(backend, &plane, &plane, blurring(how, true))};
}

void wp_lucy_clear(WpLucy *lucy)
{
    wp_convolver_free(lucy->blur);
    wp_convolver_free(lucy->adjoint);
}

double wp_lucy_seconds(WpBackend *backend, WpView shape, WpDeconvolution how)
{
    WpRect area = area_of_planes(shape, how);
    WpView plane = wp_view_of_floats(NULL, area.width, area.height);
    return 2 * how.rounds * wp_convolve_seconds(backend, &plane, blurring(how, false));
}

/* The rounds work on what lies above the floor, scaled to about 1. The plain method's floor is 0.
 */
static WpLucyPlane describe_planes(const WpLucy *lucy, const WpSurvey *survey)
{
    double range = fmax(fmax(survey->high, -survey->low), 1e-30);
    WpLucyPlane planes = {.margin = {-lucy->area.x, -lucy->area.y},
                          .edge = lucy->how.edge,
                          .scale = (float)ldexp(1, -ilogb(range) - 1),
                          .saturation = INFINITY};
    if (lucy->how.noise == 0)
        return planes;
    planes.least_floor = (float)(fmin(survey->low, 0) - survey->noise);
    planes.most_floor = INFINITY;
    planes.saturation = (float)(survey->high - SATURATED_SHARE * (survey->high - survey->low));
    planes.offset = (float)survey->noise * planes.scale;
    planes.least_start = planes.offset / 2;
    return planes;
}

static WpLucyRound describe_round(WpDeconvolution how, WpLucyPlane planes, int index)
{
    if (how.noise == 0)
        return (WpLucyRound){.step = 1};
    float momentum = MIN((float)index / (float)(index + 3), MOST_MOMENTUM);
    return (WpLucyRound){.offset = planes.offset,
                         .neutral = 1,
                         .step = 1 + STEP_A_MOMENTUM * momentum,
                         .momentum = momentum,
                         .diffusion = DIFFUSION,
                         .most_difference = (float)(EDGE_DEVIATIONS * how.noise * planes.scale)};
}

static void run_halves(const WpLucy *lucy, WpEpilogue whole, WpView now, WpView ratio, WpView next)
{
    WpLucyRound round = whole.args.round;
    WpProgress progress = lucy->backend->progress;
    lucy->backend->progress = wp_progress_turn(progress, 0, 2);
    wp_convolver_run(lucy->blur, &now, &ratio,
                     &(WpEpilogue){{WP_EPILOGUE_DIVIDE, .round = round}, {whole.operands[0]}});
    lucy->backend->progress = wp_progress_turn(progress, 1, 2);
    wp_convolver_run(lucy->adjoint, &ratio, &next,
                     &(WpEpilogue){{WP_EPILOGUE_UPDATE, .round = round}, {now, whole.operands[1]}});
}

static void iterate(const WpLucy *lucy, WpLucyPlane planes, WpView data, WpBuffer *estimate)
{
    WpBackend *backend = lucy->backend;
    bool is_one_pass = wp_convolver_takes_rounds(lucy->blur);
    g_auto(WpBuffer) ratio = is_one_pass ? (WpBuffer){0} : wp_buffer_new(backend, data);
    g_auto(WpBuffer) spare = wp_buffer_new(backend, data);
    WpProgress whole = backend->progress;
    for (int i = 0; i < lucy->how.rounds && wp_backend_ok(backend); i++) {
        WpLucyRound round = describe_round(lucy->how, planes, i);
        WpView now = estimate->view, before = round.momentum > 0 ? spare.view : now;
        WpEpilogue epilogue = {{WP_EPILOGUE_ROUND, .round = round}, {data, before}};
        backend->progress = wp_progress_turn(whole, i, lucy->how.rounds);
        if (is_one_pass)
            wp_convolver_run(lucy->blur, &now, &spare.view, &epilogue);
        else
            run_halves(lucy, epilogue, now, ratio.view, spare.view);
        estimate->view = spare.view;
        spare.view = now;
    }
}

/* What would be clipped flows outwards instead, so a bright star keeps its flux. It has the further
 * to go, the wider the star was. */
static void spill(const WpLucy *lucy, double ceiling, WpBuffer *plane)
{
    g_auto(WpBuffer) spare = wp_buffer_new(lucy->backend, plane->view);
    for (int i = 0; i < lucy->how.kernel->width && wp_backend_ok(lucy->backend); i++) {
        WpView from = plane->view;
        wp_lucy_plane(lucy->backend, WP_LUCY_SPILL, (WpLucyPlane){.saturation = (float)ceiling},
                      &from, 1, &spare.view);
        plane->view = spare.view;
        spare.view = from;
    }
}

/* The planes are made as late as can be, so that no more than four live at a time. */
void wp_lucy_run(const WpLucy *lucy, WpBuffer *plane, const WpSurvey *survey)
{
    WpBackend *backend = lucy->backend;
    WpLucyPlane planes = describe_planes(lucy, survey);
    WpProgress whole = backend->progress;
    backend->progress = wp_progress_part(whole, 0, START_SHARE);

    g_auto(WpBuffer) estimate = wp_survey_spread(backend, survey, survey->levels, lucy->area);
    g_auto(WpBuffer) floor = wp_survey_spread(backend, survey, survey->depths, lucy->area);
    wp_lucy_plane(backend, WP_LUCY_FLOOR, planes, (WpView[]){estimate.view, floor.view}, 2,
                  &floor.view);
    wp_lucy_plane(backend, WP_LUCY_START, planes,
                  (WpView[]){plane->view, estimate.view, floor.view}, 3, &estimate.view);
    g_auto(WpBuffer) data = wp_buffer_new(backend, floor.view);
    wp_convolver_run(lucy->blur, &floor.view, &data.view, NULL);
    wp_lucy_plane(backend, WP_LUCY_DATA, planes, (WpView[]){plane->view, data.view}, 2, &data.view);
    wp_buffer_clear(&floor);
    wp_buffer_clear(plane);

    backend->progress = wp_progress_part(whole, START_SHARE, 1);
    iterate(lucy, planes, data.view, &estimate);
    wp_buffer_clear(&data);

    backend->progress = wp_progress_part(whole, 1, 1);
    g_auto(WpBuffer) level = wp_survey_spread(backend, survey, survey->levels, lucy->area);
    g_auto(WpBuffer) depth = wp_survey_spread(backend, survey, survey->depths, lucy->area);
    *plane = wp_buffer_new(backend, plane->view);
    wp_lucy_plane(backend, WP_LUCY_RESULT, planes,
                  (WpView[]){estimate.view, level.view, depth.view}, 3, &plane->view);
    wp_buffer_clear(&estimate);
    if (isfinite(lucy->how.ceiling) && lucy->how.noise > 0)
        spill(lucy, fmax(lucy->how.ceiling, survey->high), plane);
}
