/* Each star's own width, shape and sky, and its flux in an aperture. A squad measures one. */
#pragma once

#include "core/backend/backend.h"
#include "core/maths/squad.h"
#include "core/maths/stars/sky.h"

#define WP_FWHM_SIGMAS 2.3548200450309493

/* In the star's widths. */
#define WP_APERTURE_RADIUS 2.5f
#define WP_ANNULUS_START 3.0f
#define WP_ANNULUS_END 5.0f

/* The moments are weighted by a Gaussian with this share of the star's variance, but no less than
 * the second. One as wide as the star would take its wings for width. */
#define WP_WEIGHT_SHARE 0.35f
#define WP_LEAST_VARIANCE 0.4f

#define WP_LEAST_WIDTH 0.7f
#define WP_MOST_ELONGATION 10.0f
enum {
    WP_STAR_ROUNDS = 6,
    WP_MOMENT_ROUNDS = 3,
    WP_CLIP_ROUNDS = 5,
    WP_USUAL_REACH = 48,
    WP_APERTURE_REACH = 128
};

/* The centre and the most that the width may come to are given. */
typedef struct {
    float x, y, most_fwhm;
    float aperture, fwhm, elongation, peak, sky;
} WpStarShape;

typedef struct {
    const float *values; /* above the two meshes' levels, with none missing */
    WpSky sky;
    WpSkyCell *rest; /* the second mesh */
    float width;     /* to start from */
    WpStarShape *stars;
    int count;
} WpStarSurvey;

/* A square around a star, with the nearest pixel at (0, 0) and the centre at (dx, dy). */
typedef struct {
    const WpStarSurvey *survey;
    int x, y;
    float dx, dy;
} WpStarPlace;

/* The pixels that a sum visits: all within `radius`, or a lattice of them if that is very large. */
typedef struct {
    int step, reach, side;
} WpStarSquare;

WP_INLINE WpStarSquare wp_star_square(float radius, int most_reach)
{
    int step = 1 + 2 * ((int)radius / most_reach), reach = (int)radius / step;
    WpStarSquare square = {step, reach, 2 * reach + 1};
    return square;
}

WP_INLINE WpPoint wp_star_offset(WpStarSquare square, int index)
{
    WpPoint offset = {(index % square.side - square.reach) * square.step,
                      (index / square.side - square.reach) * square.step};
    return offset;
}

/* NaN outside. */
WP_INLINE float wp_star_read(WpStarPlace star, int u, int v)
{
    WpSky sky = star.survey->sky;
    return wp_sky_contains(sky, star.x + u, star.y + v)
               ? star.survey->values[wp_sky_index(sky, star.x + u, star.y + v)]
               : NAN;
}

/* A clipped mean. Opposite pixels go together, so a slope does not widen their spread. */
WP_INLINE float wp_star_annulus(WpStarPlace star, float width)
{
    float inner = WP_ANNULUS_START * width + 1.0f, outer = WP_ANNULUS_END * width + 2.0f;
    WpStarSquare area = wp_star_square(outer, WP_USUAL_REACH);
    float mean = 0.0f, limit = INFINITY;
    for (int round = 0; round < WP_CLIP_ROUNDS; round++) {
        float total = 0.0f, sum = 0.0f, sizes = 0.0f, scale = 1.0f / limit;
        for (int i = wp_squad_rank(); i < area.side * area.side / 2; i += WP_SQUAD_SIZE) {
            int u = wp_star_offset(area, i).x, v = wp_star_offset(area, i).y;
            float square = (float)(u * u + v * v);
            /* Soft limits, or rounding could tip a pixel in or out. */
            float weight =
                wp_at_most(wp_at_most(square / inner - inner, outer - square / outer), 1.0f);
            if (weight <= 0.0f)
                continue;
            float off =
                wp_mean_of_known(wp_star_read(star, u, v), wp_star_read(star, -u, -v)) - mean;
            weight *= wp_at_most(wp_at_least(3.0f - 3.0f * fabsf(off) * scale, 0.0f), 1.0f);
            if (weight > 0.0f) {
                total += weight;
                sum += weight * off;
                sizes += weight * fabsf(off);
            }
        }
        total = wp_at_least(wp_squad_total(total), 1.0f);
        mean += wp_squad_total(sum) / total;
        limit = 4.0f * wp_squad_total(sizes) / total + 1e-30f;
    }
    return mean;
}

/* What a Gaussian's second moment comes to on the pixels, as a share of the true one. */
WP_INLINE float wp_sampled_share(float variance, float centre)
{
    enum { REACH = 4 };
    if (variance > 1.0f)
        return 1.0f;
    float sum = 0.0f, moment = 0.0f;
    for (int u = -REACH; u <= REACH; u++) {
        float square = ((float)u - centre) * ((float)u - centre),
              term = expf(-0.5f * square / variance);
        sum += term;
        moment += term * square;
    }
    return moment / sum / variance;
}

