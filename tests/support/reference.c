#include "reference.h"

#include "picture.h"

static void filter_axis(Picture *picture, bool across, double size, bool gaussian, char edge)
{
    int length = across ? picture->width : picture->height;
    int lines = across ? picture->height : picture->width;
    size_t step = across ? 1 : picture->width, line_step = across ? picture->width : 1;
    int radius = gaussian ? (int)ceil(8 * size) : (int)size;

    g_autofree double *kernel = g_new0(double, 2 * radius + 1);
    double total = 0;
    for (int k = -radius; k <= radius; k++)
        total += kernel[k + radius] = gaussian && k ? exp(-0.5 * k * k / (size * size)) : 1;

    g_autofree Color *in = copy_pixels(picture);
    g_autofree double *share = g_new0(double, length);
    g_autofree int *used = g_new0(int, length);
    for (int at = 0; at < length; at++) {
        int count = 0;
        for (int k = -radius; k <= radius; k++) {
            int from = resolve(at + k, length, edge);
            if (from < 0 || kernel[k + radius] == 0)
                continue;
            if (share[from] == 0)
                used[count++] = from;
            share[from] += kernel[k + radius] / total;
        }
        for (int line = 0; line < lines; line++) {
            Color sum = {0};
            for (int i = 0; i < count; i++)
                for (int c = 0; c < 4; c++)
                    sum.v[c] += share[used[i]] * in[line * line_step + used[i] * step].v[c];
            picture->pixels[line * line_step + at * step] = sum;
        }
        for (int i = 0; i < count; i++)
            share[used[i]] = 0;
    }
}

/* Each pixel counts by its `weights`, where there are any. */
static void blur(Picture *picture, const double size[2], bool gaussian, char edge,
                 const WpImage *weights)
{
    Picture counted = weights ? read_picture(weights) : (Picture){0};
    g_autofree Color *original = copy_pixels(picture);
    g_autofree Color *own_weight = weights ? copy_pixels(&counted) : NULL;
    for (size_t i = 0; i < area(picture); i++)
        for (int c = 0; c < 4; c++)
            picture->pixels[i].v[c] *=
                (c < 3 ? original[i].v[3] : 1) * (weights ? own_weight[i].v[0] : 1);

    for (int axis = 0; axis < 2; axis++) {
        filter_axis(picture, axis == 0, size[axis], gaussian, edge);
        if (weights)
            filter_axis(&counted, axis == 0, size[axis], gaussian, edge);
    }

    for (size_t i = 0; i < area(picture); i++) {
        double *v = picture->pixels[i].v;
        double total = weights ? counted.pixels[i].v[0] : 1;
        double alpha = picture->has_alpha ? v[3] / total : 1;
        for (int c = 0; c < 3; c++)
            v[c] = alpha < 1e-5 ? 0 : v[c] / total / alpha;
        v[3] = alpha < 1e-5 ? 0 : fmin(alpha, 1);
        if (weights && own_weight[i].v[0] == 0)
            picture->pixels[i] = original[i];
    }
    g_free(counted.pixels);
}

static void make_gray(Picture *picture)
{
    bool linear = picture->linear;
    set_linear(picture, true);
    for (size_t i = 0; i < area(picture); i++) {
        double *v = picture->pixels[i].v;
        v[0] = v[1] = v[2] = 0.22248840 * v[0] + 0.71690369 * v[1] + 0.06060791 * v[2];
    }
    set_linear(picture, linear);
}

static void slopes(const Picture *picture, size_t index, int c, const double smoothing[3],
                   char edge, double g[2])
{
    g[0] = g[1] = 0;
    for (int dy = -1; dy <= 1; dy++) {
        for (int dx = -1; dx <= 1; dx++) {
            int x = resolve((int)(index % picture->width) + dx, picture->width, edge);
            int y = resolve((int)(index / picture->width) + dy, picture->height, edge);
            double value =
                x < 0 || y < 0 ? 0 : picture->pixels[(size_t)y * picture->width + x].v[c];
            g[0] += dx * smoothing[dy + 1] * value;
            g[1] += dy * smoothing[dx + 1] * value;
        }
    }
}

