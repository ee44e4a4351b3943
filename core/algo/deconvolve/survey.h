/* What deconvolving must know of a plane: its noise, its range, and a floor for the result.
 *
 * Rings are dark only where there is room below them. The floor lies just under the local level
 * where the plane has no dips, as a sky has none, and far under it where it has. */
#pragma once

#include "core/backend/buffer.h"

typedef struct {
    int width, height;
    int columns, rows;
    float *levels, *depths; /* of the floor below them; both with a rim of one cell */
    double low, high, noise;
    bool is_even; /* all values are known, and equal */
} WpSurvey;

/* `plane` has NaN where a value is missing. A sky's noise may be correlated, and it has no detail
 * that is much darker than its blur. */
WpSurvey wp_survey(WpBackend *backend, const WpView *plane, bool is_sky);
void wp_survey_clear(WpSurvey *survey);

/* The levels or the depths as a smooth plane, over an area that may pass the border. */
WpBuffer wp_survey_spread(WpBackend *backend, const WpSurvey *survey, const float *mesh,
                          WpRect area);
