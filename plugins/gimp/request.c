#include "request.h"

#include "extension.h"
#include "flatting.h"
#include "installed.h"
#include "interactive.h"

static WpDevices *open_devices(void)
{
    g_autofree char *folder = wp_installed_path(NULL), *address = wp_extension_address();
    WpDevices *devices = wp_devices_new(folder);
    wp_devices_use_engine(devices, address);
    return devices;
}

static bool is_watched(GimpRunMode mode)
{
    return mode != GIMP_RUN_NONINTERACTIVE && wp_has_screen();
}

static WpRecipe *find_recipe(WpDevices *devices, WpRequest request, GError **error)
{
    if (request.mode == GIMP_RUN_INTERACTIVE && wp_has_screen())
        return WP_FROM_MODULE(WP_DIALOGS_MODULE, wp_ask_user)(devices, request.op, request.subject,
                                                              request.given, error);
    if (request.given)
        return wp_recipe_copy(request.given);
    return WP_FROM_MODULE(WP_DIALOGS_MODULE, wp_repeat_last)(devices, request.op, request.subject,
                                                             error);
}

static void keep_returned_values(GArray *list, const WpOp *op)
{
    guint columns = wp_op_count_columns(op), kept = wp_op_count_returned_columns(op);
    guint rows = MIN(list->len / columns, WP_MAX_LIST_VALUES / kept);
    if (rows < list->len / columns)
        g_message(_("The procedure returns only the first %u rows; the report has them all"), rows);
    for (guint at = 0; at < rows * kept; at++)
        g_array_index(list, double, at) =
            g_array_index(list, double, at / kept * columns + at % kept);
    g_array_set_size(list, rows * kept);
}

bool wp_serve(WpRequest request, WpAnswer *answer, GError **error)
{
    g_autoptr(WpDevices) devices = open_devices();
    g_autoptr(WpRecipe) recipe = find_recipe(devices, request, error);
    bool is_done = recipe && wp_call(devices, request.subject, recipe, is_watched(request.mode),
                                     answer, error);
    wp_extension_sign_off();
    if (is_done && is_watched(request.mode) && request.op && request.op->is_bucket)
        WP_FROM_MODULE(WP_DIALOGS_MODULE, wp_flatting_remember)
    (request.subject, recipe, answer->layer);
    if (is_done && answer->list)
        keep_returned_values(answer->list, wp_recipe_listing_op(recipe));
    return is_done;
}

char *wp_serve_info(GimpRunMode mode)
{
    g_autoptr(WpDevices) devices = open_devices();
    char *info = wp_devices_describe(devices);
    if (is_watched(mode))
        WP_FROM_MODULE(WP_DIALOGS_MODULE, wp_show_info)(info);
    return info;
}

char *wp_describe_options(const WpOp *op)
{
    GString *help = g_string_new(NULL);
    if (op)
        g_string_append_printf(help, "%s, and put the result on a new layer.\n", op->help);
    else
        g_string_append(help, "A bare word starts a step, and key=value sets an option of that "
                              "step or of the job.\n");
    for (const WpOp *const *each = wp_ops; *each; each++) {
        if (op && op != *each)
            continue;
        g_string_append_printf(help, "\nOptions of %s:\n", (*each)->name);
        wp_params_append_help((*each)->params, help);
    }
    g_string_append(help, "\nOptions of the job:\n");
    wp_params_append_help(wp_job_params, help);
    return g_string_free(help, FALSE);
}

char *wp_describe_values(const WpOp *op)
{
    GString *names = g_string_new(NULL);
    for (guint i = 0; i < wp_op_count_returned_columns(op); i++)
        g_string_append_printf(names, "%s%s", i ? ", " : "", op->columns[i]);
    return g_string_free(names, FALSE);
}
