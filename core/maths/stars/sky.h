/* The background of a star field: a mesh of cells, each with a level and a noise. */
#pragma once

#include "core/maths/pixel/pixel.h"

/* A cell is judged by a square of samples, and needs a few that are not missing. */
enum { WP_SKY_SIDE = 32, WP_SKY_SAMPLES = WP_SKY_SIDE * WP_SKY_SIDE, WP_SKY_MIN_SAMPLES = 16 };

#define WP_QUARTILES_APART 1.349f /* in standard deviations */
#define WP_OUTLIER_SIGMAS 5.0f

/* Both are NaN where nothing is known. */
typedef struct {
    float level, noise;
} WpSkyCell;

/* The cells share out the image evenly. They and all planes are in the back end's memory. */
typedef struct {
    WpSkyCell *cells;
    int columns, rows;
    int width, height; /* of the image */
    const float *data; /* the image as it came: where that is unbounded, a pixel is missing */
    bool zero_is_missing;
    float least_noise;
    int lag; /* if not 0, cells measure differences over that distance, which a nebula has few of */
} WpSky;

WP_INLINE size_t wp_sky_index(WpSky sky, int x, int y)
{
    return (size_t)y * (size_t)sky.width + (size_t)x;
}

WP_INLINE bool wp_sky_contains(WpSky sky, int x, int y)
{
    return (unsigned)x < (unsigned)sky.width && (unsigned)y < (unsigned)sky.height;
}

WP_INLINE bool wp_sky_is_missing(WpSky sky, size_t at)
{
    return wp_is_unbounded(sky.data[at]) || (sky.zero_is_missing && sky.data[at] == 0.0f);
}

/* The second difference along both axes, scaled to the deviation of independent values. */
WP_INLINE float wp_sky_roughness(WpSky sky, const float *values, int x, int y)
{
    if (!wp_sky_contains(sky, x - sky.lag, y - sky.lag) ||
        !wp_sky_contains(sky, x + sky.lag, y + sky.lag))
        return INFINITY;
    float sum = 0.0f;
    for (int i = 0; i < 9; i++) {
        size_t at = wp_sky_index(sky, x + (i % 3 - 1) * sky.lag, y + (i / 3 - 1) * sky.lag);
        sum += (i % 3 == 1 ? -2.0f : 1.0f) * (i / 3 == 1 ? -2.0f : 1.0f) * values[at];
    }
    return sum / 6.0f;
}

/* A missing pixel gives infinity, which sorts last. The lattice is staggered so that it meets every
 * colour of a Bayer pattern. */
WP_INLINE float wp_sky_sample(WpSky sky, const float *values, int column, int row, int sample)
{
    int i = sample % WP_SKY_SIDE, j = sample / WP_SKY_SIDE, steps = 4 * WP_SKY_SIDE;
    int64_t across = (int64_t)column * steps + 4 * i + 1 + 2 * (j & 1);
    int64_t down = (int64_t)row * steps + 4 * j + 1 + 2 * (i & 1);
    int x = (int)(across * sky.width / (steps * sky.columns));
    int y = (int)(down * sky.height / (steps * sky.rows));
    size_t at = wp_sky_index(sky, x, y);
    float value = sky.lag ? wp_sky_roughness(sky, values, x, y) : values[at];
    return wp_sky_is_missing(sky, at) || wp_is_unbounded(value) ? INFINITY : value;
}

/* The place of a quartile, from 1 to 3, among `count` sorted samples. */
WP_INLINE int wp_sky_rank(int count, int quartile)
{
    return count * quartile / 4;
}

WP_INLINE WpSkyCell wp_sky_cell(int count, const float quartiles[3])
{
    WpSkyCell cell = {quartiles[1], (quartiles[2] - quartiles[0]) / WP_QUARTILES_APART};
    WpSkyCell unknown = {NAN, NAN};
    return count >= WP_SKY_MIN_SAMPLES ? cell : unknown;
}

/* Of the values that are not NaN. */
WP_INLINE float wp_lower_median(const float *values, int count)
{
    int known = 0;
    for (int i = 0; i < count; i++)
        known += !isnan(values[i]);
    float median = NAN;
    for (int i = 0; i < count; i++) {
        int not_above = 0;
        for (int k = 0; k < count; k++)
            not_above += values[k] <= values[i];
        if (not_above > 0 && 2 * not_above >= known)
            median = fminf(median, values[i]);
    }
    return median;
}

/* Overrules a cell that a large object fills. Opposite neighbours vote with their mean, which keeps
 * a gradient right up to the border. */
