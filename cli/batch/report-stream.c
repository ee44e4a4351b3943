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

/* The header is written before any file has been opened. */
static bool may_have_fits(const WpFileList *list)
{
    for (guint i = 0; i < list->items->len; i++) {
        g_autofree char *name = wp_path_unpacked_name(wp_file_list_item(list, i)->input);
        const WpFileFormat *format = wp_file_format_of_name(name);
        if (!format || format == &wp_file_formats[WP_FILE_FITS])
            return true;
    }
    return false;
}

bool wp_report_stream_open(WpReportStream *stream, const WpBatchContext *context, GError **error)
{
    const WpRecipe *recipe = context->recipe;
    const char *path = recipe->job.values[WP_JOB_REPORT].text;
    if (!path)
        return true;
    if (!g_str_equal(path, WP_STANDARD_OUTPUT) && !(stream->file = wp_atomic_file_new(path, error)))
        return false;
    stream->report = wp_report_new(recipe);
    stream->report->table.has_files = may_have_fits(context->list);
    stream->report->table.has_pages = context->arguments->takes_all_pages;
    wp_report_choose_form(stream->report, recipe);
    stream->report->line_end = "\n";
    g_string_printf(stream->report->entries, "{\"%s\":[", stream->report->key);
    return true;
}

/* `page` is NULL for a file that has none. */
static void add_entry(WpReportStream *stream, const WpOutcome *outcome, const WpPage *page,
                      int number)
{
    const WpItem *item = outcome->item;
    if (stream->report->rows)
        return wp_report_note(stream->report, item->input, number, page ? page->result : NULL);
    JsonObject *entry =
        wp_report_describe(stream->report, item->input, WP_NO_LAYER, page ? page->result : NULL);
    wp_json_set_text(entry, "error", outcome->fault ? outcome->fault->message : NULL);
    wp_json_set_text(entry, "output", outcome->fault ? NULL : item->output);
    json_object_set_boolean_member(entry, "skipped", item->is_skipped);
    if (page)
        json_object_set_double_member(entry, "white", page->white);
    if (page && stream->report->table.has_pages)
        json_object_set_int_member(entry, "page", number);
    if (page && page->warning)
        wp_json_set_text(entry, "warning", page->warning);
    if (outcome->is_copy)
        json_object_set_boolean_member(entry, "copied", TRUE);
    wp_report_add(stream->report, entry);
}

void wp_report_stream_add(WpReportStream *stream, const WpOutcome *outcome)
{
    if (!stream->report)
        return;
    for (int phase = 0; phase < WP_PHASE_COUNT; phase++)
        wp_report_book(stream->report, phase, outcome->microseconds[phase]);
    for (guint i = 0; i < outcome->pages->len; i++)
        add_entry(stream, outcome, wp_outcome_page(outcome, i), (int)i + 1);
    if (outcome->pages->len == 0)
        add_entry(stream, outcome, NULL, 0);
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
