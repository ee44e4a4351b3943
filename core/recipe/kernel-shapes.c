/* The built-in kernels. All but the Mexican hat sum to 1, and all have odd sides. */
#include <glib/gi18n-lib.h>

#include "core/base/error.h"
#include "kernel-shapes.h"

#define GAUSSIAN_SIGMAS 4
#define HAT_SIGMAS 5

typedef double Profile(double x, double y, const double *numbers);

static WpKernel *sample(Profile *profile, const double *numbers, double reach_x, double reach_y)
{
    int half_x = (int)ceil(reach_x), half_y = (int)ceil(reach_y);
    size_t width = 2 * half_x + 1, count = width * (2 * half_y + 1);
    double *weights = g_new(double, count), positive = 0;
    for (size_t i = 0; i < count; i++) {
        weights[i] = profile((int)(i % width) - half_x, (int)(i / width) - half_y, numbers);
        positive += MAX(weights[i], 0);
    }
    for (size_t i = 0; i < count; i++)
        weights[i] /= positive;
    return wp_kernel_new((int)width, 2 * half_y + 1, weights, NULL);
}

static double exponent(double x, double y, double sigma)
{
    return x == 0 && y == 0 ? 0 : (x * x + y * y) / (2 * sigma * sigma);
}

static double bell(double x, double y, const double *sigma)
{
    return exp(-exponent(x, y, *sigma));
}

WpKernel *wp_kernel_gaussian(double sigma)
{
    return sample(bell, &sigma, GAUSSIAN_SIGMAS * sigma, GAUSSIAN_SIGMAS * sigma);
}

static WpKernel *make_gaussian(const double *sigma)
{
    return wp_kernel_gaussian(*sigma);
}

/* The share of a pixel that lies within `reach`, given the distance of its centre. */
static double coverage(double distance, double reach)
{
    return CLAMP(reach + 0.5 - distance, 0, 1);
}

static double disc(double x, double y, const double *radius)
{
    return coverage(hypot(x, y), *radius);
}

static WpKernel *make_disc(const double *radius)
{
    return sample(disc, radius, *radius - 0.5, *radius - 0.5);
}

/* The numbers are half the length, and the direction's cosine and sine. */
static double streak(double x, double y, const double *numbers)
{
    double along = x * numbers[1] + y * numbers[2], across = y * numbers[1] - x * numbers[2];
    return coverage(fabs(along), numbers[0]) * coverage(fabs(across), 0.5);
}

/* So that a right angle gives a single row or column. */
static double snap(double value)
{
    return fabs(value) < 1e-12 ? 0 : value;
}

static WpKernel *make_motion(const double *numbers)
{
    double half = numbers[0] / 2, angle = numbers[1] * G_PI / 180;
    double c = snap(cos(angle)), s = snap(sin(angle));
    return sample(streak, (double[]){half, c, s}, (half + 0.5) * fabs(c) + fabs(s) - 1,
                  (half + 0.5) * fabs(s) + fabs(c) - 1);
}

/* The numbers are sigma and the exponent at which the sign turns. */
static double hat(double x, double y, const double *numbers)
{
    return (numbers[1] - exponent(x, y, numbers[0])) * bell(x, y, numbers);
}

/* In the limit the sign turns at 1. Turning at the samples' own mean makes them sum to 0. */
static WpKernel *make_hat(const double *sigma)
{
    double reach = ceil(HAT_SIGMAS * *sigma), total = 0, moment = 0;
    for (int x = -(int)reach; x <= (int)reach; x++) {
        total += bell(x, 0, sigma);
        moment += bell(x, 0, sigma) * exponent(x, 0, *sigma);
    }
    return sample(hat, (double[]){*sigma, 2 * moment / total}, reach, reach);
}

