#include "batch-report.h"

#include "core/files/atomic-file.h"
#include "core/report/report.h"

enum { REPORT_VERSION = 1 };

/* Saving after every file would take time by the square of their number. */
enum { CHECKPOINT_MICROSECONDS = 2 * G_USEC_PER_SEC };

struct WpBatchReport {
    char *path, *pattern, *recipe;
    guint matched;
    int failed;
    GString *entries; /* as text, which is far smaller than a tree of a million stars */
    GString *csv;
    const WpOp *csv_op; /* whose list goes into `csv`; NULL where none is wanted */
    bool names_layers;
    gint64 saved_at;
};

/* Leaves the object open for one more member, whose value is text already. */
static void append_open(GString *text, JsonObject *object, const char *last_key)
{
    g_autofree char *json = wp_json_to_text(object, false);
    g_string_append_len(text, json, (gssize)strlen(json) - 1);
    g_string_append_printf(text, ",\"%s\":", last_key);
}

/* The summary has the first line and each file one more, for grep's sake. */
static char *to_json(const WpBatchReport *report, const char *status, const GError *fault)
{
    g_autoptr(JsonObject) summary = json_object_new();
    json_object_set_int_member(summary, "version", REPORT_VERSION);
    wp_json_set_text(summary, "status", status);
    wp_json_set_text(summary, "error", fault ? fault->message : NULL);
    wp_json_set_text(summary, "pattern", report->pattern);
    wp_json_set_text(summary, "recipe", report->recipe);
    json_object_set_int_member(summary, "matched", report->matched);
    json_object_set_int_member(summary, "failed", report->failed);
    GString *text = g_string_new(NULL);
    append_open(text, summary, "files");
    g_string_append_printf(text, "[%s\n]}\n", report->entries->str);
    return g_string_free(text, FALSE);
}

static char *to_final_json(const WpBatchReport *report, const GError *fault)
{
    return to_json(report, fault || report->failed > 0 ? "failed" : "ok", fault);
}

static bool save_unfinished(WpBatchReport *report, GError **error)
{
    g_autofree char *text = to_json(report, "unfinished", NULL);
    bool is_saved = wp_atomic_file_save(report->path, text, -1, error);
    report->saved_at = g_get_monotonic_time();
    return is_saved;
}

WpBatchReport *wp_batch_report_new(const char *path, const char *pattern, const char *recipe,
                                   GError **error)
{
    g_autoptr(WpBatchReport) report = g_new(WpBatchReport, 1);
    *report = (WpBatchReport){.path = g_strdup(path),
                              .pattern = g_strdup(pattern),
                              .recipe = g_strdup(recipe),
                              .entries = g_string_new(NULL),
                              .csv = g_string_new(NULL)};
    return save_unfinished(report, error) ? g_steal_pointer(&report) : NULL;
}

void wp_batch_report_free(WpBatchReport *report)
{
    g_free(report->path);
    g_free(report->pattern);
    g_free(report->recipe);
    g_string_free(report->entries, TRUE);
    g_string_free(report->csv, TRUE);
    g_free(report);
}

static void append_rows(WpBatchReport *report, const char *source, JsonArray *rows)
{
    g_autoptr(GArray) list = g_array_new(FALSE, FALSE, sizeof(double));
    for (guint i = 0; i < json_array_get_length(rows); i++) {
        JsonObject *row = json_array_get_object_element(rows, i);
        for (const char *const *column = report->csv_op->columns; *column; column++) {
            double number = json_object_get_double_member(row, *column);
            g_array_append_val(list, number);
        }
    }
    wp_csv_append(report->csv, source, &(WpStep){.op = report->csv_op, .list = list});
}

bool wp_batch_report_begin(WpBatchReport *report, const WpRecipe *recipe, guint matched,
                           GError **error)
{
    if (wp_report_is_csv(recipe->job.values[WP_JOB_REPORT].text)) {
        report->csv_op = wp_recipe_listing_step(recipe)->op;
        report->names_layers = wp_options_int(&recipe->job, WP_JOB_SOURCE) == WP_SOURCE_LAYERS;
        g_autoptr(JsonArray) none = json_array_new();
        append_rows(report, "", none); /* for the heading, even if every file fails */
    }
    report->matched = matched;
    return save_unfinished(report, error);
}

static JsonArray *find_last_list(JsonObject *result, const char *name)
{
    JsonArray *steps = json_object_get_array_member(result, "steps"), *list = NULL;
    for (guint i = 0; i < json_array_get_length(steps); i++) {
        JsonObject *step = json_array_get_object_element(steps, i);
        if (json_object_has_member(step, name))
            list = json_object_get_array_member(step, name);
    }
    return list;
}

static void append_lists(WpBatchReport *report, const char *input, const char *json)
{
    g_autoptr(JsonNode) root = json_from_string(json, NULL);
    JsonArray *results = json_object_get_array_member(json_node_get_object(root), "results");
    for (guint i = 0; i < json_array_get_length(results); i++) {
        JsonObject *result = json_array_get_object_element(results, i);
        const char *layer = json_object_get_string_member(result, "source");
        g_autofree char *source = g_strjoin(": ", input, report->names_layers ? layer : NULL, NULL);
        append_rows(report, source, find_last_list(result, report->csv_op->list));
    }
}

void wp_batch_report_add(WpBatchReport *report, const char *input, const char *output,
                         const char *json, const GError *fault)
{
    g_autoptr(JsonObject) entry = json_object_new();
    wp_json_set_text(entry, "input", input);
    wp_json_set_text(entry, "output", output);
    wp_json_set_text(entry, "error", fault ? fault->message : NULL);
    g_string_append(report->entries, report->entries->len > 0 ? ",\n" : "\n");
    append_open(report->entries, entry, "report");
    g_string_append_printf(report->entries, "%s}", json ? json : "null");
    if (fault)
        report->failed++;
    else if (json && report->csv_op)
        append_lists(report, input, json);
}

int wp_batch_report_count_failed(const WpBatchReport *report)
{
    return report->failed;
}

bool wp_batch_report_checkpoint(WpBatchReport *report, GError **error)
{
    return g_get_monotonic_time() - report->saved_at < CHECKPOINT_MICROSECONDS ||
           save_unfinished(report, error);
}

bool wp_batch_report_export(const WpBatchReport *report, const char *path, GError **error)
{
    g_autofree char *json = report->csv_op ? NULL : to_final_json(report, NULL);
    return wp_atomic_file_save(path, json ? json : report->csv->str, -1, error);
}

char *wp_batch_report_end(WpBatchReport *report, const GError *fault, GError **error)
{
    g_autofree char *text = to_final_json(report, fault);
    return wp_atomic_file_save(report->path, text, -1, error) ? g_steal_pointer(&text) : NULL;
}
