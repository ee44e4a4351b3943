#include "batch-report.h"

#include "core/files/atomic-file.h"

/* Saving after every file would take time by the square of their number. */
enum { CHECKPOINT_MICROSECONDS = 2 * G_USEC_PER_SEC };

bool wp_batch_report_save(WpBatchReport *batch, GError **error)
{
    g_autofree char *text = wp_report_to_json(batch->report);
    bool is_saved = wp_atomic_file_save(batch->path, text, -1, error);
    batch->saved_at = g_get_monotonic_time();
    return is_saved;
}

bool wp_batch_report_open(WpBatchReport *batch, const char *pattern, const char *recipe,
                          GError **error)
{
    JsonObject *summary = batch->report->summary;
    wp_json_set_text(summary, "status", "unfinished");
    json_object_set_null_member(summary, "error");
    wp_json_set_text(summary, "pattern", pattern);
    wp_json_set_text(summary, "recipe", recipe);
    json_object_set_int_member(summary, "matched", 0);
    json_object_set_int_member(summary, "failed", 0);
    return wp_batch_report_save(batch, error);
}

bool wp_batch_report_begin(WpBatchReport *batch, const WpRecipe *recipe, guint matched,
                           GError **error)
{
    wp_report_choose_form(batch->report, recipe);
    batch->names_layers = wp_options_int(&recipe->job, WP_JOB_SOURCE) == WP_SOURCE_LAYERS;
    json_object_set_int_member(batch->report->summary, "matched", matched);
    return wp_batch_report_save(batch, error);
}

static double number_in(JsonObject *object, const char *name)
{
    return name ? json_object_get_double_member_with_default(object, name, NAN) : NAN;
}

/* The call ran in another process, so its findings come back only as JSON. */
static void add_rows(const WpBatchReport *batch, const char *input, JsonObject *result)
{
    const WpOp *op = batch->report->table.op;
    JsonArray *steps = json_object_get_array_member(result, "steps");
    JsonObject *step = NULL;
    for (guint i = 0; i < json_array_get_length(steps); i++) {
        JsonObject *each = json_array_get_object_element(steps, i);
        step = g_str_equal(json_object_get_string_member(each, "op"), op->name) ? each : step;
    }
    g_autoptr(GArray) list = g_array_new(FALSE, FALSE, sizeof(double));
    WpFindings found = {.list = list};
    for (int i = 0; i < WP_MAX_NUMBERS; i++)
        found.numbers[i] = number_in(step, op->numbers[i]);
    JsonArray *rows = op->list ? json_object_get_array_member(step, op->list) : NULL;
    for (guint i = 0; rows && i < json_array_get_length(rows); i++)
        for (const char *const *column = op->columns; *column; column++)
            g_array_append_vals(
                list, &(double){number_in(json_array_get_object_element(rows, i), *column)}, 1);
    const char *layer = json_object_get_string_member(result, "source");
    g_autofree char *source = g_strjoin(": ", input, batch->names_layers ? layer : NULL, NULL);
    wp_csv_append(batch->report->rows, batch->report->table, source, 0, &found);
}

void wp_batch_report_add(WpBatchReport *batch, const char *input, const char *output,
                         const char *json, const GError *fault)
{
    JsonNode *call = json_from_string(json ? json : "null", NULL);
    JsonArray *results = json && !fault && batch->report->rows
                             ? json_object_get_array_member(json_node_get_object(call), "results")
                             : NULL;
    for (guint i = 0; results && i < json_array_get_length(results); i++)
        add_rows(batch, input, json_array_get_object_element(results, i));
    JsonObject *entry = json_object_new();
    wp_json_set_text(entry, "input", input);
    wp_json_set_text(entry, "output", output);
    wp_json_set_text(entry, "error", fault ? fault->message : NULL);
    json_object_set_member(entry, "report", call);
    wp_report_add(batch->report, entry);
    json_object_set_int_member(batch->report->summary, "failed", batch->failed += fault != NULL);
}

bool wp_batch_report_checkpoint(WpBatchReport *batch, GError **error)
{
    return g_get_monotonic_time() - batch->saved_at < CHECKPOINT_MICROSECONDS ||
           wp_batch_report_save(batch, error);
}

void wp_batch_report_conclude(WpBatchReport *batch, const GError *fault)
{
    wp_json_set_text(batch->report->summary, "status", fault || batch->failed ? "failed" : "ok");
    wp_json_set_text(batch->report->summary, "error", fault ? fault->message : NULL);
}
