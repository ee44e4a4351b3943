#include "record.h"

#include <stdio.h>

struct WpRecord {
    WpReport *summary;  /* NULL where no report is wanted */
    WpAtomicFile *file; /* NULL for the standard output, whose faults main() reports */
    GString *csv;       /* the heading; NULL for JSON */
    guint count;
};

static void emit(WpRecord *record, const char *text)
{
    if (record->file)
        wp_atomic_file_write(record->file, text, (gint64)strlen(text));
    else
        (void)fputs(text, stdout);
}

WpRecord *wp_record_new(const WpRecipe *recipe, GError **error)
{
    g_autoptr(WpRecord) record = g_new0(WpRecord, 1);
    const char *path = recipe->job.values[WP_JOB_REPORT].text;
    if (!path)
        return g_steal_pointer(&record);
    bool is_file = !g_str_equal(path, WP_STANDARD_OUTPUT);
    record->file = is_file ? wp_atomic_file_new(path, error) : NULL;
    if (is_file && !record->file)
        return NULL;
    record->summary = wp_report_new();
    if (wp_report_is_csv(path)) {
        g_autoptr(GArray) none = g_array_new(FALSE, FALSE, sizeof(double));
        record->csv = g_string_new(NULL);
        wp_csv_append(record->csv, "",
                      &(WpStep){.op = wp_recipe_listing_step(recipe)->op, .list = none});
    }
    emit(record, record->csv ? record->csv->str : "{\"results\":[");
    return g_steal_pointer(&record);
}

void wp_record_free(WpRecord *record)
{
    wp_report_free(record->summary);
    g_clear_pointer(&record->file, wp_atomic_file_free);
    if (record->csv)
        g_string_free(record->csv, TRUE);
    g_free(record);
}

static void emit_rows(WpRecord *record, const WpOutcome *outcome)
{
    gsize heading = record->csv->len;
    g_autofree char *source = g_utf8_make_valid(outcome->item->input, -1);
    wp_csv_append(record->csv, source, wp_recipe_listing_step(outcome->result->recipe));
    emit(record, record->csv->str + heading);
    g_string_truncate(record->csv, heading);
}

/* Each file has a line, for grep's sake. */
static void emit_entry(WpRecord *record, const WpOutcome *outcome)
{
    const WpItem *item = outcome->item;
    g_autoptr(JsonObject) entry = wp_report_describe(item->input, WP_NO_LAYER, outcome->result);
    wp_json_set_text(entry, "error", outcome->fault ? outcome->fault->message : NULL);
    wp_json_set_text(entry, "output", outcome->fault ? NULL : item->output);
    json_object_set_boolean_member(entry, "skipped", item->is_skipped);
    if (outcome->result)
        json_object_set_double_member(entry, "white", outcome->white);
    g_autofree char *text = wp_json_to_text(entry, false);
    emit(record, record->count++ > 0 ? ",\n" : "\n");
    emit(record, text);
}

void wp_record_add(WpRecord *record, const WpOutcome *outcome)
{
    if (!record->summary)
        return;
    for (int phase = 0; phase < WP_PHASE_COUNT; phase++)
        wp_report_book(record->summary, phase, outcome->microseconds[phase]);
    if (outcome->result)
        wp_report_note_device(record->summary, outcome->result);
    if (!record->csv)
        emit_entry(record, outcome);
    else if (outcome->result)
        emit_rows(record, outcome);
}

bool wp_record_finish(WpRecord *record, GError **error)
{
    if (record->summary && !record->csv) {
        json_object_remove_member(wp_report_root(record->summary), "results");
        g_autofree char *summary = wp_report_to_json(record->summary, false);
        g_autofree char *ending = g_strdup_printf("\n],%s\n", summary + strlen("{"));
        emit(record, ending);
    }
    return !record->file || wp_atomic_file_commit(record->file, error);
}
