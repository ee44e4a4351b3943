/* A sky: a stiff surface through the cells that nothing shines into. */
#include "core/algo/quantile.h"
#include "core/image/image.h"
#include "mesh.h"
#include "surface.h"

enum { STIFF_ROUNDS = 4, ROUNDS = 6, MOST_SPANS = 4096, SCALE_SAMPLES = 512 };

/* In deviations of the cells from the surface: where a cell's weight ends, above it and below, and
 * where its neighbours' does, since a star's wings go on under the noise. */
#define BRIGHT 3.5f
#define DARK 6.0f
#define GLARING 8.0f

/* The deviation falls no faster than this, so that the surface can follow a steep part. */
#define COOLING 0.55f

/* A fit ends once no cell of it moves by this many deviations. */
#define SETTLED 1.0f

/* An automatic size starts at this share of the image, and shrinks while that pays: while the cells
 * are further from the surface than their noise explains, and come much closer. */
#define FIRST_SHARE (1 / 3.0)
#define SHRINKING 1.6
#define GOOD_ENOUGH 1.25
#define WORTH_IT 0.75

typedef struct {
    const WpMesh *mesh;
    float *levels, *usable, *weights, *fitted;
    float *floor;    /* under what is too wide to be an object */
    float noise;     /* of a cell's level */
    float deviation; /* of the cells from the surface */
    WpSurface *surface;
} Fit;

