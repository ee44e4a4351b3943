#include "report-stream.h"

#include <stdio.h>

static void drain(WpReportStream *stream, bool is_end)
{
    g_autofree char *text = wp_report_drain(stream->report, is_end);
    if (stream->file)
        wp_atomic_file_write(stream->file, text, (gint64)strlen(text));
    else
        (void)fputs(text, stdout);
}

bool wp_report_stream_open(WpReportStream *stream, const WpRecipe *recipe, GError **error)
{
    const char *path = recipe->job.values[WP_JOB_REPORT].text;
    if (!path)
        return true;
    if (!g_str_equal(path, WP_STANDARD_OUTPUT) && !(stream->file = wp_atomic_file_new(path, error)))
        return false;
    stream->report = wp_report_new(recipe);
    stream->report->line_end = "\n";
    g_string_printf(stream->report->entries, "{\"%s\":[", stream->report->key);
    return true;
}

static void add_entry(WpReportStream *stream, const WpOutcome *outcome)
{
    const WpItem *item = outcome->item;
    JsonObject *entry =
        wp_report_describe(stream->report, item->input, WP_NO_LAYER, outcome->result);
    wp_json_set_text(entry, "error", outcome->fault ? outcome->fault->message : NULL);
    wp_json_set_text(entry, "output", outcome->fault ? NULL : item->output);
    json_object_set_boolean_member(entry, "skipped", item->is_skipped);
    if (outcome->result)
        json_object_set_double_member(entry, "white", outcome->white);
    wp_report_add(stream->report, entry);
}

void wp_report_stream_add(WpReportStream *stream, const WpOutcome *outcome)
{
    if (!stream->report)
        return;
    for (int phase = 0; phase < WP_PHASE_COUNT; phase++)
        wp_report_book(stream->report, phase, outcome->microseconds[phase]);
    if (stream->report->rows)
        wp_report_note(stream->report, outcome->item->input, outcome->result);
    else
        add_entry(stream, outcome);
    drain(stream, false);
}

bool wp_report_stream_finish(WpReportStream *stream, GError **error)
{
    if (stream->report)
        drain(stream, true);
    return !stream->file || wp_atomic_file_commit(stream->file, error);
}

void wp_report_stream_clear(WpReportStream *stream)
{
    g_clear_pointer(&stream->report, wp_report_free);
    g_clear_pointer(&stream->file, wp_atomic_file_free);
}
