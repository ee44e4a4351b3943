/* A plane's extremes and its dips below a smooth level, cell by cell, and samples of its noise. */
#pragma once

#include "core/maths/team.h"
#include "lucy-plane.h"

enum { WP_NOISE_SAMPLES = 2048, WP_SURVEY_TEAM = 128 };

/* Where nothing is known, `low` is infinite and `high` below 0 without end. */
typedef struct {
    float low, high;
    float dip; /* of the mean of 2×2 pixels; at least 0 */
    int has_gaps;
} WpSurveyCell;

/* The cells share out the plane evenly. */
typedef struct {
    WpView plane, level;
    int columns, rows;
    WpSurveyCell *cells;
    float *samples;
} WpSurveyJob;

WP_INLINE WpSurveyCell wp_survey_join(WpSurveyCell a, WpSurveyCell b)
{
    WpSurveyCell both = {wp_at_most(b.low, a.low), wp_at_least(b.high, a.high),
                         wp_at_least(b.dip, a.dip), a.has_gaps | b.has_gaps};
    return both;
}

/* The second difference along both axes, which a blurred image has little of (Immerkaer 1996). It
 * is scaled to the deviation of white noise. */
WP_INLINE float wp_roughness(const WpView *plane, int x, int y)
{
    float sum = 0.0f;
    for (int i = 0; i < 9; i++)
        sum += (i % 3 == 1 ? -2.0f : 1.0f) * (i / 3 == 1 ? -2.0f : 1.0f) *
               *wp_plane_at(plane, wp_edge_index(x + i % 3, plane->width, WP_EDGE_MIRROR),
                            wp_edge_index(y + i / 3, plane->height, WP_EDGE_MIRROR));
    return fabsf(sum) / 6.0f;
}

/* One alone takes only a few values in 8 bits. For a deviation of 1, the median of the mean is: */
#define WP_MEDIAN_NOISE_SAMPLE 0.771f

WP_INLINE float wp_noise_sample(const WpView *plane, uint32_t index)
{
    WpPoint place = wp_strewn(index, plane->width, plane->height);
    int x = place.x, y = place.y;
    return 0.25f * (wp_roughness(plane, x - 3, y - 3) + wp_roughness(plane, x, y - 3) +
                    wp_roughness(plane, x - 3, y) + wp_roughness(plane, x, y));
}

WP_INLINE int wp_survey_border(int cell, int cells, int length)
{
    return (int)((int64_t)cell * length / cells);
}

/* `shares` has a place for each member. They stand in rows of 32, or alone. */
WP_INLINE void wp_survey_cell(const WpSurveyJob *job, int cell, WpSurveyCell *shares)
{
    const WpView *plane = &job->plane;
    int column = cell % job->columns, row = cell / job->columns;
    int left = wp_survey_border(column, job->columns, plane->width);
    int right = wp_survey_border(column + 1, job->columns, plane->width);
    int top = wp_survey_border(row, job->rows, plane->height);
    int bottom = wp_survey_border(row + 1, job->rows, plane->height);
    int across = wp_team_size() < 32 ? 1 : 32, down = wp_team_size() / across;
    WpSurveyCell share = {INFINITY, -INFINITY, 0.0f, 0};
    for (int y = top + wp_team_rank() / across * 2; y < bottom; y += 2 * down) {
        const float *upper = wp_plane_at(plane, 0, y), *level = wp_plane_at(&job->level, 0, y);
        const float *lower = wp_plane_at(plane, 0, y + (y + 1 < bottom));
        for (int x = left + wp_team_rank() % across * 2; x < right; x += 2 * across) {
            int next = x + (x + 1 < right);
            float values[] = {upper[x], upper[next], lower[x], lower[next]};
            float dip = level[x] - 0.25f * (values[0] + values[1] + values[2] + values[3]);
            for (int i = 0; i < 4; i++) {
                WpSurveyCell pixel = {values[i], values[i], dip, isnan(dip)};
                share = wp_survey_join(share, pixel);
            }
        }
    }
    shares[wp_team_rank()] = share;
    for (int half = wp_team_size() / 2; half > 0; half /= 2) {
        wp_team_wait();
        if (wp_team_rank() < half)
            shares[wp_team_rank()] = share = wp_survey_join(share, shares[wp_team_rank() + half]);
    }
    if (wp_team_leads())
        job->cells[cell] = share;

    int count = job->columns * job->rows;
    WP_TEAM_FOR (i, 0, (WP_NOISE_SAMPLES - cell + count - 1) / count)
        job->samples[cell + i * count] = wp_noise_sample(plane, (uint32_t)(cell + i * count));
}

static inline void wp_survey_plane(WpBackend *backend, WpSurveyJob job)
{
    WpTask task = {.primitive = WP_PRIMITIVE_survey_plane, .args = {&job, sizeof job}};
    wp_backend_run(backend, &task);
}
