#include "param.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "core/base/error.h"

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

static bool parse_color(const char *text, WpValue *value)
{
    size_t digits = *text == '#' ? strspn(text + 1, "0123456789abcdefABCDEF") : 0;
    if ((digits != 6 && digits != 8) || text[digits + 1])
        return false;
    guint64 bits = g_ascii_strtoull(text + 1, NULL, 16);
    value->number = (double)(digits == 6 ? bits << 8 | 0xff : bits);
    return true;
}

static char *color_to_text(guint32 bits)
{
    return (bits & 0xff) == 0xff ? g_strdup_printf("#%06x", bits >> 8)
                                 : g_strdup_printf("#%08x", bits);
}

static bool parse_coordinate(char *text, int *coordinate)
{
    gint64 number = 0;
    bool ok = g_ascii_string_to_signed(g_strstrip(text), 10, -WP_MAX_COORDINATE, WP_MAX_COORDINATE,
                                       &number, NULL);
    *coordinate = (int)number;
    return ok;
}

GArray *wp_points_parse(const char *text)
{
    g_autoptr(GArray) points = g_array_new(FALSE, FALSE, sizeof(WpPoint));
    g_auto(GStrv) pairs = g_strsplit(text ? text : "", ";", -1);
    for (char **pair = pairs; *pair; pair++) {
        if (!**pair && !pair[1] && points->len) /* a semicolon at the end */
            break;
        g_auto(GStrv) halves = g_strsplit(*pair, ",", -1);
        WpPoint point;
        if (g_strv_length(halves) != 2 || !parse_coordinate(halves[0], &point.x) ||
            !parse_coordinate(halves[1], &point.y))
            return NULL;
        g_array_append_val(points, point);
    }
    return g_steal_pointer(&points);
}

static bool names_image(const WpParam *param, const char *text)
{
    return (g_str_has_prefix(text, WP_LAYER_PREFIX) && text[strlen(WP_LAYER_PREFIX)]) ||
           (param->allows_selection && g_str_equal(text, WP_IMAGE_SELECTION));
}

static bool parse_text(const WpParam *param, const char *text, WpValue *value)
{
    g_autoptr(GArray) points = param->type == WP_PARAM_POINTS ? wp_points_parse(text) : NULL;
    if (param->type == WP_PARAM_POINTS && !points)
        return false;
    if (param->type == WP_PARAM_IMAGE && *text && !names_image(param, text))
        return false;
    value->text = *text ? g_ref_string_new(text) : NULL;
    return true;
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
    case WP_PARAM_COLOR:
        return parse_color(text, value);
    default:
        return parse_text(param, text, value);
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

static void clear_value(WpValue *value)
{
    g_clear_pointer(&value->text, g_ref_string_release);
    wp_kernel_unref(value->kernel);
    wp_layer_unref(value->layer);
}

void wp_options_clear(WpOptions *options)
{
    for (int i = 0; options->params[i].name; i++)
        clear_value(&options->values[i]);
    g_clear_pointer(&options->values, g_free);
}

void wp_options_copy(const WpOptions *from, WpOptions *to)
{
    for (int i = 0; from->params[i].name; i++) {
        clear_value(&to->values[i]);
        to->values[i] = from->values[i];
        if (to->values[i].text)
            g_ref_string_acquire(to->values[i].text);
        wp_kernel_ref(to->values[i].kernel);
        wp_layer_ref(to->values[i].layer);
    }
}

int wp_params_find(const WpParam *params, const char *name)
{
    for (int i = 0; params[i].name; i++)
        if (g_str_equal(params[i].name, name))
            return i;
    return -1;
}

int wp_params_find_image(const WpParam *params)
{
    for (int i = 0; params[i].name; i++)
        if (params[i].type == WP_PARAM_IMAGE)
            return i;
    return -1;
}

bool wp_options_set(WpOptions *options, int index, const char *text, GError **error)
{
    const WpParam *param = &options->params[index];
    if (options->values[index].given)
        return wp_refuse(error, _("%s=%s: %s is given twice"), param->name, text, param->name);
    return wp_options_change(options, index, text, error);
}

bool wp_options_change(WpOptions *options, int index, const char *text, GError **error)
{
    const WpParam *param = &options->params[index];
    WpValue value = {.given = text != NULL};
    text = text ? text : param->fallback;
    if (text && !parse(param, text, &value)) {
        g_autofree char *allowed = wp_param_describe_values(param);
        bool comma = param->type == WP_PARAM_FLOAT && strchr(text, ',');
        return wp_refuse(error, _("%s=%s: %s must be %s%s"), param->name, text, param->name,
                         allowed, comma ? _(", written with a decimal point") : "");
    }
    clear_value(&options->values[index]);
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
    case WP_PARAM_COLOR:
        return color_to_text((guint32)value->number);
    default:
        return g_strdup(value->text ? value->text : "");
    }
}

char *wp_value_to_short_text(const WpParam *param, const WpValue *value, int characters)
{
    g_autofree char *text = wp_value_to_text(param, value);
    if (g_utf8_strlen(text, -1) <= characters)
        return g_steal_pointer(&text);
    *g_utf8_offset_to_pointer(text, characters) = '\0';
    return g_strconcat(text, "…", NULL);
}

int wp_param_digits(const WpParam *param)
{
    double range = param->slider_max - param->slider_min;
    return param->type == WP_PARAM_INT ? 0 : range <= 1 ? 4 : range <= 100 ? 2 : 1;
}

double wp_param_step(const WpParam *param)
{
    double range = param->slider_max - param->slider_min;
    return pow(10, fmax(floor(log10(range / 50)), -wp_param_digits(param)));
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
    } else if (param->type == WP_PARAM_COLOR) {
        g_string_append(text, _("#rrggbb or #rrggbbaa"));
    } else if (param->type == WP_PARAM_KERNEL) {
        g_autofree char *forms = wp_kernel_describe_forms();
        g_string_append_printf(text, "%s%s", param->is_blur ? WP_KERNEL_STARS ", " : "", forms);
    } else if (param->type == WP_PARAM_IMAGE) {
        g_string_append(text,
                        param->allows_selection ? _("layer:NAME or selection") : _("layer:NAME"));
    } else if (param->type == WP_PARAM_POINTS) {
        g_string_append(text, _("pairs of whole numbers, as in 10,20;30,40"));
    } else if (param->type == WP_PARAM_TEXT || param->type == WP_PARAM_PATTERN) {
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

char *wp_param_explain(const WpParam *param)
{
    g_autofree char *allowed = wp_param_describe_values(param);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s (%s", _(param->help), allowed);
    if (param->follows)
        g_string_append_printf(text, _("; default: as %s"), param->follows);
    else if (param->fallback)
        g_string_append_printf(text, _("; default: %s"), param->fallback);
    return g_string_free(g_string_append_c(text, ')'), FALSE);
}

void wp_params_append_help(const WpParam *params, GString *help)
{
    for (const WpParam *param = params; param->name; param++) {
        g_autofree char *meaning = wp_param_explain(param);
        g_string_append_printf(help, "%s: %s\n", param->name, meaning);
    }
}
