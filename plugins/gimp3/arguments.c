#include "arguments.h"

#include "plugins/common/values.h"

#define RECIPE "recipe"
#define AUTO "auto"

/* libgimp would else put its own last values in place of a script's. Warpaint keeps those itself.
 */
#define FLAGS (G_PARAM_READWRITE | GIMP_PARAM_DONT_SERIALIZE)

static void add_number(GimpProcedure *procedure, const WpParam *param, double usual)
{
    usual = wp_starts_unset(param) ? wp_unset_number(param) : usual;
    double min = wp_can_be_unset(param) ? MIN(param->min, wp_unset_number(param)) : param->min;
    g_autofree char *help = wp_number_help(param);
    if (param->type == WP_PARAM_INT)
        gimp_procedure_add_int_argument(procedure, param->name, _(param->label), help, (int)min,
                                        (int)param->max, (int)usual, FLAGS);
    else
        gimp_procedure_add_double_argument(procedure, param->name, _(param->label), help, min,
                                           param->max, usual, FLAGS);
}

/* With `is_unset`, it starts on a further choice that leaves the option out. */
static void add_choice(GimpProcedure *procedure, const WpParam *param, const WpChoice *choices,
                       bool is_unset)
{
    GimpChoice *choice = gimp_choice_new();
    int count = 0;
    for (; choices[count].word; count++)
        gimp_choice_add(choice, choices[count].word, count, _(choices[count].label), NULL);
    if (is_unset)
        gimp_choice_add(choice, AUTO, count, _("Automatic"), NULL);
    gimp_procedure_add_choice_argument(procedure, param->name, _(param->label), _(param->help),
                                       choice, is_unset ? AUTO : param->fallback, FLAGS);
}

/* GIMP 3.0 loses a default colour, and libgimp crashes on NULL. So one that would paint nothing
 * leaves the option out. */
static void add_color(GimpProcedure *procedure, const WpParam *param)
{
    babl_init(); /* which libgimp has not while GIMP queries */
    g_autoptr(WpGeglColor) color = wp_gegl_color_new(0);
    g_autofree char *help = g_strdup_printf(_("%s; %s is automatic"), _(param->help), "#00000000");
    gimp_procedure_add_color_argument(procedure, param->name, _(param->label), help, TRUE, color,
                                      FLAGS);
}

static void add_argument(GimpProcedure *procedure, const WpOptions *usual, int index)
{
    static const WpChoice answers[] = {{"no", N_("No")}, {"yes", N_("Yes")}, {0}};
    const WpParam *param = &usual->params[index];
    const WpValue *value = &usual->values[index];
    const char *name = param->name, *label = _(param->label);
    g_autofree char *help = wp_param_explain(param);
    switch (param->type) {
    case WP_PARAM_FLOAT:
    case WP_PARAM_INT:
        return add_number(procedure, param, value->number);
    case WP_PARAM_BOOL:
        if (param->allows_auto)
            return add_choice(procedure, param, answers, true);
        return gimp_procedure_add_boolean_argument(procedure, name, label, _(param->help),
                                                   value->number != 0, FLAGS);
    case WP_PARAM_CHOICE: /* the space's default depends on the drawable */
        return add_choice(procedure, param, param->choices, value == wp_space_option(usual));
    case WP_PARAM_COLOR:
        return add_color(procedure, param);
    case WP_PARAM_PATTERN:
        return gimp_procedure_add_pattern_argument(procedure, name, label, _(param->help), TRUE,
                                                   NULL, FALSE, FLAGS);
    default:
        return gimp_procedure_add_string_argument(procedure, name, label, help,
                                                  param->fallback ? param->fallback : "", FLAGS);
    }
}

static WpRecipe *new_bare_recipe(const WpOp *op)
{
    return wp_recipe_for_op(op, NULL, "", NULL);
}

void wp_arguments_add(GimpProcedure *procedure, const WpOp *op)
{
    if (!op)
        return gimp_procedure_add_string_argument(
            procedure, RECIPE, _("Recipe"),
            _("Steps and their options, such as: blur sigma=1.5 sobel"), "", FLAGS);
    g_autoptr(WpRecipe) usual = new_bare_recipe(op);
    for (int i = 0; op->params[i].name; i++)
        add_argument(procedure, &wp_recipe_step(usual, 0)->options, i);
    for (int i = 0; wp_job_params[i].name; i++)
        add_argument(procedure, &usual->job, i);
}

static char *spell(const WpParam *param, const GValue *value)
{
    if (G_VALUE_HOLDS_STRING(value))
        return g_value_dup_string(value);
    if (param->type == WP_PARAM_PATTERN)
        return g_value_get_object(value) ? gimp_resource_get_name(g_value_get_object(value)) : NULL;
    WpValue number = {.number = wp_number_of(value)};
    number.is_auto = wp_can_be_unset(param) && !wp_starts_unset(param) &&
                     number.number == wp_unset_number(param);
    return wp_value_to_text(param, &number);
}

/* As a recipe spells it; NULL where the argument has its default. */
static char *read_argument(GimpProcedureConfig *config, const WpParam *param)
{
    GParamSpec *spec = g_object_class_find_property(G_OBJECT_GET_CLASS(config), param->name);
    g_auto(GValue) value = G_VALUE_INIT;
    g_object_get_property(G_OBJECT(config), param->name, &value);
    g_autofree char *text = spell(param, &value);
    g_autofree char *usual = spell(param, g_param_spec_get_default_value(spec));
    return text && *text && g_strcmp0(text, usual) != 0 ? g_steal_pointer(&text) : NULL;
}

static bool read_options(GimpProcedureConfig *config, WpOptions *options, GError **error)
{
    for (int i = 0; options->params[i].name; i++) {
        g_autofree char *text = read_argument(config, &options->params[i]);
        if (text && !wp_options_set(options, i, text, error))
            return false;
    }
    return true;
}

static const WpParam recipe_params[] = {{.name = RECIPE, .type = WP_PARAM_TEXT}, {0}};

static bool have_defaults(GimpProcedureConfig *config, const WpParam *params)
{
    for (; params->name; params++) {
        g_autofree char *text = read_argument(config, params);
        if (text)
            return false;
    }
    return true;
}

bool wp_arguments_are_bare(GimpProcedureConfig *config, const WpOp *op)
{
    return op ? have_defaults(config, op->params) && have_defaults(config, wp_job_params)
              : have_defaults(config, recipe_params);
}

WpRecipe *wp_arguments_to_recipe(GimpProcedureConfig *config, const WpOp *op, GError **error)
{
    if (!op) {
        g_autofree char *text = read_argument(config, recipe_params);
        return wp_recipe_parse(text ? text : "", error);
    }
    g_autoptr(WpRecipe) recipe = new_bare_recipe(op);
    return read_options(config, &wp_recipe_step(recipe, 0)->options, error) &&
                   read_options(config, &recipe->job, error)
               ? g_steal_pointer(&recipe)
               : NULL;
}
