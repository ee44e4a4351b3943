#include "core/backend/primitives/bilateral.h"
#include "core/backend/primitives/pointwise.h"
#include "core/recipe/op.h"

enum { SIGMA, RANGE, EDGE, SPACE };

/* Beyond this sigma, so many pairs of neighbours stand for all. */
#define MOST_EXACT_SIGMA 10
enum { SAMPLE_PAIRS = 448 };

/* Samples go in bands of these rows, so that each finds much of the last in the cache. */
enum { BAND_ROWS = 24 };

/* Their weights would overflow. */
#define LEAST_SIGMA 0.01
#define LEAST_RANGE 1e-30

static int radius_of(const WpOptions *options)
{
    return (int)ceil(3 * wp_options_number(options, SIGMA));
}

static void add_column(GArray *columns, long x, long top, int count)
{
    g_array_append_vals(columns, &(WpColumn){(int16_t)x, (int16_t)top, (int16_t)count}, 1);
}

static void add_disc(GArray *columns, int radius)
{
    for (int x = -radius; x <= radius; x++) {
        int half = wp_half_chord(radius * radius, x);
        add_column(columns, x, -half, 2 * half + 1);
    }
}

static int compare_columns(const void *first, const void *second)
{
    const WpColumn *a = first, *b = second;
    int band = (a->top - INT16_MIN) / BAND_ROWS - (b->top - INT16_MIN) / BAND_ROWS;
    return band ? band : a->x - b->x;
}

/* A sunflower's spiral, as dense as the Gaussian, so all weigh the same. It has no period that a
 * pattern could beat with. Opposite pairs keep a gradient as it is. */
static void add_samples(GArray *columns, double sigma, int radius)
{
    double mass = -expm1(-0.5 * pow(radius / sigma, 2)), turn = G_PI * (sqrt(5) - 1) / 2;
    add_column(columns, 0, 0, 1);
    for (int i = 0; i < SAMPLE_PAIRS; i++) {
        double distance = sigma * sqrt(-2 * log1p(-mass * (i + 1) / (SAMPLE_PAIRS + 0.5)));
        long x = lround(distance * cos(i * turn)), y = lround(distance * sin(i * turn));
        add_column(columns, x, y, 1);
        add_column(columns, -x, -y, 1);
    }
    g_array_sort(columns, compare_columns);
}

static WpFeatures features_of(double range, int colors)
{
    float scale = (float)(sqrt(0.5 / G_LN2) / range);
    WpFeatures features = {0};
    for (int i = 0; i < colors; i++) {
        WpPixel axis = wp_pixel(i == 0, i == 1, i == 2, 0);
        features.from_color[i] = wp_scale(axis, scale);
        features.to_color[i] = wp_scale(colors == 1 ? wp_pixel(1, 1, 1, 0) : axis, 1 / scale);
    }
    return features;
}

static void apply(WpCall *call)
{
    double sigma = wp_options_number(call->options, SIGMA);
    double range = wp_options_number(call->options, RANGE);
    bool is_exact = sigma <= MOST_EXACT_SIGMA;
    call->found->method = is_exact ? "direct" : "sampled";
    if (sigma < LEAST_SIGMA || range < LEAST_RANGE)
        return wp_copy_pixels(call->backend, call->input, call->output);

    int radius = radius_of(call->options);
    g_autoptr(GArray) columns = g_array_new(FALSE, FALSE, sizeof(WpColumn));
    if (is_exact)
        add_disc(columns, radius);
    else
        add_samples(columns, sigma, radius);
    WpBilateral how = {features_of(range, call->input.format.colors),
                       is_exact ? (float)(0.5 / G_LN2 / (sigma * sigma)) : 0};
    wp_bilateral(call->backend, &call->input, &call->output, how,
                 (WpBytes){columns->data, columns->len * sizeof(WpColumn)}, radius,
                 (WpEdge)wp_options_int(call->options, EDGE));
}

static WpCost cost(const WpOptions *options, G_GNUC_UNUSED WpView input)
{
    double neighbours = wp_options_number(options, SIGMA) <= MOST_EXACT_SIGMA
                            ? G_PI * pow(radius_of(options), 2)
                            : 3 * SAMPLE_PAIRS;
    return (WpCost){.nanoseconds = 8 + 0.4 * neighbours};
}

static WpReach reach(const WpOptions *options)
{
    int pixels = radius_of(options);
    return (WpReach){pixels, pixels, wp_options_int(options, EDGE) == WP_EDGE_WRAP};
}

static const WpParam params[] = {
    [SIGMA] = {.name = "sigma",
               .label = N_("Size"),
               .help = N_("The Gaussian's standard deviation, in pixels"),
               .type = WP_PARAM_FLOAT,
               .fallback = "5",
               .max = 100,
               .slider_max = 30,
               .unit = "px"},
    [RANGE] = {.name = "range",
               .label = N_("Range"),
               .help = N_("Colours that differ by much more than this stay apart; 1 is white"),
               .type = WP_PARAM_FLOAT,
               .fallback = "0.1",
               .max = 1000000,
               .slider_max = 0.5},
    [EDGE] = WP_EDGE_PARAM,
    [SPACE] = WP_SPACE_PARAM("perceptual"),
    {0},
};

const WpOp wp_op_selective_blur = {
    .name = "selective-blur",
    .label = N_("Selective Blur"),
    .help = N_("Blur among like colours only, so that edges stay"),
    .params = params,
    .menu_label = N_("Selecti_ve Blur…"),
    .group = WP_GROUP_NOISE,
    .featured = (const char *const[]){"sigma", "range", NULL},
    .arguments = (const char *const[]){"sigma", "range", NULL},
    .is_subtle = true,
    .examples =
        (const char *const[]){"sigma=1 space=linear", "sigma=11 range=1 space=stored", NULL},
    .cost = cost,
    .reach = reach,
    .apply = apply,
};
