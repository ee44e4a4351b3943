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
    double low, high, noise;
    bool is_outside; /* much of it, of black to white */
} Survey;

static Survey survey_of(WpBackend *backend, WpView image)
{
    g_autofree WpSample *samples = wp_sample_pixels(backend, &image);
    float values[WP_SAMPLES], roughness[WP_SAMPLES];
    int count = 0, outside = 0;
    for (const WpSample *sample = samples; sample < samples + WP_SAMPLES; sample++) {
        const WpPixel *run = sample->run;
        float value = wp_luminance(run[1]);
        roughness[count] = fabsf(wp_luminance(run[0]) + wp_luminance(run[2]) - 2 * value);
        if (run[1].a > 0 && !wp_is_unbounded(roughness[count])) {
            values[count++] = value;
            outside += value < 0 || value > 1;
        }
    }
    if (count <= 2 * OUTLIERS)
        return (Survey){0};
    return (Survey){wp_select_rank(values, count, OUTLIERS),
                    wp_select_rank(values, count, count - 1 - OUTLIERS),
                    wp_select_rank(roughness, count, count / 2) / MEDIAN_ROUGHNESS,
                    3 * outside > count};
}

WpEdgeRange wp_edge_range(WpBackend *backend, WpView image, double high)
{
    WpEdgeRange range = {.gain = 1, .faintest = FAINTEST_STEP};
    bool is_coarse = image.format.component == WP_U8;
    if (is_coarse && !isnan(high))
        return range;
    Survey survey = survey_of(backend, image);
    double span = survey.high - survey.low;
    if (survey.is_outside && span == 0)
        span = fabs(survey.low);
    range.noise = survey.noise;
    range.faintest *= survey.is_outside ? fmax(1, span) : 1;
    if (span > 0)
        range.faintest = fmin(range.faintest, FAINTEST_SHARE * span);
    if (survey.noise > 0)
        range.faintest = fmin(range.faintest, FAINTEST_DEVIATIONS * survey.noise);
    if (is_coarse)
        range.faintest = fmax(range.faintest, FAINTEST_LEVELS / UINT8_MAX);

    /* A threshold beyond the range is meant for what stretching might clip. */
    bool is_faint = !is_coarse && span > FLT_MIN && span < LEAST_RANGE && !(high > span);
    if (survey.is_outside || is_faint) {
        range.gain = exp2(round(log2(STRETCHED_RANGE / span)));
        range.offset =
            (STRETCHED_START - floor(survey.low * range.gain / STRETCHED_RANGE) * STRETCHED_RANGE) /
            range.gain;
    }
    return range;
}

WpBuffer wp_edge_range_apply(WpBackend *backend, WpView image, WpEdgeRange range)
{
    if (range.gain == 1 && range.offset == 0)
        return wp_buffer_borrow(image);
    WpView shape = image;
    shape.format = (WpFormat){WP_U16, image.space, 1, image.format.has_alpha};
    WpBuffer stretched = wp_buffer_new(backend, shape);
    WpPointwise how = {WP_POINTWISE_STRETCH, .offset = (float)range.offset,
                       .gain = (float)range.gain};
    wp_pointwise(backend, how, &image, 1, &stretched.view);
    return stretched;
}
