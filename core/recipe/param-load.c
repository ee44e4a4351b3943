/* Fetching what options name: kernels, images, patterns and the foreground colour. */
#include <glib/gi18n-lib.h>

#include "core/base/error.h"
#include "param.h"

enum { CHARACTERS_IN_ERRORS = 200 };

static WpLayer *load_pattern(const char *name, const WpFrontEnd *front_end, GError **error)
{
    if (!front_end || !front_end->find_pattern) {
        wp_refuse(error, _("there are no patterns here"));
        return NULL;
    }
    return wp_layer_new(front_end->find_pattern(name, front_end->data, error), (WpPoint){0, 0});
}

static WpLayer *load_layer(const WpParam *param, const char *name, const WpFrontEnd *front_end,
                           GError **error)
{
    if (!front_end || !front_end->find_layer) {
        wp_refuse(error, name ? _("there are no layers here") : _("there is no selection here"));
        return NULL;
    }
    g_autoptr(WpLayer) layer = front_end->find_layer(name, front_end->data, error);
    return layer && (!param->refine || param->refine(layer, error)) ? g_steal_pointer(&layer)
                                                                    : NULL;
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
    if (!value->text || value->layer)
        return true;
    if (param->type == WP_PARAM_PATTERN)
        return (value->layer = load_pattern(value->text, front_end, error)) != NULL;
    if (param->type != WP_PARAM_IMAGE)
        return true;
    value->layer = load_layer(param, wp_value_layer_name(value), front_end, error);
    return value->layer != NULL;
}

/* A missing layer is the caller's fault, as any other bad option is. */
static bool blame(const WpOptions *options, int index, const GError *fault, GError **error)
{
    g_autofree char *text = wp_value_to_short_text(&options->params[index], &options->values[index],
                                                   CHARACTERS_IN_ERRORS);
    bool is_missing = g_error_matches(fault, G_IO_ERROR, G_IO_ERROR_NOT_FOUND);
    g_set_error(error, is_missing ? WP_ERROR : fault->domain,
                is_missing ? WP_ERROR_INPUT : fault->code, "%s=%s: %s", options->params[index].name,
                text, fault->message);
    return false;
}

bool wp_options_load(WpOptions *options, const WpFrontEnd *front_end, GError **error)
{
    g_autoptr(GError) fault = NULL;
    for (int i = 0; options->params[i].name; i++)
        if (!load(&options->params[i], &options->values[i], front_end, &fault))
            return blame(options, i, fault, error);
    return true;
}

bool wp_options_load_if_there(WpOptions *options, int index, const WpFrontEnd *front_end,
                              GError **error)
{
    WpValue *value = &options->values[index];
    if (!value->text || value->layer || !front_end)
        return true;
    g_autoptr(GError) fault = NULL;
    value->layer = load_layer(&options->params[index], value->text, front_end, &fault);
    return value->layer || g_error_matches(fault, G_IO_ERROR, G_IO_ERROR_NOT_FOUND) ||
           blame(options, index, fault, error);
}

void wp_options_share_layers(const WpOptions *from, WpOptions *to)
{
    for (int i = 0; from->params[i].name; i++)
        if (!to->values[i].layer && g_strcmp0(from->values[i].text, to->values[i].text) == 0)
            to->values[i].layer = wp_layer_ref(from->values[i].layer);
}
