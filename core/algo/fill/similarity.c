#include "similarity.h"

#include <float.h>

#include "core/backend/primitives/pointwise.h"
#include "core/backend/primitives/similarity-mask.h"

enum { PAPER_SAMPLES_A_SIDE = 15 };
#define PAPER_QUANTILE 0.65

/* GIMP's coverage falls to 0 at this many thresholds. */
#define SOFT_REACH 1.5f

WpSimilarity wp_similarity_rule(WpCriterion criterion, double threshold, bool antialias,
                                bool transparent)
{
    float share = (float)(threshold / UINT8_MAX);
    WpSimilarity match = {.criterion = criterion, .transparent = transparent, .limit = share};
    if (!antialias || share < FLT_MIN)
        return match;
    /* The last distance whose rounded quotient is still short of the reach. */
    match.softness = share;
    match.limit = nextafterf(SOFT_REACH * share, INFINITY);
    while (match.limit / share >= SOFT_REACH)
        match.limit = nextafterf(match.limit, 0);
    return match;
}

/* Perceptual levels and floats are compared as they are, which any program does alike. */
static bool is_exact(WpFormat format, WpCriterion criterion)
{
    return format.space == WP_PERCEPTUAL && criterion <= WP_BY_ALPHA &&
           format.component != WP_U32 && format.component != WP_DOUBLE;
}

static WpBuffer match_up_to(WpCanvas canvas, WpView image, WpSimilarity match, float limit)
{
    WpBuffer matches = wp_canvas_alloc(canvas, 1);
    match.limit = limit;
    wp_similarity_mask(canvas.backend, &image, match, wp_words(&matches));
    return matches;
}

/* Ties come in runs of one colour, so the last answer is kept. */
static void settle(WpMaskShape shape, WpSimilaritySource source, WpSimilarity match,
                   const void *seed, const uint32_t *doubtful, uint32_t *matches)
{
    WpFormat format = source.original->format;
    WpPixel reference = source.components(seed, format, match.criterion);
    const void *last = seed;
    bool holds = wp_similarity_holds(match, wp_similarity_distance(match, reference, reference));
    for (size_t at = 0; at < wp_mask_index(shape, 0, shape.height); at++) {
        for (uint32_t rest = doubtful[at]; rest; rest &= rest - 1) {
            int x = (int)(at % shape.pitch) * WP_WORD_BITS + wp_lowest_bit(rest);
            const void *pixel = wp_image_at(source.original, x, (int)(at / shape.pitch));
            if (memcmp(pixel, last, wp_format_bytes(format)) != 0) {
                WpPixel components = source.components(pixel, format, match.criterion);
                holds = wp_similarity_holds(match,
                                            wp_similarity_distance(match, reference, components));
                last = pixel;
            }
            matches[at] |= (uint32_t)holds << wp_lowest_bit(rest);
        }
    }
}

WpBuffer wp_similarity_find(WpCanvas canvas, WpSimilaritySource source, WpSimilarity match,
                            const void *seed)
{
    WpBackend *backend = canvas.backend;
    if (!source.original || !source.components || is_exact(source.image.format, match.criterion))
        return match_up_to(canvas, source.image, match, match.limit);

    WpBuffer sure =
        match_up_to(canvas, source.image, match, MAX(0, match.limit - WP_SIMILARITY_DOUBT));
    g_auto(WpBuffer) doubtful =
        match_up_to(canvas, source.image, match, match.limit + WP_SIMILARITY_DOUBT);
    WpMaskOp without = {WP_MASK_WITHOUT, .in = wp_words(&doubtful), .other = wp_words(&sure),
                        .out = wp_words(&doubtful)};
    if (wp_mask_op_total(canvas, without) == 0)
        return sure;

    size_t bytes = wp_view_bytes(&sure.view);
    g_autofree uint32_t *matches = g_malloc0(bytes), *ties = g_malloc0(bytes);
    wp_backend_read(backend, &sure.view, matches);
    wp_backend_read(backend, &doubtful.view, ties);
    if (wp_backend_ok(backend))
        settle(canvas.shape, source, match, seed, ties, matches);
    wp_backend_write(backend, matches, &sure.view);
    return sure;
}

typedef struct {
    WpPoint at;
    float paleness;
} Sample;

static int compare_samples(const void *first, const void *second)
{
    float a = ((const Sample *)first)->paleness, b = ((const Sample *)second)->paleness;
    return (a > b) - (a < b);
}

/* Steps of the golden ratio spread out evenly, and never keep pace with a grid of lines. */
static int scatter(int index, int length)
{
    return (int)(fmod(0.5 + index * 0.6180339887498949, 1) * length);
}

WpPoint wp_similarity_find_paper(WpBackend *backend, WpView image)
{
    enum { SIDE = PAPER_SAMPLES_A_SIDE };
    WpView row = wp_view_in(image, image.format.space);
    row.height = 1;
    g_auto(WpBuffer) rows = wp_buffer_new_floats(backend, image.width, SIDE);
    for (int j = 0; j < SIDE && wp_backend_ok(backend); j++) {
        row.pixels = wp_view_at(&image, 0, scatter(j, image.height));
        wp_pointwise(backend, (WpPointwise){.kind = WP_POINTWISE_MEASURE}, &row, 1,
                     (WpView[]){wp_view_frame(rows.view, SIDE, j)});
    }
    g_autofree float *values = g_new0(float, (size_t)image.width *SIDE);
    wp_backend_read(backend, &rows.view, values);

    g_autoptr(GArray) samples = g_array_new(FALSE, FALSE, sizeof(Sample));
    for (int i = 0; i < SIDE * SIDE; i++) {
        Sample sample = {.at = {scatter(i, image.width), scatter(i / SIDE, image.height)}};
        float value = values[(size_t)(i / SIDE) * image.width + sample.at.x];
        sample.paleness = isnan(value) ? INFINITY : value;
        g_array_append_val(samples, sample);
    }
    g_array_sort(samples, compare_samples);
    return g_array_index(samples, Sample, (guint)(PAPER_QUANTILE * samples->len)).at;
}

WpPixel wp_similarity_read(WpBackend *backend, WpView image, WpPoint at)
{
    WpPixel color = {0};
    WpView pixel = {image.pixels ? wp_view_at(&image, at.x, at.y) : NULL,
                    1,
                    1,
                    image.format,
                    WP_PERCEPTUAL,
                    false};
    g_auto(WpBuffer) floats = wp_buffer_new(
        backend, (WpView){NULL, 1, 1, {WP_FLOAT, WP_PERCEPTUAL, 3, true}, WP_PERCEPTUAL, false});
    wp_pointwise(backend, (WpPointwise){.kind = WP_POINTWISE_COPY}, &pixel, 1, &floats.view);
    wp_backend_read(backend, &floats.view, &color);
    return color;
}
