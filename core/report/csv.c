#include "report.h"

bool wp_report_is_csv(const char *path)
{
    g_autofree char *lower_case = g_ascii_strdown(path ? path : "", -1);
    return g_str_has_suffix(lower_case, ".csv");
}

GString *wp_csv_new(const WpOp *op)
{
    g_autofree char *columns = g_strjoinv(",", (char **)op->columns);
    GString *csv = g_string_new(NULL);
    g_string_printf(csv, "source,%s\n", columns);
    return csv;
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

void wp_csv_append(GString *csv, const WpOp *op, const char *source, const GArray *list)
{
    g_autofree char *name = to_csv_text(source);
    for (guint at = 0; at < list->len;) {
        g_string_append(csv, name);
        for (guint column = 0; column < wp_op_count_columns(op); column++) {
            char number[G_ASCII_DTOSTR_BUF_SIZE];
            g_ascii_formatd(number, sizeof number, "%.9g", g_array_index(list, double, at++));
            g_string_append_printf(csv, ",%s", number);
        }
        g_string_append_c(csv, '\n');
    }
}
