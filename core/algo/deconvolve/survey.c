#include "survey.h"

#include "core/algo/quantile.h"
#include "core/backend/primitives/measure-sky.h"
#include "core/backend/primitives/spline-up.h"
#include "core/backend/primitives/survey-plane.h"

enum { CELL = 64 };

/* In deviations of the noise: that of the floor, and so of the deepest ring. */
#define LEAST_DEPTH 1.5

/* Of the range. Floats resolve no less. */
#define LEAST_NOISE 1e-6

/* Stacking and resampling hide at most this much of a sky's noise from its roughness. */
#define MOST_CORRELATION 8

/* A dip beyond what noise makes is detail, which is the deeper once it is sharp. */
typedef struct {
    double noise_dip, gain;
} Dips;
static const Dips of_photograph = {2.5, 4}, of_sky = {3.5, 1.5};

static float *cell_at(const WpSurvey *survey, float *mesh, int column, int row)
{
    return mesh + (size_t)(row + 1) * (survey->columns + 2) + column + 1;
}

static float *new_mesh(const WpSurvey *survey)
{
    return g_new0(float, (size_t)(survey->columns + 2) * (survey->rows + 2));
}

WpBuffer wp_survey_spread(WpBackend *backend, const WpSurvey *survey, const float *mesh,
                          WpRect area)
{
    int cells[] = {survey->columns, survey->rows}, lengths[] = {survey->width, survey->height};
    WpGrid grids[2];
    for (int axis = 0; axis < 2; axis++) {
        int64_t step = cells[axis] * WP_GRID_ONE / lengths[axis];
        int64_t origin = (WP_GRID_ONE + step) / 2 + (axis ? area.y : area.x) * step;
        grids[axis] = (WpGrid){cells[axis] + 2, origin, step};
    }
    g_auto(WpBuffer) coarse = wp_buffer_new_floats(backend, cells[0] + 2, cells[1] + 2);
    wp_backend_write(backend, mesh, &coarse.view);
    WpBuffer plane = wp_buffer_new_floats(backend, area.width, area.height);
    wp_spline_up(backend, &coarse.view, &plane.view, grids[0], grids[1], WP_EDGE_CLAMP);
    return plane;
}

/* `end` is a line's last cell. A gradient goes on into the rim. */
static void extend(float *end, ptrdiff_t step, int cells)
{
    end[step] = cells > 1 ? 2 * *end - end[-step] : *end;
}

static void extend_levels(WpSurvey *survey)
{
    int columns = survey->columns, rows = survey->rows;
    for (int row = 0; row < rows; row++) {
        extend(cell_at(survey, survey->levels, 0, row), -1, columns);
        extend(cell_at(survey, survey->levels, columns - 1, row), 1, columns);
    }
    for (int column = -1; column <= columns; column++) {
        extend(cell_at(survey, survey->levels, column, 0), -(columns + 2), rows);
        extend(cell_at(survey, survey->levels, column, rows - 1), columns + 2, rows);
    }
}

static void set_levels(WpSurvey *survey, const WpSkyCell *cells)
{
    int count = survey->columns * survey->rows, known = 0;
    double sum = 0;
    for (int i = 0; i < count; i++) {
        known += !isnan(cells[i].level);
        sum += isnan(cells[i].level) ? 0 : cells[i].level;
    }
    float mean = (float)(sum / MAX(known, 1));
    for (int i = 0; i < count; i++)
        *cell_at(survey, survey->levels, i % survey->columns, i / survey->columns) =
            isnan(cells[i].level) ? mean : cells[i].level;
    extend_levels(survey);
}

/* Returns the noise of the calmer cells of a sky, or else 0. */
static double measure_levels(WpBackend *backend, const WpView *plane, bool is_sky, WpSurvey *survey)
{
    int count = survey->columns * survey->rows;
    g_auto(WpBuffer) mesh = wp_buffer_new_floats(backend, 2 * survey->columns, survey->rows);
    wp_measure_sky(backend, plane->pixels,
                   (WpSky){mesh.view.pixels, survey->columns, survey->rows, plane->width,
                           plane->height, .data = plane->pixels});
    g_autofree WpSkyCell *cells = g_new0(WpSkyCell, count);
    wp_backend_read(backend, &mesh.view, cells);
    set_levels(survey, cells);
    if (!is_sky)
        return 0;
    g_autofree float *noises = g_new(float, count);
    for (int i = 0; i < count; i++)
        noises[i] = cells[i].noise;
    return wp_quantile(noises, count, 0.25);
}

