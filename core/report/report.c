#include "report.h"

enum { REPORT_VERSION = 1, MAX_KERNEL_CHARACTERS = 4096 };

static void store_times(WpReport *report)
{
    static const char *const names[WP_PHASE_COUNT] = {"read", "compute", "write"};
    JsonObject *times = json_object_new();
    /* Eighths are exact in binary, so they print as short decimals. */
    for (int phase = 0; phase < WP_PHASE_COUNT; phase++)
        json_object_set_double_member(times, names[phase],
                                      round((double)report->microseconds[phase] / 125) / 8);
    json_object_set_object_member(report->summary, "ms", times);
}

WpReport *wp_report_new_bare(const char *key, const char *line_end)
{
    WpReport *report = g_new(WpReport, 1);
    *report = (WpReport){json_object_new(), key, line_end, .entries = g_string_new(NULL)};
    json_object_set_int_member(report->summary, "version", REPORT_VERSION);
    return report;
}

WpReport *wp_report_new(const WpRecipe *recipe)
{
    WpReport *report = wp_report_new_bare("results", "");
    report->last_lap = g_get_monotonic_time();
    json_object_set_null_member(report->summary, "device");
    json_object_set_null_member(report->summary, "device_name");
    json_object_set_null_member(report->summary, "notice");
    json_object_set_boolean_member(report->summary, "resident", FALSE);
    store_times(report);
    wp_report_choose_form(report, recipe);
    return report;
}

void wp_report_free(WpReport *report)
{
    json_object_unref(report->summary);
    g_string_free(report->entries, TRUE);
    if (report->rows)
        g_string_free(report->rows, TRUE);
    g_free(report);
}

void wp_report_choose_form(WpReport *report, const WpRecipe *recipe)
{
    if (wp_report_is_csv(recipe->job.values[WP_JOB_REPORT].text))
        report->table.op = wp_recipe_tabulated_op(recipe);
    if (report->rows)
        g_string_free(report->rows, TRUE);
    report->rows = report->table.op ? wp_csv_new(report->table) : NULL;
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

static JsonArray *describe_list(const WpOp *op, const GArray *list)
{
    JsonArray *rows = json_array_new();
    for (guint at = 0; at < list->len;) {
        JsonObject *row = json_object_new();
        for (const char *const *column = op->columns; *column; column++, at++)
            if (!isnan(g_array_index(list, double, at)))
                json_object_set_double_member(row, *column, g_array_index(list, double, at));
        json_array_add_object_element(rows, row);
    }
    return rows;
}

static JsonObject *describe_step(const WpStep *step, const WpFindings *found)
{
    JsonObject *object = json_object_new();
    json_object_set_string_member(object, "op", step->op->name);
    for (int i = 0; step->op->params[i].name; i++)
        set_option(object, &step->op->params[i], &step->options.values[i]);
    if (found->method)
        json_object_set_string_member(object, "method", found->method);
    for (int i = 0; i < WP_MAX_NUMBERS && step->op->numbers[i]; i++) {
        double number = found->numbers[i];
        if (number == floor(number) && !step->op->tabulates_numbers)
            json_object_set_int_member(object, step->op->numbers[i], (gint64)number);
        else if (!isnan(number))
            json_object_set_double_member(object, step->op->numbers[i], number);
    }
    if (found->warning)
        wp_json_set_text(object, "warning", found->warning);
    if (found->list)
        json_object_set_array_member(object, step->op->list, describe_list(step->op, found->list));
    return object;
}

static void note_device(JsonObject *root, const WpResult *result)
{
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

void wp_report_note(WpReport *report, const char *source, int page, const WpResult *result)
{
    if (result)
        note_device(report->summary, result);
    if (report->rows)
        wp_csv_append(report->rows, report->table, source, page,
                      result ? wp_result_findings_of(result, report->table.op) : NULL);
}

JsonObject *wp_report_describe(WpReport *report, const char *source, int layer,
                               const WpResult *result)
{
    wp_report_note(report, source, 0, result);
    JsonArray *steps = json_array_new();
    for (guint i = 0; result && i < result->recipe->steps->len; i++)
        json_array_add_object_element(
            steps, describe_step(wp_recipe_step(result->recipe, i), &result->findings[i]));
    JsonObject *entry = json_object_new();
    wp_json_set_text(entry, "source", source);
    json_object_set_int_member(entry, "layer", layer);
    json_object_set_null_member(entry, "error");
    json_object_set_array_member(entry, "steps", steps);
    return entry;
}

char *wp_json_to_text(JsonObject *object)
{
    g_autoptr(JsonNode) node = json_node_init_object(json_node_alloc(), object);
    return json_to_string(node, FALSE);
}

void wp_report_add(WpReport *report, JsonObject *entry)
{
    g_autofree char *text = wp_json_to_text(entry);
    g_string_append_printf(report->entries, "%s%s%s", report->count++ ? "," : "", report->line_end,
                           text);
    json_object_unref(entry);
}

char *wp_report_to_json(const WpReport *report)
{
    g_autofree char *summary = wp_json_to_text(report->summary);
    return g_strdup_printf("%.*s,\"%s\":[%s%s]}%s", (int)strlen(summary) - 1, summary, report->key,
                           report->entries->str, report->line_end, report->line_end);
}

char *wp_report_drain(WpReport *report, bool is_end)
{
    g_autofree char *summary = is_end ? wp_json_to_text(report->summary) : NULL;
    if (summary)
        g_string_append_printf(report->entries, "\n],%s\n", summary + strlen("{"));
    char *piece = g_strdup((report->rows ? report->rows : report->entries)->str);
    g_string_truncate(report->entries, 0);
    if (report->rows)
        g_string_truncate(report->rows, 0);
    return piece;
}