#define NUMBER(word, title, least, most, usual, slider, symbol)                                    \
    {                                                                                              \
        .name = (word), .label = (title), .help = (title), .type = WP_PARAM_FLOAT,                 \
        .fallback = (usual), .min = (least), .max = (most), .slider_min = (least),                 \
        .slider_max = (slider), .unit = (symbol)                                                   \
    }

const WpKernelShape wp_kernel_shapes[] = {
    {"gaussian",
     N_("Gaussian"),
     {NUMBER("SIGMA", N_("Size"), 0, 500, "3", 30, "px")},
     .make = make_gaussian},
    {"disc",
     N_("Disc"),
     {NUMBER("RADIUS", N_("Radius"), 0, 2047, "5", 100, "px")},
     .make = make_disc},
    {"motion",
     N_("Motion"),
     {NUMBER("LENGTH", N_("Length"), 0, 4000, "20", 200, "px"),
      NUMBER("ANGLE", N_("Angle"), -360, 360, "30", 360, "°")},
     .make = make_motion},
    {"mexican-hat",
     N_("Mexican hat"),
     {NUMBER("SIGMA", N_("Size"), 0.25, 400, "2", 30, "px")},
     .make = make_hat},
    {"sharpen", N_("Sharpen"), .fixed = "0,-1,0;-1,5,-1;0,-1,0"},
    {"emboss", N_("Emboss"), .fixed = "-2,-1,0;-1,1,1;0,1,2"},
    {0},
};

static void append_form(GString *text, const WpKernelShape *shape)
{
    g_string_append(text, shape->name);
    for (int i = 0; shape->numbers[i].name; i++)
        g_string_append_printf(text, "%c%s", i ? ',' : ':', shape->numbers[i].name);
}

static bool read_numbers(const WpKernelShape *shape, const char *text, double *numbers)
{
    for (int i = 0; shape->numbers[i].name; i++) {
        if (*text++ != (i ? ',' : ':'))
            return false;
        char *end = NULL;
        numbers[i] = g_ascii_strtod(text, &end);
        if (end == text ||
            !(numbers[i] >= shape->numbers[i].min && numbers[i] <= shape->numbers[i].max))
            return false;
        text = end;
    }
    return *text == '\0';
}

static void refuse_numbers(const WpKernelShape *shape, GError **error)
{
    g_autoptr(GString) form = g_string_new(NULL);
    append_form(form, shape);
    for (int i = 0; shape->numbers[i].name; i++) {
        char min[G_ASCII_DTOSTR_BUF_SIZE];
        g_string_append_printf(
            form, i ? _(" and %s from %s to %.0f") : _(", with %s from %s to %.0f"),
            shape->numbers[i].name, g_ascii_dtostr(min, sizeof min, shape->numbers[i].min),
            shape->numbers[i].max);
    }
    wp_refuse(error, _("write it as %s"), form->str);
}

char *wp_kernel_describe_forms(void)
{
    g_autoptr(GString) forms = g_string_new(NULL);
    for (int i = 0; wp_kernel_shapes[i].name; i++) {
        append_form(forms, &wp_kernel_shapes[i]);
        g_string_append(forms, ", ");
    }
    return g_strdup_printf(_("rows such as 1,2,1;2,4,2;1,2,1, or %sfile:PATH or layer:NAME"),
                           forms->str);
}

WpKernel *wp_kernel_from_shape(const char *text, GError **error)
{
    g_autofree char *name = g_strndup(text, strcspn(text, ":"));
    for (const WpKernelShape *shape = wp_kernel_shapes; shape->name; shape++) {
        if (!g_str_equal(name, shape->name))
            continue;
        double numbers[WP_SHAPE_MAX_NUMBERS];
        if (read_numbers(shape, text + strlen(name), numbers))
            return shape->make ? shape->make(numbers) : wp_kernel_read_inline(shape->fixed, error);
        refuse_numbers(shape, error);
        return NULL;
    }
    g_autofree char *forms = wp_kernel_describe_forms();
    wp_refuse(error, _("a kernel is %s"), forms);
    return NULL;
}
