#include "param.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "error.h"

static const WpChoice booleans[] = {{"no", N_("No")}, {"yes", N_("Yes")}, {0}};

static const WpChoice *choices_of(const WpParam *param)
{
    return param->type == WP_PARAM_BOOL ? booleans : param->choices;
}

static char *number_to_text(double number)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    return g_strdup(g_ascii_formatd(text, sizeof text, "%.15g", number));
}

static bool parse_number(const WpParam *param, const char *text, WpValue *value)
{
    char *end = NULL;
    double number = g_ascii_strtod(text, &end);
    value->number = number + 0.0; /* -0 becomes 0 */
    return end != text && *end == '\0' && number >= param->min && number <= param->max &&
           (param->type == WP_PARAM_FLOAT || number == floor(number));
}

static bool parse_choice(const WpChoice *choices, const char *text, WpValue *value)
{
    for (int i = 0; choices[i].word; i++) {
        if (g_str_equal(choices[i].word, text)) {
            value->number = i;
            return true;
        }
    }
    return false;
}

static bool parse_device(const char *text, WpValue *value)
{
    guint64 index = 0;
    bool numbered = g_str_has_prefix(text, "cuda:") &&
                    g_ascii_string_to_unsigned(strchr(text, ':') + 1, 10, 0, 255, &index, NULL);
    bool cpu = g_str_equal(text, "cpu");
    value->number = cpu ? WP_DEVICE_CPU : (double)index;
    return cpu || numbered || g_str_equal(text, "cuda");
}

static bool parse(const WpParam *param, const char *text, WpValue *value)
{
    value->is_auto = param->allows_auto && g_str_equal(text, "auto");
    if (value->is_auto)
        return true;

    switch (param->type) {
    case WP_PARAM_FLOAT:
    case WP_PARAM_INT:
        return parse_number(param, text, value);
    case WP_PARAM_BOOL:
    case WP_PARAM_CHOICE:
        return parse_choice(choices_of(param), text, value);
    case WP_PARAM_DEVICE:
        return parse_device(text, value);
    default:
        value->text = *text ? g_strdup(text) : NULL;
        return true;
    }
}

static void update_followers(WpOptions *options)
{
    for (int i = 0; options->params[i].name; i++) {
        const char *leader = options->params[i].follows;
        if (leader && !options->values[i].given)
            options->values[i].number =
                wp_options_number(options, wp_params_find(options->params, leader));
    }
}

void wp_options_init(WpOptions *options, const WpParam *params)
{
    int count = 0;
    while (params[count].name)
        count++;
    *options = (WpOptions){params, g_new0(WpValue, count)};
    for (int i = 0; i < count; i++)
        if (params[i].fallback)
            parse(&params[i], params[i].fallback, &options->values[i]);
    update_followers(options);
}

void wp_options_clear(WpOptions *options)
{
    for (int i = 0; options->params[i].name; i++)
        g_free(options->values[i].text);
    g_clear_pointer(&options->values, g_free);
}

int wp_params_find(const WpParam *params, const char *name)
{
    for (int i = 0; params[i].name; i++)
        if (g_str_equal(params[i].name, name))
            return i;
    return -1;
}

bool wp_options_set(WpOptions *options, int index, const char *text, GError **error)
{
    const WpParam *param = &options->params[index];
    if (options->values[index].given) {
        g_set_error(error, WP_ERROR, WP_ERROR_INPUT, _("%s=%s: %s is given twice"), param->name,
                    text, param->name);
        return false;
    }

    WpValue value = {.given = true};
    if (!parse(param, text, &value)) {
        g_autofree char *allowed = wp_param_describe_values(param);
        bool comma = param->type == WP_PARAM_FLOAT && strchr(text, ',');
        g_set_error(error, WP_ERROR, WP_ERROR_INPUT, _("%s=%s: %s must be %s%s"), param->name, text,
                    param->name, allowed, comma ? _(", written with a decimal point") : "");
        return false;
    }
    g_free(options->values[index].text);
    options->values[index] = value;
    update_followers(options);
    return true;
}

char *wp_value_to_text(const WpParam *param, const WpValue *value)
{
    if (value->is_auto)
        return g_strdup("auto");

    switch (param->type) {
    case WP_PARAM_FLOAT:
    case WP_PARAM_INT:
        return number_to_text(value->number);
    case WP_PARAM_BOOL:
    case WP_PARAM_CHOICE:
        return g_strdup(choices_of(param)[(int)value->number].word);
    case WP_PARAM_DEVICE:
        return value->number == WP_DEVICE_CPU ? g_strdup("cpu")
                                              : g_strdup_printf("cuda:%d", (int)value->number);
    default:
        return g_strdup(value->text ? value->text : "");
    }
}

char *wp_param_describe_values(const WpParam *param)
{
    GString *text = g_string_new(param->allows_auto ? "auto, " : "");
    const WpChoice *choices = choices_of(param);
    if (choices) {
        for (int i = 0; choices[i].word; i++) {
            const char *separator = choices[i + 1].word ? ", " : _(" or ");
            g_string_append_printf(text, "%s%s", i ? separator : "", choices[i].word);
        }
    } else if (param->type == WP_PARAM_DEVICE) {
        g_string_append(text, _("cpu, cuda or cuda:N"));
    } else if (param->type == WP_PARAM_TEXT) {
        g_string_append(text, _("any text"));
    } else {
        g_autofree char *min = number_to_text(param->min);
        g_autofree char *max = number_to_text(param->max);
        g_string_append_printf(text,
                               param->type == WP_PARAM_INT ? _("a whole number from %s to %s")
                                                           : _("a number from %s to %s"),
                               min, max);
    }
    return g_string_free(text, FALSE);
}

char *wp_params_list_names(const WpParam *params)
{
    GString *names = g_string_new(NULL);
    for (int i = 0; params[i].name; i++)
        g_string_append_printf(names, "%s%s", i ? ", " : "", params[i].name);
    return g_string_free(names, FALSE);
}

void wp_params_append_help(const WpParam *params, GString *help)
{
    for (const WpParam *param = params; param->name; param++) {
        g_autofree char *allowed = wp_param_describe_values(param);
        g_string_append_printf(help, "%s: %s (%s", param->name, _(param->help), allowed);
        if (param->follows)
            g_string_append_printf(help, _("; default: as %s"), param->follows);
        else if (param->fallback)
            g_string_append_printf(help, _("; default: %s"), param->fallback);
        g_string_append(help, ")\n");
    }
}
