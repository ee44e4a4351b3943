#include "report.h"

#include <glib/gstdio.h>
#include <json-glib/json-glib.h>
#include <unistd.h>

enum { REPORT_VERSION = 1 };

struct WpReport {
    JsonObject *root;
    gint64 last_lap;
    gint64 microseconds[WP_PHASE_COUNT];
};

static void store_times(WpReport *report)
{
    static const char *const names[WP_PHASE_COUNT] = {"read", "compute", "write"};
    JsonObject *times = json_object_new();
    /* Eighths are exact in binary, so they print as short decimals. */
    for (int phase = 0; phase < WP_PHASE_COUNT; phase++)
        json_object_set_double_member(times, names[phase],
                                      round((double)report->microseconds[phase] / 125) / 8);
    json_object_set_object_member(report->root, "ms", times);
}

WpReport *wp_report_new(void)
{
    WpReport *report = g_new0(WpReport, 1);
    report->last_lap = g_get_monotonic_time();
    report->root = json_object_new();
    json_object_set_int_member(report->root, "version", REPORT_VERSION);
    json_object_set_null_member(report->root, "device");
    json_object_set_null_member(report->root, "device_name");
    json_object_set_null_member(report->root, "notice");
    json_object_set_boolean_member(report->root, "resident", FALSE);
    store_times(report);
    json_object_set_array_member(report->root, "results", json_array_new());
    return report;
}

void wp_report_free(WpReport *report)
{
    if (report)
        json_object_unref(report->root);
    g_free(report);
}

void wp_report_lap(WpReport *report, WpPhase phase)
{
    gint64 now = g_get_monotonic_time();
    report->microseconds[phase] += now - report->last_lap;
    report->last_lap = now;
    store_times(report);
}

static void set_option(JsonObject *object, const WpParam *param, const WpValue *value)
{
    if (param->type == WP_PARAM_FLOAT && !value->is_auto) {
        json_object_set_double_member(object, param->name, value->number);
    } else if (param->type == WP_PARAM_INT && !value->is_auto) {
        json_object_set_int_member(object, param->name, (gint64)value->number);
    } else {
        g_autofree char *text = wp_value_to_text(param, value);
        json_object_set_string_member(object, param->name, text);
    }
}

static JsonObject *describe_step(const WpStep *step)
{
    JsonObject *object = json_object_new();
    json_object_set_string_member(object, "op", step->op->name);
    for (int i = 0; step->op->params[i].name; i++)
        set_option(object, &step->op->params[i], &step->options.values[i]);
    if (step->method)
        json_object_set_string_member(object, "method", step->method);
    return object;
}

static void note_device(JsonObject *root, const WpResult *result)
{
    const char *earlier = json_object_get_string_member(root, "device");
    bool mixed = earlier && !g_str_equal(earlier, result->device);
    json_object_set_string_member(root, "device", mixed ? "mixed" : result->device);
    if (!mixed || g_str_equal(result->device, "cuda"))
        json_object_set_string_member(root, "device_name", result->device_name);
    if (result->notice)
        json_object_set_string_member(root, "notice", result->notice);
}

void wp_report_add(WpReport *report, const char *source, int layer, const WpResult *result)
{
    JsonArray *steps = json_array_new();
    for (guint i = 0; i < result->recipe->steps->len; i++)
        json_array_add_object_element(steps, describe_step(wp_recipe_step(result->recipe, i)));

    JsonObject *entry = json_object_new();
    json_object_set_string_member(entry, "source", source);
    json_object_set_int_member(entry, "layer", layer);
    json_object_set_null_member(entry, "error");
    json_object_set_array_member(entry, "steps", steps);
    json_array_add_object_element(json_object_get_array_member(report->root, "results"), entry);
    note_device(report->root, result);
}

static char *to_json(const WpReport *report, bool pretty)
{
    g_autoptr(JsonNode) node = json_node_init_object(json_node_alloc(), report->root);
    return json_to_string(node, pretty);
}

char *wp_report_to_json(const WpReport *report)
{
    return to_json(report, false);
}

bool wp_report_check_path(const char *path, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *lower_case = g_ascii_strdown(path, -1);
    const char *cause = NULL;
    if (g_str_has_suffix(lower_case, ".csv"))
        cause = _("these steps make no list for a CSV file; name a .json file");
    else if (g_file_test(path, G_FILE_TEST_IS_DIR))
        cause = _("this is a folder; name a file");
    else if (!g_file_test(folder, G_FILE_TEST_IS_DIR))
        cause = _("its folder does not exist");
    else if (g_access(folder, W_OK) != 0)
        cause = _("its folder is not writable");
    else if (g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR))
        cause = _("this is not an ordinary file");
    if (cause)
        g_set_error(error, WP_ERROR, WP_ERROR_INPUT, "report=%s: %s", path, cause);
    return !cause;
}

bool wp_report_save(const WpReport *report, const char *path, GError **error)
{
    g_autofree char *json = to_json(report, true);
    g_autofree char *text = g_strconcat(json, "\n", NULL);
    return g_file_set_contents(path, text, -1, error);
}
