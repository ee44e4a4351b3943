#include "properties.h"

#include <gegl-plugin.h>

#include "blur-shape.h"
#include "core/recipe/recipe.h"
#include "documents.h"
#include "plugins/common/values.h"

#define USUAL_RECIPE "blur sigma=1.5 sobel"

/* An operation sees no selection, patterns or other layers, and cannot open a new image. */
static const char *const left_out[] = {"inside", "pattern",          "depth", "hints",
                                       "erase",  "show=accumulator", NULL};

static const WpChoice devices[] = {
    [WP_GEGL_DEVICE_AUTO] = {"auto", N_("Automatic")},
    [WP_GEGL_DEVICE_CUDA] = {"cuda", N_("GPU")},
    [WP_GEGL_DEVICE_CPU] = {"cpu", N_("CPU")},
    {0},
};

typedef struct {
    GObjectClass *class;
    guint count;
} Shelf;

static void install(Shelf *shelf, GParamSpec *spec)
{
    g_object_class_install_property(shelf->class, ++shelf->count, spec);
}

static GParamSpec *new_choice(const Shelf *shelf, const WpParam *param, const WpChoice *choices,
                              int usual)
{
    GArray *values = g_array_new(TRUE, TRUE, sizeof(GEnumValue));
    for (int i = 0; choices[i].word; i++) {
        g_autofree char *setting = g_strconcat(param->name, "=", choices[i].word, NULL);
        if (!g_strv_contains(left_out, setting))
            g_array_append_vals(values, &(GEnumValue){i, _(choices[i].label), choices[i].word}, 1);
    }
    g_autofree char *name = g_strconcat(G_OBJECT_CLASS_NAME(shelf->class), "-", param->name, NULL);
    GType type = g_enum_register_static(name, (GEnumValue *)g_array_free(values, FALSE));
    return gegl_param_spec_enum(param->name, _(param->label), _(param->help), type, usual,
                                G_PARAM_READWRITE);
}

/* GIMP's dialogs show no unit by themselves. */
static char *label_with_unit(const WpParam *param)
{
    return param->unit && !param->is_coordinate
               ? g_strdup_printf("%s (%s)", _(param->label), param->unit)
               : g_strdup(_(param->label));
}

/* The range holds its ends also as the floats that an XCF file makes of them. */
static GParamSpec *new_number(const WpParam *param, const WpValue *usual)
{
    double unset = wp_unset_number(param);
    double number = param->is_coordinate ? unset
                    : usual->is_auto     ? fmax(0, MAX(param->min, param->slider_min))
                                         : usual->number;
    double min = wp_can_be_unset(param) ? MIN(param->min, unset) : param->min;
    double gamma =
        param->slider_max >= 100 && param->slider_max < param->max && !param->is_coordinate
            ? 2 /* small sizes get room on a slider that is only a part of the range */
            : 1;
    g_autofree char *label = label_with_unit(param);
    g_autofree char *help = wp_number_help(param);
    if (param->type == WP_PARAM_INT)
        return gegl_param_spec_int(param->name, label, help, (int)min, (int)param->max, (int)number,
                                   (int)param->slider_min, (int)param->slider_max, gamma,
                                   G_PARAM_READWRITE);
    GParamSpec *spec = gegl_param_spec_double(
        param->name, label, help, fmin(min, (float)min), fmax(param->max, (float)param->max),
        number, param->slider_min, param->slider_max, gamma, G_PARAM_READWRITE);
    double step = wp_param_step(param);
    gegl_param_spec_double_set_steps(GEGL_PARAM_SPEC_DOUBLE(spec), step, 10 * step);
    gegl_param_spec_double_set_digits(GEGL_PARAM_SPEC_DOUBLE(spec), wp_param_digits(param));
    return spec;
}

static GParamSpec *new_color(const WpParam *param, const WpValue *usual)
{
    g_autofree char *text = usual->is_auto ? g_strdup("black") : wp_value_to_text(param, usual);
    const char *help = usual->is_auto ? NULL : _(param->help); /* which speaks of the foreground */
    return gegl_param_spec_color_from_string(param->name, _(param->label), help, text,
                                             G_PARAM_READWRITE);
}

static GParamSpec *new_text(const WpParam *param, const WpValue *usual)
{
    g_autofree char *forms = wp_param_describe_values(param);
    g_autofree char *help = g_strdup_printf("%s (%s)", _(param->help), forms);
    return g_param_spec_string(param->name, _(param->label), help,
                               usual->text && !param->is_blur ? usual->text : "",
                               G_PARAM_READWRITE);
}

static GParamSpec *new_property(const Shelf *shelf, const WpParam *param, const WpValue *usual)
{
    switch (param->type) {
    case WP_PARAM_FLOAT:
    case WP_PARAM_INT:
        return new_number(param, usual);
    case WP_PARAM_BOOL:
        return g_param_spec_boolean(param->name, _(param->label), _(param->help),
                                    usual->number != 0, G_PARAM_READWRITE);
    case WP_PARAM_CHOICE:
        return new_choice(shelf, param, param->choices, (int)usual->number);
    case WP_PARAM_COLOR:
        return new_color(param, usual);
    default:
        return new_text(param, usual);
    }
}

