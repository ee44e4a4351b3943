#include "report.h"

enum { REPORT_VERSION = 1, MAX_KERNEL_CHARACTERS = 4096 };

struct WpReport {
    JsonObject *root;
    GString *csv;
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
    report->csv = g_string_new(NULL);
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
    if (!report)
        return;
    json_object_unref(report->root);
    g_string_free(report->csv, TRUE);
    g_free(report);
}

void wp_report_book(WpReport *report, WpPhase phase, gint64 microseconds)
{
    report->microseconds[phase] += microseconds;
    store_times(report);
}

void wp_report_lap(WpReport *report, WpPhase phase)
{
    gint64 now = g_get_monotonic_time();
    wp_report_book(report, phase, now - report->last_lap);
    report->last_lap = now;
}

void wp_json_set_text(JsonObject *object, const char *key, const char *text)
{
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
    json_object_set_string_member(object, key, valid);
}

char *wp_json_to_text(JsonObject *object, bool pretty)
{
    g_autoptr(JsonNode) node = json_node_init_object(json_node_alloc(), object);
    return json_to_string(node, pretty);
}

static void set_option(JsonObject *object, const WpParam *param, const WpValue *value)
{
    if (param->type == WP_PARAM_FLOAT && !value->is_auto) {
        json_object_set_double_member(object, param->name, value->number);
    } else if (param->type == WP_PARAM_INT && !value->is_auto) {
        json_object_set_int_member(object, param->name, (gint64)value->number);
    } else {
        g_autofree char *text = wp_value_to_short_text(param, value, MAX_KERNEL_CHARACTERS);
        wp_json_set_text(object, param->name, text);
    }
}

static JsonArray *describe_list(const WpStep *step)
{
    JsonArray *rows = json_array_new();
    for (guint at = 0; at < step->list->len;) {
        JsonObject *row = json_object_new();
        for (const char *const *column = step->op->columns; *column; column++)
            json_object_set_double_member(row, *column, g_array_index(step->list, double, at++));
        json_array_add_object_element(rows, row);
    }
    return rows;
}

/* A spreadsheet would run a name that starts like a formula, unless an apostrophe comes first. */
static char *to_csv_text(const char *text)
{
    GString *cell = g_string_new(text);
    g_string_replace(cell, "\"", "\"\"", 0);
    char first = text[strspn(text, " \t\r\n")];
    g_string_prepend(cell, first && strchr("=+-@", first) ? "\"'" : "\"");
    return g_string_free(g_string_append_c(cell, '"'), FALSE);
}

void wp_csv_append(GString *csv, const char *source, const WpStep *step)
{
    if (csv->len == 0) {
        g_autofree char *columns = g_strjoinv(",", (char **)step->op->columns);
        g_string_printf(csv, "source,%s\n", columns);
    }
    g_autofree char *name = to_csv_text(source);
    for (guint at = 0; at < step->list->len;) {
        g_string_append(csv, name);
        for (guint column = 0; column < wp_op_count_columns(step->op); column++) {
            char number[G_ASCII_DTOSTR_BUF_SIZE];
            g_ascii_formatd(number, sizeof number, "%.9g", g_array_index(step->list, double, at++));
            g_string_append_printf(csv, ",%s", number);
        }
        g_string_append_c(csv, '\n');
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
    for (int i = 0; i < WP_MAX_NUMBERS && step->op->numbers[i]; i++) {
        double number = step->numbers[i];
        if (number == floor(number))
            json_object_set_int_member(object, step->op->numbers[i], (gint64)number);
        else if (!isnan(number))
            json_object_set_double_member(object, step->op->numbers[i], number);
    }
    if (step->list)
        json_object_set_array_member(object, step->op->list, describe_list(step));
    return object;
}

void wp_report_note_device(WpReport *report, const WpResult *result)
{
    JsonObject *root = report->root;
    const char *earlier = json_object_get_string_member(root, "device");
    bool mixed = earlier && !g_str_equal(earlier, result->device);
    json_object_set_string_member(root, "device", mixed ? "mixed" : result->device);
    if (!mixed || !g_str_equal(result->device, "cpu"))
        json_object_set_string_member(root, "device_name", result->device_name);
    if (result->is_resident)
        json_object_set_boolean_member(root, "resident", TRUE);
    if (result->notice)
        json_object_set_string_member(root, "notice", result->notice);
}

JsonObject *wp_report_describe(const char *source, int layer, const WpResult *result)
{
    JsonArray *steps = json_array_new();
    for (guint i = 0; result && i < result->recipe->steps->len; i++)
        json_array_add_object_element(steps, describe_step(wp_recipe_step(result->recipe, i)));
    JsonObject *entry = json_object_new();
    wp_json_set_text(entry, "source", source);
    json_object_set_int_member(entry, "layer", layer);
    json_object_set_null_member(entry, "error");
    json_object_set_array_member(entry, "steps", steps);
    return entry;
}

void wp_report_add(WpReport *report, const char *source, int layer, const WpResult *result)
{
    const WpStep *listing = wp_recipe_listing_step(result->recipe);
    if (listing)
        wp_csv_append(report->csv, source, listing);
    json_array_add_object_element(json_object_get_array_member(report->root, "results"),
                                  wp_report_describe(source, layer, result));
    wp_report_note_device(report, result);
}

JsonObject *wp_report_root(const WpReport *report)
{
    return report->root;
}

char *wp_report_to_json(const WpReport *report, bool pretty)
{
    return wp_json_to_text(report->root, pretty);
}

char *wp_report_to_csv(const WpReport *report)
{
    return g_strdup(report->csv->str);
}
