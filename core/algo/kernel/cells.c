#include "cells.h"

#include <string.h>

#define BLANKS " \t"

/* Stands for a comma between quotes until the line is split. */
#define QUOTED_COMMA '\1'

enum { LONGEST_NUMBER = 400 };

/* Word processors and web pages put these in. */
static void replace_typography(GString *line)
{
    static const char *const plain[][2] = {{"\u2212", "-"}, {"\u2013", "-"}, {"\u00a0", " "}};
    for (size_t i = 0; i < G_N_ELEMENTS(plain); i++)
        g_string_replace(line, plain[i][0], plain[i][1], 0);
}

/* Spreadsheets write failed cells as #N/A, #DIV/0! and the like, which are no comments. */
static bool starts_comment(const char *at)
{
    if (*at != '#')
        return false;
    size_t name = strspn(at + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ/0");
    bool shouts = name > 0 && (at[name + 1] == '!' || at[name + 1] == '?');
    return !shouts && !g_str_has_prefix(at, "#N/A");
}

static void drop_quotes_and_comment(char *line)
{
    bool quoted = false;
    char *out = line;
    for (const char *in = line; *in; in++) {
        if (starts_comment(in))
            break;
        if (*in == '"')
            quoted = !quoted;
        else
            *out++ = (char)(quoted && *in == ',' ? QUOTED_COMMA : *in);
    }
    while (out > line && strchr(BLANKS ",;", out[-1]))
        out--;
    *out = '\0';
}

static char find_separator(const char *line)
{
    if (strchr(line, ';'))
        return ';';
    for (const char *at = line + strspn(line, BLANKS); (at = strpbrk(at, BLANKS));) {
        bool follows_comma = at[-1] == ',';
        at += strspn(at, BLANKS);
        if (!follows_comma && *at != ',')
            return ' ';
    }
    return strchr(line, ',') ? ',' : ' ';
}

char wp_cells_split(GString *line, GPtrArray *cells)
{
    if (!g_str_is_ascii(line->str))
        replace_typography(line);
    drop_quotes_and_comment(line->str);
    char separator = find_separator(line->str);
    const char *ends = separator == ' ' ? BLANKS : (char[]){separator, '\0'};

    g_ptr_array_set_size(cells, 0);
    for (char *at = line->str; *at;) {
        char *cell = at + strspn(at, BLANKS);
        at = cell + strcspn(cell, ends);
        if (*at)
            *at++ = '\0';
        g_ptr_array_add(cells, g_strdelimit(g_strchomp(cell), (char[]){QUOTED_COMMA, '\0'}, ','));
    }
    return separator;
}

bool wp_cell_read(const char *cell, double *number)
{
    char text[LONGEST_NUMBER], *end = NULL;
    if (g_strlcpy(text, cell, sizeof text) >= sizeof text || strpbrk(text, "xX")) /* no hex */
        return false;
    *number = g_ascii_strtod(g_strdelimit(text, ",", '.'), &end);
    if (end > text && *end == '/' && g_ascii_isdigit(end[1]))
        *number /= g_ascii_strtod(end + 1, &end);
    return end > text && *end == '\0';
}