static void fit_clear(Fit *fit)
{
    g_free(fit->levels);
    g_free(fit->usable);
    g_free(fit->weights);
    g_free(fit->fitted);
    g_free(fit->floor);
    g_clear_pointer(&fit->surface, wp_surface_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Fit, fit_clear)

static int sample_at(const WpMesh *mesh, int index)
{
    WpPoint cell = wp_strewn((uint32_t)index, mesh->columns, mesh->rows);
    return cell.y * mesh->columns + cell.x;
}

/* Where most cells have noise, a black one without any is a margin. */
static Fit fit_new(const WpMesh *mesh)
{
    int count = wp_mesh_count(mesh);
    Fit fit = {mesh,
               g_new(float, count),
               g_new(float, count),
               g_new(float, count),
               g_new(float, count),
               .floor = g_new(float, count)};
    float spreads[SCALE_SAMPLES], most = 0;
    for (int i = 0; i < SCALE_SAMPLES; i++)
        spreads[i] = mesh->gray[sample_at(mesh, i)].spread;
    float spread = wp_quantile(spreads, SCALE_SAMPLES, 0.5);
    for (int i = 0; i < count; i++) {
        WpCellLevels cell = mesh->gray[i];
        fit.levels[i] = cell.sky;
        fit.usable[i] =
            (float)(!isnan(cell.sky) && !(spread > 0 && cell.spread == 0 && cell.sky == 0));
        most = wp_at_least(fabsf(cell.sky), most);
    }
    fit.noise =
        fmaxf(spread / sqrtf((float)(mesh->samples * mesh->colors)), 1e-7f * most + FLT_MIN);
    return fit;
}

static float measure_deviation(const Fit *fit)
{
    float offs[SCALE_SAMPLES];
    for (int i = 0; i < SCALE_SAMPLES; i++) {
        int at = sample_at(fit->mesh, i);
        offs[i] = fit->usable[at] > 0 ? fabsf(fit->levels[at] - fit->fitted[at]) : NAN;
    }
    return fmaxf(wp_quantile(offs, SCALE_SAMPLES, 0.5) / 0.6745f, fit->noise / 2);
}

static float biweight(float share)
{
    float rest = wp_at_least(1 - share * share, 0);
    return rest * rest;
}

/* A glow that the surface has not caught up with, as in a corner, must not pass for an object. */
static void find_floor(const Fit *fit, double size)
{
    int count = wp_mesh_count(fit->mesh);
    for (int i = 0; i < count; i++)
        fit->floor[i] = fit->fitted[i] - fit->levels[i];
    wp_mesh_close(fit->mesh, fit->floor, size);
    for (int i = 0; i < count; i++)
        fit->floor[i] = fit->floor[i] < 0 ? fit->fitted[i] - fit->floor[i] : -INFINITY;
}

static float excess_of(const Fit *fit, int at)
{
    return fit->levels[at] - wp_at_least(fit->floor[at], fit->fitted[at]);
}

static void reweigh(const Fit *fit)
{
    int columns = fit->mesh->columns, rows = fit->mesh->rows;
    float above = 1 / (BRIGHT * fit->deviation), below = 1 / (DARK * fit->deviation);
    for (int i = 0; i < columns * rows; i++)
        fit->weights[i] =
            fit->usable[i] *
            biweight(wp_at_least(excess_of(fit, i) * above,
                                 wp_at_least(fit->fitted[i] - fit->levels[i], 0) * below));
    for (int i = 0; i < columns * rows; i++) {
        float glare = (excess_of(fit, i) * above - 1) * (BRIGHT / (GLARING - BRIGHT));
        for (int k = 0; glare > 0 && k < 9; k++) {
            int x = i % columns + k % 3 - 1, y = i / columns + k / 3 - 1;
            if (x >= 0 && y >= 0 && x < columns && y < rows)
                fit->weights[y * columns + x] *= biweight(glare);
        }
    }
}

static int count_spans(int length, double size)
{
    return (int)MAX(1, floor(length / size));
}

static void fit_surface(Fit *fit, double size, int rounds)
{
    const WpMesh *mesh = fit->mesh;
    fit->surface = wp_surface_new(mesh->columns, mesh->rows, count_spans(mesh->width, size),
                                  count_spans(mesh->height, size));
    int count = wp_mesh_count(mesh), moved = count;
    g_autofree float *next = g_new(float, count);
    for (int round = 0; round < rounds && moved > 0; round++) {
        if (round % 2 == 0)
            find_floor(fit, size);
        reweigh(fit);
        wp_surface_weigh(fit->surface, fit->weights);
        wp_surface_fit(fit->surface, fit->levels, next);
        float least = SETTLED * fit->deviation;
        moved = 0;
        for (int i = 0; i < count; i++)
            moved += fabsf(next[i] - fit->fitted[i]) > least;
        memcpy(fit->fitted, next, count * sizeof *next);
        float deviation = measure_deviation(fit);
        moved += deviation < COOLING * fit->deviation;
        fit->deviation = fmaxf(deviation, COOLING * fit->deviation);
    }
    fit->deviation = measure_deviation(fit);
}

/* It starts flat and then stiff, or it would take a bright star for a hill. */
static Fit fit_stiffly(const WpMesh *mesh)
{
    Fit fit = fit_new(mesh);
    int count = wp_mesh_count(mesh);
    for (int i = 0; i < count; i++)
        fit.fitted[i] = fit.usable[i] > 0 ? fit.levels[i] : NAN;
    float median = wp_quantile(fit.fitted, count, 0.5);
    for (int i = 0; i < count; i++)
        fit.fitted[i] = median;
    fit.deviation = measure_deviation(&fit);
    fit_surface(&fit, WP_MAX_SIDE, STIFF_ROUNDS);
    return fit;
}

/* Each size goes on from the same start, so the one that is chosen gives the same when it is given.
 */
static Fit fit_finely(const Fit *stiff, double size)
{
    Fit fit = fit_new(stiff->mesh);
    memcpy(fit.fitted, stiff->fitted, wp_mesh_count(fit.mesh) * sizeof *fit.fitted);
    fit.deviation = stiff->deviation;
    fit_surface(&fit, size, ROUNDS);
    return fit;
}

double wp_mesh_fit_sky(WpMesh *mesh, double size)
{
    bool is_auto = isnan(size);
    double side = sqrt((double)mesh->width * mesh->height), least = wp_mesh_least_auto_size(mesh);
    size = is_auto ? fmax(least, floor(FIRST_SHARE * side)) : size;
    g_auto(Fit) stiff = fit_stiffly(mesh);
    g_auto(Fit) fit = fit_finely(
        &stiff, fmax(size, fmax(side / sqrt(MOST_SPANS), (double)mesh->width / mesh->columns)));
    while (is_auto && fit.deviation > GOOD_ENOUGH * fit.noise &&
           floor(size / SHRINKING) >= 2 * least) {
        Fit finer = fit_finely(&stiff, floor(size / SHRINKING)), coarser = fit;
        is_auto = finer.deviation < WORTH_IT * fit.deviation;
        fit = is_auto ? finer : coarser;
        size = is_auto ? floor(size / SHRINKING) : size;
        fit_clear(is_auto ? &coarser : &finer);
    }

    int count = wp_mesh_count(mesh);
    for (int color = 0; color < mesh->colors; color++) {
        for (int i = 0; i < count; i++)
            fit.levels[i] = mesh->levels[color * count + i].sky;
        wp_surface_fit(fit.surface, fit.levels, mesh->model + (size_t)color * count);
    }
    return size;
}
