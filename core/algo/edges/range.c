#include "range.h"

#include "core/algo/quantile.h"
#include "core/backend/primitives/pointwise.h"
#include "core/backend/primitives/sample-pixels.h"

/* Fainter steps are the bands of an 8-bit sky. That holds less where the image has little else, or
 * has the noise that breaks bands up, but never for a step of one level. */
#define FAINTEST_STEP (4.0 / UINT8_MAX)
#define FAINTEST_SHARE (1 / 16.0)
#define FAINTEST_DEVIATIONS 2.0
#define FAINTEST_LEVELS 1.5

/* Strengths cannot resolve the noise of a smaller range. It is then given this share of the levels,
 * from this one on, which leaves room for what is too rare to be sampled. */
#define LEAST_RANGE (1 / 64.0)
#define STRETCHED_RANGE (1 / 16.0)
#define STRETCHED_START 0.25

/* Left out at each end, as hot pixels. */
enum { OUTLIERS = 2 };

/* Of the second difference of white noise with a deviation of 1. */
#define MEDIAN_ROUGHNESS 1.652

typedef struct {
    double low, high; /* of the stored colours */
    double span, noise;
    bool is_outside; /* much of it, of black to white; a curve then means nothing */
} Survey;

static int count_outside(const WpSample *samples)
{
    int count = 0;
    for (const WpSample *sample = samples; sample < samples + WP_SAMPLES; sample++) {
        float value = wp_luminance(sample->run[1]);
        count += sample->run[1].a > 0 && !wp_is_unbounded(value) && (value < 0 || value > 1);
    }
    return count;
}

/* The host applies the curve, so that all back ends come to the same thresholds. */
static Survey survey_of(WpBackend *backend, WpView image)
{
    WpSpace stored = image.format.space;
    g_autofree WpSample *samples = wp_sample_pixels(backend, (WpView[]){wp_view_in(image, stored)});
    float lows[WP_SAMPLES], highs[WP_SAMPLES], values[WP_SAMPLES], roughness[WP_SAMPLES];
    Survey survey = {.is_outside = 3 * count_outside(samples) > WP_SAMPLES};
    WpSpace space = survey.is_outside ? stored : image.space;
    int count = 0;
    for (const WpSample *sample = samples; sample < samples + WP_SAMPLES; sample++) {
        WpPixel p = sample->run[1];
        float run[WP_SAMPLE_RUN];
        for (int i = 0; i < WP_SAMPLE_RUN; i++)
            run[i] = wp_change_space(wp_luminance(sample->run[i]), stored, space);
        lows[count] = MIN(p.r, MIN(p.g, p.b));
        highs[count] = MAX(p.r, MAX(p.g, p.b));
        values[count] = run[1];
        roughness[count] = fabsf(run[0] + run[2] - 2 * run[1]);
        count += p.a > 0 && !wp_is_unbounded(roughness[count]);
    }
    if (count <= 2 * OUTLIERS)
        return (Survey){0};
    survey.low = wp_select_rank(lows, count, OUTLIERS);
    survey.high = wp_select_rank(highs, count, count - 1 - OUTLIERS);
    survey.span = wp_select_rank(values, count, count - 1 - OUTLIERS);
    survey.span -= wp_select_rank(values, count, OUTLIERS);
    survey.noise = wp_select_rank(roughness, count, count / 2) / MEDIAN_ROUGHNESS;
    return survey;
}

/* A curve is taken as straight over so small a range. */
static void stretch(WpEdgeRange *range, Survey survey, WpView image)
{
    double width = survey.high > survey.low ? survey.high - survey.low : fabs(survey.low);
    range->gain = range->scale = exp2(round(log2(STRETCHED_RANGE / width)));
    double start = floor(survey.low * range->scale / STRETCHED_RANGE) * STRETCHED_RANGE;
    range->offset = (STRETCHED_START - start) / range->scale;
    if (survey.is_outside || image.space == image.format.space)
        return;
    float middle = (float)(survey.low + width / 2), step = 1e-3f + 0.05f * fabsf(middle);
    range->gain *= 2 * step /
                   (wp_change_space(middle + step, image.format.space, image.space) -
                    wp_change_space(middle - step, image.format.space, image.space));
}

WpEdgeRange wp_edge_range(WpBackend *backend, WpView image, double high)
{
    WpEdgeRange range = {.scale = 1, .gain = 1, .faintest = FAINTEST_STEP};
    bool is_coarse = image.format.component == WP_U8;
    if (is_coarse && !isnan(high))
        return range;
    Survey survey = survey_of(backend, image);
    double span = survey.span;
    range.noise = survey.noise;
    range.faintest *= survey.is_outside ? fmax(1, span) : 1;
    if (span > 0)
        range.faintest = fmin(range.faintest, FAINTEST_SHARE * span);
    if (survey.noise > 0)
        range.faintest = fmin(range.faintest, FAINTEST_DEVIATIONS * survey.noise);
    if (is_coarse)
        range.faintest = fmax(range.faintest, FAINTEST_LEVELS / UINT8_MAX);

    /* A threshold beyond the range is meant for what stretching might clip. */
    bool is_faint =
        !is_coarse && span > FLT_MIN && survey.high - survey.low < LEAST_RANGE && !(high > span);
    if (survey.is_outside || is_faint)
        stretch(&range, survey, image);
    return range;
}

/* Floats go to levels alike on all back ends. */
WpBuffer wp_edge_range_apply(WpBackend *backend, WpView image, WpEdgeRange range)
{
    if (range.scale == 1 && range.offset == 0)
        return wp_buffer_borrow(image);
    image.space = image.format.space;
    WpBuffer stretched = wp_buffer_new(backend, wp_view_floats(image));
    WpPointwise how = {WP_POINTWISE_STRETCH, .offset = (float)range.offset,
                       .gain = (float)range.scale};
    wp_pointwise(backend, how, &image, 1, &stretched.view);
    return stretched;
}
