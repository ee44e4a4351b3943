/* The background's level in each cell of a mesh, for each colour. */
#pragma once

#include <string.h>

#include "core/backend/backend.h"
#include "core/maths/filters/rank.h"
#include "core/maths/pixel/pixel.h"
#include "core/maths/squad.h"

/* A cell is judged by a square of samples. Each is the mean of 2×2 pixels, and so of all colours of
 * a Bayer pattern. */
enum { WP_CELL_SIDE = 16, WP_CELL_SAMPLES = WP_CELL_SIDE * WP_CELL_SIDE, WP_CELL_QUANTILES = 4 };

/* `sky` and `paper` are NaN where too little is known. */
typedef struct {
    float sky, spread;  /* the mean around the median, and its deviation */
    float paper, grain; /* the same for the brightest crowd of samples, which is not ink */
    float lean;         /* the share of samples far above the median, less that far below */
} WpCellLevels;

/* The cells share out the image evenly. */
typedef struct {
    WpView image;
    int columns, rows;
    int side;             /* of the square of samples, up to WP_CELL_SIDE */
    float least_reach;    /* from a level to the samples that count; more than the image's steps */
    WpCellLevels *levels; /* a mesh for each colour */
} WpCellSurvey;

/* The first of a sample's two columns, or rows. */
WP_INLINE int wp_cell_place(int cell, int cells, int sample, int side, int length)
{
    int64_t steps = 2 * (int64_t)cells * side, at = 2 * ((int64_t)cell * side + sample) + 1;
    return wp_greater(wp_lesser((int)((at * length + steps / 2) / steps) - 1, length - 2), 0);
}

/* NaN where a pixel is missing. */
WP_INLINE float wp_cell_sample(const WpPixel block[4], int color)
{
    float sum = 0.0f;
    for (int i = 0; i < 4; i++) {
        float value = color == 0 ? block[i].r : color == 1 ? block[i].g : block[i].b;
        sum += block[i].a > 0.0f && !wp_is_unbounded(value) ? value : NAN;
    }
    return 0.25f * sum;
}

/* A squad shares a cell's samples, and each member passes its own. */
typedef struct {
    const float *values;
    int count;
} WpCellShare;

/* The values at these ranks, found bit by bit, which takes no sorting and no branch. */
WP_INLINE void wp_cell_quantiles(WpCellShare share, const int *ranks, float *quantiles)
{
    int32_t keys[WP_CELL_SAMPLES / WP_SQUAD_SIZE];
    for (int i = 0; i < share.count; i++) {
        memcpy(&keys[i], &share.values[i], sizeof *keys);
        keys[i] = isnan(share.values[i]) ? INT32_MAX : wp_flip_negative(keys[i]);
    }
    for (int q = 0; q < WP_CELL_QUANTILES; q++) {
        int32_t key = INT32_MIN;
        for (uint32_t bit = 1U << 31; bit; bit >>= 1) {
            int32_t trial = (int32_t)((uint32_t)key + bit), below = 0;
            for (int i = 0; i < share.count; i++)
                below += keys[i] < trial;
            key = wp_squad_count(below) <= ranks[q] ? trial : key;
        }
        key = wp_flip_negative(key);
        memcpy(&quantiles[q], &key, sizeof key);
    }
}

/* The weight falls off smoothly, so that rounding cannot tip a sample in or out. */
WP_INLINE float wp_cell_mean(WpCellShare share, float centre, float reach)
{
    float sum = 0.0f, total = 0.0f, scale = 4.0f / reach;
    for (int i = 0; i < share.count; i++) {
        float off = share.values[i] - centre;
        float weight = wp_at_most(wp_at_least(4.0f - fabsf(off) * scale, 0.0f), 1.0f);
        sum += weight > 0.0f ? weight * off : 0.0f;
        total += weight;
    }
    return centre + wp_squad_total(sum) / wp_at_least(wp_squad_total(total), 1.0f);
}

WP_INLINE int wp_cell_count_above(WpCellShare share, float sign, float limit)
{
    int count = 0;
    for (int i = 0; i < share.count; i++)
        count += sign * share.values[i] > sign * limit;
    return wp_squad_count(count);
}

/* The constants are the Gaussian's distances between the quantiles. */
WP_INLINE WpCellLevels wp_measure_cell(const WpCellSurvey *survey, WpCellShare share)
{
    int known = wp_cell_count_above(share, 1.0f, -INFINITY);
    WpCellLevels levels = {NAN, NAN, NAN, NAN, 0.0f};
    if (4 * known < survey->side * survey->side)
        return levels;
    const int ranks[WP_CELL_QUANTILES] = {known / 4, known / 2, known * 7 / 10, known * 9 / 10};
    float q[WP_CELL_QUANTILES];
    wp_cell_quantiles(share, ranks, q);
    float least = survey->least_reach + 1e-6f * fabsf(q[1]) + 1e-30f;
    levels.spread = (q[2] - q[0]) / 1.199f;
    levels.grain = (q[3] - q[2]) / 0.757f;
    float reach = 3.5f * levels.spread + least;
    levels.sky = wp_cell_mean(share, q[1], reach);
    levels.paper = wp_cell_mean(share, q[2], 3.5f * levels.grain + least);
    levels.lean = (float)(wp_cell_count_above(share, 1.0f, q[1] + reach) -
                          wp_cell_count_above(share, -1.0f, q[1] - reach)) /
                  (float)known;
    return levels;
}

static inline void wp_measure_cells(WpBackend *backend, const WpCellSurvey *survey)
{
    WpTask task = {.primitive = WP_PRIMITIVE_measure_cells, .args = {survey, sizeof *survey}};
    wp_backend_run(backend, &task);
}
