#include <glib/gi18n-lib.h>

#include "core/algo/kernel/shapes.h"
#include "core/base/error.h"
#include "kernel-shapes.h"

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
     .make = wp_kernel_gaussian,
     .is_blur = true},
    {"disc",
     N_("Disc"),
     {NUMBER("RADIUS", N_("Radius"), 0, 2047, "5", 100, "px")},
     .make = wp_kernel_disc,
     .is_blur = true},
    {"motion",
     N_("Motion"),
     {NUMBER("LENGTH", N_("Length"), 0, 4000, "20", 200, "px"),
      NUMBER("ANGLE", N_("Angle"), -360, 360, "30", 360, "°")},
     .make = wp_kernel_motion,
     .is_blur = true},
    {"mexican-hat",
     N_("Mexican hat"),
     {NUMBER("SIGMA", N_("Size"), 0.25, 400, "2", 30, "px")},
     .make = wp_kernel_hat},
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
