#include "report-writer.h"

#include <stdio.h>

struct WpReportWriter {
    WpReport *summary;  /* NULL where no report is wanted */
    WpAtomicFile *file; /* NULL for the standard output, whose faults main() reports */
    GString *csv;       /* the heading; NULL for JSON */
    guint count;
};

static void emit(WpReportWriter *writer, const char *text)
{
    if (writer->file)
        wp_atomic_file_write(writer->file, text, (gint64)strlen(text));
    else
        (void)fputs(text, stdout);
}

WpReportWriter *wp_report_writer_new(const WpRecipe *recipe, GError **error)
{
    g_autoptr(WpReportWriter) writer = g_new0(WpReportWriter, 1);
    const char *path = recipe->job.values[WP_JOB_REPORT].text;
    if (!path)
        return g_steal_pointer(&writer);
    bool is_file = !g_str_equal(path, WP_STANDARD_OUTPUT);
    writer->file = is_file ? wp_atomic_file_new(path, error) : NULL;
    if (is_file && !writer->file)
        return NULL;
    writer->summary = wp_report_new();
    if (wp_report_is_csv(path)) {
        g_autoptr(GArray) none = g_array_new(FALSE, FALSE, sizeof(double));
        writer->csv = g_string_new(NULL);
        wp_csv_append(writer->csv, "",
                      &(WpStep){.op = wp_recipe_listing_step(recipe)->op, .list = none});
    }
    emit(writer, writer->csv ? writer->csv->str : "{\"results\":[");
    return g_steal_pointer(&writer);
}

void wp_report_writer_free(WpReportWriter *writer)
{
    wp_report_free(writer->summary);
    g_clear_pointer(&writer->file, wp_atomic_file_free);
    if (writer->csv)
        g_string_free(writer->csv, TRUE);
    g_free(writer);
}

static void emit_rows(WpReportWriter *writer, const WpOutcome *outcome)
{
    gsize heading = writer->csv->len;
    g_autofree char *source = g_utf8_make_valid(outcome->item->input, -1);
    wp_csv_append(writer->csv, source, wp_recipe_listing_step(outcome->result->recipe));
    emit(writer, writer->csv->str + heading);
    g_string_truncate(writer->csv, heading);
}

/* Each file has a line, for grep's sake. */
static void emit_entry(WpReportWriter *writer, const WpOutcome *outcome)
{
    const WpItem *item = outcome->item;
    g_autoptr(JsonObject) entry = wp_report_describe(item->input, WP_NO_LAYER, outcome->result);
    wp_json_set_text(entry, "error", outcome->fault ? outcome->fault->message : NULL);
    wp_json_set_text(entry, "output", outcome->fault ? NULL : item->output);
    json_object_set_boolean_member(entry, "skipped", item->is_skipped);
    if (outcome->result)
        json_object_set_double_member(entry, "white", outcome->white);
    g_autofree char *text = wp_json_to_text(entry, false);
    emit(writer, writer->count++ > 0 ? ",\n" : "\n");
    emit(writer, text);
}

void wp_report_writer_add(WpReportWriter *writer, const WpOutcome *outcome)
{
    if (!writer->summary)
        return;
    for (int phase = 0; phase < WP_PHASE_COUNT; phase++)
        wp_report_book(writer->summary, phase, outcome->microseconds[phase]);
    if (outcome->result)
        wp_report_note_device(writer->summary, outcome->result);
    if (!writer->csv)
        emit_entry(writer, outcome);
    else if (outcome->result)
        emit_rows(writer, outcome);
}

bool wp_report_writer_finish(WpReportWriter *writer, GError **error)
{
    if (writer->summary && !writer->csv) {
        json_object_remove_member(wp_report_root(writer->summary), "results");
        g_autofree char *summary = wp_report_to_json(writer->summary, false);
        g_autofree char *ending = g_strdup_printf("\n],%s\n", summary + strlen("{"));
        emit(writer, ending);
    }
    return !writer->file || wp_atomic_file_commit(writer->file, error);
}
