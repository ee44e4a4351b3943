/* Fetching what options name: kernels, patterns and the foreground colour. */
#include <glib/gi18n-lib.h>

#include "core/base/error.h"
#include "param.h"

enum { CHARACTERS_IN_ERRORS = 200 };

static WpImage *load_pattern(const char *name, const WpFrontEnd *front_end, GError **error)
{
    if (!front_end || !front_end->find_pattern) {
        wp_refuse(error, _("there are no patterns here"));
        return NULL;
    }
    g_autofree WpImage *pattern = front_end->find_pattern(name, front_end->data, error);
    return pattern ? g_atomic_rc_box_dup(sizeof *pattern, pattern) : NULL;
}

static bool load(const WpParam *param, WpValue *value, const WpFrontEnd *front_end, GError **error)
{
    enum { BLACK = 0xff };
    if (param->type == WP_PARAM_COLOR && value->is_auto)
        *value = (WpValue){.number = front_end ? front_end->foreground : BLACK};
    if (param->is_blur && g_strcmp0(value->text, WP_KERNEL_STARS) == 0)
        return true;
    if (param->type == WP_PARAM_KERNEL && value->text && !value->kernel)
        return (value->kernel = wp_kernel_load(value->text, front_end, error)) != NULL;
    if (param->type == WP_PARAM_PATTERN && value->text && !value->pattern)
        return (value->pattern = load_pattern(value->text, front_end, error)) != NULL;
    return true;
}

bool wp_options_load(WpOptions *options, const WpFrontEnd *front_end, GError **error)
{
    for (int i = 0; options->params[i].name; i++) {
        WpValue *value = &options->values[i];
        if (!load(&options->params[i], value, front_end, error)) {
            g_autofree char *text =
                wp_value_to_short_text(&options->params[i], value, CHARACTERS_IN_ERRORS);
            g_prefix_error(error, "%s=%s: ", options->params[i].name, text);
            return false;
        }
    }
    return true;
}