/* Flat areas, such as clipped ones, say nothing of the noise. */
static double white_noise(float *samples, double least)
{
    for (int i = 0; i < WP_NOISE_SAMPLES; i++)
        samples[i] = samples[i] > least ? samples[i] : NAN;
    return fmax(wp_quantile(samples, WP_NOISE_SAMPLES, 0.5) / WP_MEDIAN_NOISE_SAMPLE, least);
}

/* A cell's depth also serves those around it, so that the smooth plane still has it. */
static void set_depths(WpSurvey *survey, const WpSurveyCell *cells, Dips dips)
{
    for (int row = 0; row < survey->rows; row++) {
        for (int column = 0; column < survey->columns; column++, cells++) {
            double detail = MAX(cells->dip - dips.noise_dip * survey->noise, 0);
            float depth = (float)(LEAST_DEPTH * survey->noise + dips.gain * detail);
            for (int i = 0; i < 9; i++) {
                float *near = cell_at(survey, survey->depths, column + i % 3 - 1, row + i / 3 - 1);
                *near = MAX(*near, depth);
            }
        }
    }
}

/* The wings of bright stars lift a median above the sky, which shows in the dips between them. */
static void lower_levels(WpSurvey *survey, const WpSurveyCell *cells)
{
    for (int i = 0; i < survey->columns * survey->rows; i++)
        *cell_at(survey, survey->levels, i % survey->columns, i / survey->columns) -=
            (float)MAX(cells[i].dip - of_sky.noise_dip * survey->noise, 0);
    extend_levels(survey);
}

typedef struct {
    float samples[WP_NOISE_SAMPLES];
    WpSurveyCell cells[];
} Findings;

static Findings *look_over(WpBackend *backend, const WpView *plane, const WpSurvey *survey)
{
    size_t bytes = sizeof(Findings) + sizeof(WpSurveyCell) * survey->columns * survey->rows;
    g_auto(WpBuffer) level = wp_survey_spread(backend, survey, survey->levels,
                                              (WpRect){0, 0, plane->width, plane->height});
    g_auto(WpBuffer) found = wp_buffer_new(backend, wp_view_of_bytes(NULL, bytes, 1));
    Findings *there = found.view.pixels, *here = g_malloc0(bytes);
    if (there)
        wp_survey_plane(backend, (WpSurveyJob){*plane, level.view, survey->columns, survey->rows,
                                               there->cells, there->samples});
    wp_backend_read(backend, &found.view, here);
    return here;
}

WpSurvey wp_survey(WpBackend *backend, const WpView *plane, bool is_sky)
{
    WpSurvey survey = {plane->width, plane->height, MAX(1, (plane->width + CELL / 2) / CELL),
                       .rows = MAX(1, (plane->height + CELL / 2) / CELL)};
    survey.levels = new_mesh(&survey);
    survey.depths = new_mesh(&survey);
    double sky_noise = measure_levels(backend, plane, is_sky, &survey);

    g_autofree Findings *found = look_over(backend, plane, &survey);
    WpSurveyCell all = found->cells[0];
    for (int i = 1; i < survey.columns * survey.rows; i++)
        all = wp_survey_join(all, found->cells[i]);
    survey.is_even = all.low == all.high && !all.has_gaps;
    survey.low = all.low <= all.high ? all.low : 0;
    survey.high = all.low <= all.high ? all.high : 0;
    double white = white_noise(found->samples, LEAST_NOISE * fmax(survey.high, -survey.low));
    survey.noise = fmax(white, fmin(sky_noise, MOST_CORRELATION * white));
    if (is_sky) {
        lower_levels(&survey, found->cells);
        g_free(found);
        found = look_over(backend, plane, &survey);
    }
    set_depths(&survey, found->cells, is_sky ? of_sky : of_photograph);
    return survey;
}

void wp_survey_clear(WpSurvey *survey)
{
    g_free(survey->levels);
    g_free(survey->depths);
}