/* From the second moments under a Gaussian weight, whose own part is taken out again. */
WP_INLINE void wp_star_moments(WpStarPlace star, float sky, WpStarShape *shape)
{
    float sigma = shape->fwhm / (float)WP_FWHM_SIGMAS;
    float variance = wp_at_least(WP_WEIGHT_SHARE * sigma * sigma, WP_LEAST_VARIANCE);
    WpStarSquare area = wp_star_square(4.5f * sqrtf(variance) + 1.0f, WP_USUAL_REACH);
    float sum = 0.0f, xx = 0.0f, xy = 0.0f, yy = 0.0f;
    for (int i = wp_squad_rank(); i < area.side * area.side; i += WP_SQUAD_SIZE) {
        int u = wp_star_offset(area, i).x, v = wp_star_offset(area, i).y;
        float x = (float)u - star.dx, y = (float)v - star.dy;
        float term = (wp_star_read(star, u, v) - sky) * expf((x * x + y * y) * (-0.5f / variance));
        term = isnan(term) ? 0.0f : term;
        sum += term;
        xx += term * x * x;
        xy += term * x * y;
        yy += term * y * y;
    }
    sum = wp_squad_total(sum);
    float product =
        wp_at_least(variance / (1.0f + variance / (sigma * sigma)), 0.5f * WP_LEAST_VARIANCE);
    xx = wp_squad_total(xx) / sum / wp_sampled_share(product, star.dx);
    xy = wp_squad_total(xy) / sum;
    yy = wp_squad_total(yy) / sum / wp_sampled_share(product, star.dy);
    if (!(sum > 0.0f))
        return;
    float axes[2], spread = hypotf(0.5f * (xx - yy), xy);
    for (int i = 0; i < 2; i++) {
        float share = (0.5f * (xx + yy) + (i ? spread : -spread)) / variance;
        share = wp_at_most(wp_at_least(share, 0.05f), 0.9f);
        axes[i] = sqrtf(variance * share / (1.0f - share));
    }
    float fwhm = (float)WP_FWHM_SIGMAS * sqrtf(axes[0] * axes[1]);
    shape->fwhm = wp_at_most(wp_at_least(fwhm, WP_LEAST_WIDTH), shape->most_fwhm);
    shape->elongation = wp_at_most(axes[1] / axes[0], WP_MOST_ELONGATION);
}

WP_INLINE void wp_star_aperture(WpStarPlace star, float sky, WpStarShape *shape)
{
    float radius = WP_APERTURE_RADIUS * shape->fwhm, sum = 0.0f, peak = -INFINITY;
    WpStarSquare area = wp_star_square(radius + 2.0f, WP_APERTURE_REACH);
    for (int i = wp_squad_rank(); i < area.side * area.side; i += WP_SQUAD_SIZE) {
        int u = wp_star_offset(area, i).x, v = wp_star_offset(area, i).y;
        float x = (float)u - star.dx, y = (float)v - star.dy, distance = sqrtf(x * x + y * y);
        float value = wp_star_read(star, u, v) - sky;
        if (isnan(value))
            continue;
        sum += value * wp_at_most(wp_at_least(radius + 0.5f - distance, 0.0f), 1.0f);
        peak = distance <= 0.5f * shape->fwhm + 1.0f ? wp_at_least(value, peak) : peak;
    }
    shape->aperture = wp_squad_total(sum) * (float)(area.step * area.step);
    peak = wp_squad_most(peak);
    shape->peak = peak > -INFINITY ? peak : 0.0f;
}

/* The sky and the width depend on each other, so they are measured by turns. */
WP_INLINE void wp_measure_star(const WpStarSurvey *survey, int index)
{
    WpStarShape shape = survey->stars[index];
    int x = (int)rintf(shape.x), y = (int)rintf(shape.y);
    WpStarPlace star = {survey, x, y, shape.x - (float)x, shape.y - (float)y};
    shape.fwhm = survey->width;
    shape.elongation = 1.0f;
    float sky = 0.0f, last = 0.0f;
    for (int round = 0; round < WP_STAR_ROUNDS && fabsf(shape.fwhm - last) > 0.1f * last; round++) {
        sky = wp_star_annulus(star, last = shape.fwhm);
        for (int i = 0; i < WP_MOMENT_ROUNDS; i++)
            wp_star_moments(star, sky, &shape);
    }
    wp_star_aperture(star, sky, &shape);
    WpSky second = survey->sky;
    second.cells = survey->rest;
    shape.sky = sky + wp_sky_at(second, x, y).level + wp_sky_at(survey->sky, x, y).level;
    if (wp_squad_rank() == 0)
        survey->stars[index] = shape;
}

static inline void wp_measure_stars(WpBackend *backend, const WpStarSurvey *survey)
{
    WpTask task = {.primitive = WP_PRIMITIVE_measure_stars, .args = {survey, sizeof *survey}};
    wp_backend_run(backend, &task);
}
