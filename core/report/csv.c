#include "report.h"

bool wp_report_is_csv(const char *path)
{
    g_autofree char *lower_case = g_ascii_strdown(path ? path : "", -1);
    return g_str_has_suffix(lower_case, ".csv");
}

static guint count_cells(WpTable table)
{
    guint count = 0;
    if (table.op->list)
        return wp_op_count_columns(table.op) - (table.has_files ? 0 : table.op->file_columns);
    while (count < WP_MAX_NUMBERS && table.op->numbers[count])
        count++;
    return count;
}

GString *wp_csv_new(WpTable table)
{
    GString *csv = g_string_new("source");
    for (guint i = 0; i < count_cells(table); i++)
        g_string_append_printf(csv, ",%s",
                               (table.op->list ? table.op->columns : table.op->numbers)[i]);
    return g_string_append(csv, table.has_pages ? ",page\n" : "\n");
}

/* A spreadsheet would run a name that starts like a formula, unless an apostrophe comes first. */
static char *to_csv_text(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *cell = g_string_new(valid);
    g_string_replace(cell, "\"", "\"\"", 0);
    char first = text[strspn(text, " \t\r\n")];
    g_string_prepend(cell, first && strchr("=+-@", first) ? "\"'" : "\"");
    return g_string_free(g_string_append_c(cell, '"'), FALSE);
}

/* Degrees on the sky need more digits than any pixel's value has. */
static void append_row(GString *csv, WpTable table, const char *name, int page, const double *row)
{
    guint count = count_cells(table), plain = count_cells((WpTable){.op = table.op});
    g_string_append(csv, name);
    for (guint i = 0; i < count; i++) {
        char number[G_ASCII_DTOSTR_BUF_SIZE] = "";
        if (row && !isnan(row[i]))
            g_ascii_formatd(number, sizeof number, i < plain ? "%.9g" : "%.12g", row[i]);
        g_string_append_printf(csv, ",%s", number);
    }
    if (table.has_pages)
        g_string_append_printf(csv, ",%.0d", page);
    g_string_append_c(csv, '\n');
}

void wp_csv_append(GString *csv, WpTable table, const char *source, int page,
                   const WpFindings *found)
{
    g_autofree char *name = to_csv_text(source);
    if (!table.op->list)
        return append_row(csv, table, name, page, found ? found->numbers : NULL);
    for (guint at = 0; found && at < found->list->len; at += wp_op_count_columns(table.op))
        append_row(csv, table, name, page, &g_array_index(found->list, double, at));
}