static void sobel(Picture *picture, Step step, char edge)
{
    static const double sobel_weights[] = {1 / 4.0, 2 / 4.0, 1 / 4.0};
    static const double scharr_weights[] = {3 / 16.0, 10 / 16.0, 3 / 16.0};
    static const double prewitt_weights[] = {1 / 3.0, 1 / 3.0, 1 / 3.0};
    const double *smoothing = says(step, "operator", "scharr")    ? scharr_weights
                              : says(step, "operator", "prewitt") ? prewitt_weights
                                                                  : sobel_weights;
    double sigma = number(step, "sigma", 0), gain = number(step, "gain", 1);
    char show = word(step, "show", "magnitude")[0];
    picture->accuracy +=
        (sigma > 0 ? GAUSSIAN_ACCURACY : OTHER_ACCURACY) * largest_magnitude(picture, false);
    picture->accuracy *= gain;

    Color *out = copy_pixels(picture);
    if (says(step, "channels", "gray"))
        make_gray(picture);
    if (sigma > 0)
        blur(picture, (double[]){sigma, sigma}, true, edge, NULL);
    picture->strengths = show == 'd' ? g_new0(Color, area(picture)) : NULL;

    for (size_t i = 0; i < area(picture); i++) {
        for (int c = 0; c < 3; c++) {
            double g[2];
            slopes(picture, i, c, smoothing, edge, g);
            out[i].v[c] = gain * hypot(g[0], g[1]);
            if (show == 'd') {
                picture->strengths[i].v[c] = fmin(1, out[i].v[c]);
                out[i].v[c] = fmod(atan2(g[1], g[0]) / (2 * G_PI) + 1, 1);
            } else if (show != 'm') {
                out[i].v[c] = 0.5 + gain * g[show == 'y'] / 2;
            }
        }
    }
    g_free(picture->pixels);
    picture->pixels = out;
}

static void unsharp(Picture *picture, Step step, char edge)
{
    double sigma = number(step, "sigma", 2), amount = number(step, "amount", 1);
    double threshold = number(step, "threshold", 0);
    /* A mean's error is that of its sum and that of its weight. */
    picture->accuracy = picture->accuracy * (1 + 2 * amount) +
                        (OTHER_ACCURACY + amount * GAUSSIAN_ACCURACY * (1 + picture->has_alpha)) *
                            largest_magnitude(picture, false);
    Picture blurred = *picture;
    g_free(picture->coverage);
    picture->coverage = blurred.pixels = copy_pixels(picture);
    blur(&blurred, (double[]){sigma, sigma}, true, edge, NULL);
    for (size_t i = 0; i < area(picture); i++) {
        double *v = picture->pixels[i].v, d[3];
        for (int c = 0; c < 3; c++)
            d[c] = v[3] < 1e-5 ? 0 : v[c] - blurred.pixels[i].v[c];
        if (!says(step, "channels", "each"))
            d[0] = d[1] = d[2] = 0.22248840 * d[0] + 0.71690369 * d[1] + 0.06060791 * d[2];
        for (int c = 0; c < 3; c++)
            v[c] = (says(step, "show", "detail") ? 0.5 : v[c]) +
                   amount * (d[c] - CLAMP(d[c], -threshold, threshold));
    }
}

static void apply_step(Picture *picture, Step step, Problem problem)
{
    bool is_sobel = g_str_equal(*step, "sobel"), gaussian = g_str_equal(*step, "blur");
    bool is_unsharp = g_str_equal(*step, "unsharp");
    bool is_denoise = g_str_equal(*step, "denoise");
    bool smooths = is_denoise || g_str_equal(*step, "selective-blur");
    const char *space =
        word(step, "space", is_sobel || is_unsharp || smooths ? "perceptual" : "linear");
    set_linear(picture, g_str_equal(space, "stored") ? problem.image->format.space == WP_LINEAR
                                                     : g_str_equal(space, "linear"));
    char edge = word(step, "edge", is_denoise ? "mirror" : "clamp")[0];
    if (smooths)
        return (is_denoise ? reference_denoise : reference_selective_blur)(
            picture, step, edge, problem.image->format.colors);
    if (is_unsharp)
        return unsharp(picture, step, edge);
    if (is_sobel || g_str_equal(*step, "convolve")) {
        (is_sobel ? sobel : reference_convolve)(picture, step, edge);
        return;
    }

    g_assert_true(gaussian || g_str_equal(*step, "box-blur"));
    double across = number(step, gaussian ? "sigma" : "radius", 3);
    double size[] = {across, number(step, gaussian ? "sigma-y" : "radius-y", across)};
    picture->accuracy +=
        (gaussian ? GAUSSIAN_ACCURACY : OTHER_ACCURACY) * largest_magnitude(picture, true);
    picture->blurred = true;
    blur(picture, size, gaussian, edge, says(step, "inside", "yes") ? problem.selection : NULL);
}