/* GIMP gives neighbours with the two axes a chain, coordinates a picker, and a whole turn a dial.
 */
static void state_unit(GParamSpec *spec, const WpParam *param)
{
    bool leads = g_strcmp0(param[1].follows, param->name) == 0;
    if (param->is_coordinate) {
        gegl_param_spec_set_property_key(spec, "unit", "pixel-coordinate");
        gegl_param_spec_set_property_key(spec, "axis", param->name);
    } else if (g_strcmp0(param->unit, "px") == 0) {
        gegl_param_spec_set_property_key(spec, "unit", "pixel-distance");
    } else if (g_strcmp0(param->unit, "°") == 0) {
        gegl_param_spec_set_property_key(spec, "unit", "degree");
        gegl_param_spec_set_property_key(spec, "direction", "cw");
    }
    if (leads || param->follows)
        gegl_param_spec_set_property_key(spec, "axis", leads ? "x" : "y");
}

/* `hider` names a switch, or is NULL. */
static void show_where_needed(GParamSpec *spec, const WpParam *param, const char *hider)
{
    g_autoptr(GString) condition = g_string_new(NULL);
    if (param->needs) {
        g_auto(GStrv) setting = g_strsplit(param->needs, "=", 2);
        g_string_append_printf(condition, "%s {%s}", setting[0], setting[1]);
    }
    if (hider)
        g_string_append_printf(condition, "%s! %s", condition->len ? " & " : "", hider);
    if (condition->len)
        gegl_param_spec_set_property_key(spec, "visible", condition->str);
}

static const char *install_switch(Shelf *shelf, const WpParam *param)
{
    g_autofree char *name = g_strconcat(param->name, WP_GEGL_AUTO, NULL);
    g_autofree char *label = g_strdup_printf("%s: %s", _(param->label), _("Automatic"));
    GParamSpec *spec = g_param_spec_boolean(name, label, _(param->help), wp_starts_unset(param),
                                            G_PARAM_READWRITE);
    show_where_needed(spec, param, NULL);
    install(shelf, spec);
    return spec->name;
}

static void install_option(Shelf *shelf, const WpOptions *usual, int index)
{
    const WpParam *param = &usual->params[index];
    if (g_strv_contains(left_out, param->name) ||
        (param->needs && g_strv_contains(left_out, param->needs)))
        return;
    GParamSpec *spec = new_property(shelf, param, &usual->values[index]);
    bool has_switch = wp_can_be_unset(param) && param->allows_auto && !param->is_coordinate;
    state_unit(spec, param);
    show_where_needed(spec, param, has_switch ? install_switch(shelf, param) : NULL);
    install(shelf, spec);
}

static void install_blur_shape(Shelf *shelf)
{
    WpOptions usual;
    wp_options_init(&usual, wp_gegl_blur_params);
    for (int i = 0; usual.params[i].name; i++)
        install_option(shelf, &usual, i);
    wp_options_clear(&usual);
}

/* In the order of a dialog, after the seed. */
static void install_options(Shelf *shelf, const WpOp *op)
{
    g_autoptr(WpRecipe) starter = wp_recipe_starter(op);
    const WpOptions *usual = &wp_recipe_step(starter, 0)->options;
    for (int i = 0; op->params[i].name; i++)
        if (op->params[i].is_coordinate)
            install_option(shelf, usual, i);
        else if (op->params[i].is_blur)
            install_blur_shape(shelf);
    for (const char *const *name = op->featured; *name; name++)
        install_option(shelf, usual, wp_params_find(op->params, *name));
    for (int i = 0; op->params[i].name; i++)
        if (!op->params[i].is_coordinate && !g_strv_contains(op->featured, op->params[i].name))
            install_option(shelf, usual, i);
}

void wp_gegl_install_properties(GObjectClass *class, const WpOp *op)
{
    Shelf shelf = {.class = class};
    if (op) {
        install_options(&shelf, op);
        install(&shelf,
                new_choice(&shelf, &wp_job_params[WP_JOB_DEVICE], devices, WP_GEGL_DEVICE_AUTO));
    } else {
        GParamSpec *recipe =
            g_param_spec_string(WP_GEGL_RECIPE, _("Recipe"),
                                _("Steps and their options, such as: blur sigma=1.5 sobel"),
                                USUAL_RECIPE, G_PARAM_READWRITE);
        gegl_param_spec_set_property_key(recipe, "multiline", "true");
        install(&shelf, recipe);
    }
    GParamSpec *error = g_param_spec_string(WP_GEGL_ERROR, _("The image is unchanged"),
                                            _("Why the last run failed"), "", G_PARAM_READWRITE);
    gegl_param_spec_set_property_key(error, "error", "true");
    install(&shelf, error);

    /* GIMP 3 copies and loads every property, and warns of one that cannot be written. */
    GParamSpec *report =
        g_param_spec_string(WP_GEGL_REPORT, NULL, _("The last run's report, as JSON"), "",
                            wp_gegl_is_in_documents() ? G_PARAM_READWRITE : G_PARAM_READABLE);
    gegl_param_spec_set_property_key(report, "visible", "0");
    install(&shelf, report);
}