WP_INLINE WpSkyCell wp_sky_smooth(WpSky sky, const WpSkyCell *measured, int column, int row)
{
    enum { AROUND = 9, VOTES = AROUND / 2 + 1 };
    float levels[AROUND], noises[AROUND], votes[VOTES];
    for (int i = 0; i < AROUND; i++) {
        int x = column + i % 3 - 1, y = row + i / 3 - 1;
        bool exists = x >= 0 && y >= 0 && x < sky.columns && y < sky.rows;
        levels[i] = exists ? measured[y * sky.columns + x].level : NAN;
        noises[i] = exists ? measured[y * sky.columns + x].noise : NAN;
    }
    for (int i = 0; i < VOTES; i++)
        votes[i] = 0.5f * (levels[i] + levels[AROUND - 1 - i]);
    float level = wp_lower_median(votes, VOTES);
    WpSkyCell cell = {isnan(level) ? wp_lower_median(levels, AROUND) : level,
                      wp_lower_median(noises, AROUND)};
    return cell;
}

/* The two cells of an axis that a pixel takes its sky from, and how far it is along. */
typedef struct {
    int first, second;
    float share;
} WpSkySpan;

WP_INLINE WpSkySpan wp_sky_span(int at, int length, int cells)
{
    float place = ((float)at + 0.5f) * ((float)cells / (float)length) - 0.5f;
    int last = cells > 1 ? cells - 2 : 0, first = (int)place < last ? (int)place : last;
    WpSkySpan span = {first, first + (cells > 1), place - (float)first};
    return span;
}

/* Beyond the outer cells' centres the level goes on in a straight line, and the noise stays. */
WP_INLINE WpSkyCell wp_sky_between(WpSkyCell from, WpSkyCell to, float share)
{
    float within = share < 0.0f ? 0.0f : share > 1.0f ? 1.0f : share;
    WpSkyCell cell = {from.level + (to.level - from.level) * share,
                      from.noise + (to.noise - from.noise) * within};
    return cell;
}

WP_INLINE WpSkyCell wp_sky_at(WpSky sky, int x, int y)
{
    WpSkySpan across = wp_sky_span(x, sky.width, sky.columns);
    WpSkySpan down = wp_sky_span(y, sky.height, sky.rows);
    const WpSkyCell *above = sky.cells + down.first * sky.columns;
    const WpSkyCell *below = sky.cells + down.second * sky.columns;
    WpSkyCell cell = wp_sky_between(
        wp_sky_between(above[across.first], above[across.second], across.share),
        wp_sky_between(below[across.first], below[across.second], across.share), down.share);
    cell.noise = cell.noise < sky.least_noise ? sky.least_noise : cell.noise;
    return cell;
}

/* NaN where the pixel is missing or outside. */
WP_INLINE float wp_sky_read(WpSky sky, const float *values, int x, int y)
{
    bool known = wp_sky_contains(sky, x, y) && !wp_sky_is_missing(sky, wp_sky_index(sky, x, y));
    return known ? values[wp_sky_index(sky, x, y)] : NAN;
}

WP_INLINE float wp_mean_of_known(float a, float b)
{
    return isnan(a) ? b : isnan(b) ? a : 0.5f * (a + b);
}

/* A pixel above the sky. A missing one is made up from its neighbours. So is a hot or a dead one,
 * which is known by an axis where both neighbours stay under `support` of it, as no star's do. */
WP_INLINE float wp_sky_subtract(WpSky sky, const float *values, float support, int x, int y)
{
    WpSkyCell here = wp_sky_at(sky, x, y);
    float value = wp_sky_read(sky, values, x, y) - here.level;
    if (fabsf(value) <= WP_OUTLIER_SIGMAS * here.noise)
        return value;

    float sign = value < 0.0f ? -1.0f : 1.0f, means[2];
    /* A star that is centred beyond the border falls off steeply enough to look hot. */
    bool at_side = x == 0 || x == sky.width - 1, at_end = y == 0 || y == sky.height - 1;
    int across_border = at_side == at_end ? -1 : at_end;
    for (int axis = 0; axis < 2; axis++) {
        float before = wp_sky_read(sky, values, x - 1 + axis, y - axis) - here.level;
        float after = wp_sky_read(sky, values, x + 1 - axis, y + axis) - here.level;
        means[axis] = wp_mean_of_known(before, after);
        if (support > 0.0f && axis != across_border &&
            fmaxf(sign * before, sign * after) < support * sign * value)
            return means[axis];
    }
    /* The lower axis, since the other may hold a hot pixel. */
    value = isnan(value) ? fminf(means[0], means[1]) : value;
    return isnan(value) ? 0.0f : value;
}