static void apply_selection(Picture *picture, Problem problem)
{
    bool linear = picture->linear;
    Picture original = read_picture(problem.image), shares = read_picture(problem.selection);
    set_linear(&original, true);
    set_linear(picture, true);
    for (size_t i = 0; i < area(picture); i++) {
        double share = shares.pixels[i].v[0], *v = picture->pixels[i].v;
        const double *old = original.pixels[i].v;
        double alpha = share * v[3] + (1 - share) * old[3];
        for (int c = 0; c < 3; c++)
            v[c] = alpha > 0 ? (share * v[3] * v[c] + (1 - share) * old[3] * old[c]) / alpha
                             : share * v[c] + (1 - share) * old[c];
        v[3] = alpha;
    }
    set_linear(picture, linear);
    g_free(original.pixels);
    g_free(shares.pixels);
}

/* How far `wanted` is from anything that would have been stored as `stored`. */
static double distance(const Picture *picture, WpFormat format, int c, double wanted, double stored)
{
    double rounding = sample_rounding(format.component, stored);
    bool linear = c == 3 ? picture->linear : format.space == WP_LINEAR;
    double low = recode(stored - rounding, linear, picture->linear);
    double high = recode(stored + rounding, linear, picture->linear);
    if (format.component <= WP_U32)
        wanted = CLAMP(wanted, 0, 1);
    if (isnan(stored) || isnan(wanted))
        return INFINITY;
    return fmax(0, fmax(low - wanted, wanted - high));
}

static double error_at(const Picture *picture, WpFormat format, size_t i, int c, double stored)
{
    double wanted = picture->pixels[i].v[c];
    double error = distance(picture, format, c, wanted, stored);
    if (c < 3 && picture->strengths) {
        double turned = distance(picture, format, c, wanted + (wanted < 0.5 ? 1 : -1), stored);
        error = fmin(error, turned) * picture->strengths[i].v[c];
    }
    if (c < 3 && picture->coverage && picture->pixels[i].v[3] > 0 && isfinite(error))
        error *= picture->coverage[i].v[3];
    return c < 3 && picture->blurred && isfinite(error) ? error * picture->pixels[i].v[3] : error;
}

void assert_matches_reference(Problem problem, const WpImage *result)
{
    Picture picture = read_picture(problem.image);
    g_auto(GStrv) words = g_strsplit(problem.steps, " ", -1);
    for (char **step = words; *step; step++)
        if (**step && !strchr(*step, '='))
            apply_step(&picture, step, problem);
    if (problem.selection)
        apply_selection(&picture, problem);

    WpFormat format = result->format;
    g_assert_cmpint(result->width, ==, picture.width);
    g_assert_cmpint(result->height, ==, picture.height);
    for (size_t i = 0; i < area(&picture); i++) {
        int x = (int)(i % picture.width), y = (int)(i / picture.width);
        Color got = sample_get(result, x, y);
        for (int c = 0; c < 4; c++) {
            double error = error_at(&picture, format, i, c, got.v[c]);
            if (error <= picture.accuracy)
                continue;
            g_test_fail_printf("%s on %dx%d (component %d, space %d, %d channels): at (%d, %d), "
                               "channel %d holds %g and is off by %g, more than %g",
                               problem.steps, picture.width, picture.height, format.component,
                               format.space, format.colors + format.has_alpha, x, y, c, got.v[c],
                               error, picture.accuracy);
            i = area(&picture);
            break;
        }
    }
    g_free(picture.pixels);
    g_free(picture.coverage);
    g_free(picture.strengths);
}
