/* Reads a kernel's rows, from a file as people save it or from an option's text. Where a file has
 * two readings, it says so rather than pick one. */
#include <glib/gi18n-lib.h>

#include "cells.h"
#include "core/base/error.h"
#include "kernel.h"

#define BYTE_ORDER_MARK "\ufeff"

enum { MAX_TITLES = 32, MAX_LINE_BYTES = 1 << 20, QUOTED_BYTES = 40 };

/* A cell that an error may have to name. */
typedef struct {
    int line; /* 0 where there is none */
    char text[QUOTED_BYTES];
} Cell;

/* A line above the rows that holds text. */
typedef struct {
    Cell word;
    int words, numbers; /* between separators of any kind */
} Title;

typedef struct {
    bool is_file;
    int line;
    GString *text;
    GPtrArray *cells;

    Title titles[MAX_TITLES];
    int title_count;

    GArray *weights;
    int width, height;
    int first_row_line, first_row_tabs;

    Cell comma, point;  /* the first with each decimal mark */
    bool comma_is_sure; /* no thousands separator, that is */
    Cell pair;          /* the first row that could be one number, such as 0,25 */
    int pairs, pairs_from_zero;
    bool has_padded_pair; /* such as 1,05 */
} Reader;

static void reader_clear(Reader *reader)
{
    g_string_free(reader->text, TRUE);
    g_ptr_array_unref(reader->cells);
    g_array_unref(reader->weights);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reader, reader_clear)

static Reader reader_new(bool is_file)
{
    return (Reader){.is_file = is_file,
                    .text = g_string_new(NULL),
                    .cells = g_ptr_array_new(),
                    .weights = g_array_new(FALSE, FALSE, sizeof(double))};
}

G_GNUC_PRINTF(4, 5)
static bool refuse(const Reader *reader, int line, GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *bytes = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *cause = g_utf8_make_valid(bytes, -1);
    return wp_refuse(error, reader->is_file ? _("line %d: %s") : _("row %d: %s"), line, cause);
}

static void remember(const Reader *reader, Cell *first, const char *text)
{
    if (!first->line) {
        first->line = reader->line;
        g_strlcpy(first->text, text, sizeof first->text);
    }
}

static bool is_digits(const char *text)
{
    return *text && text[strspn(text, "0123456789")] == '\0';
}

static void note_decimal_marks(Reader *reader, const char *cell, char separator)
{
    const char *digits = cell + strspn(cell, "+-"), *comma = strchr(cell, ',');
    if (strchr(cell, '.'))
        remember(reader, &reader->point, cell);
    if (!comma)
        return;
    remember(reader, &reader->comma, cell);
    bool like_thousands = *digits != '0' && comma > digits && comma - digits <= 3 &&
                          strlen(comma + 1) == 3 && is_digits(comma + 1);
    reader->comma_is_sure |= separator == ';' || !like_thousands;
}

static void note_pair(Reader *reader, char separator)
{
    char **cells = (char **)reader->cells->pdata;
    if (separator != ',' || reader->cells->len != 2 || cells[1] != strchr(cells[0], '\0') + 1)
        return;
    const char *whole = cells[0] + strspn(cells[0], "+-");
    if (!is_digits(whole) || !g_ascii_isdigit(*cells[1]) || strchr(cells[1], '.'))
        return;
    g_autofree char *both = g_strjoin(",", cells[0], cells[1], NULL);
    remember(reader, &reader->pair, both);
    reader->pairs++;
    reader->pairs_from_zero += g_str_equal(whole, "0");
    reader->has_padded_pair |= cells[1][0] == '0' && cells[1][1];
}

/* Returns whether the line is a title, and keeps it until the rows' width is known. */
static bool take_title(Reader *reader)
{
    Title title = {0};
    for (guint i = 0; i < reader->cells->len; i++) {
        const char *cell = reader->cells->pdata[i];
        double number;
        if (*cell && !wp_cell_read(cell, &number))
            remember(reader, &title.word, cell);
        g_auto(GStrv) words = g_strsplit_set(cell, " \t,", -1);
        for (char **word = words; *word; word++) {
            title.words += **word != '\0';
            title.numbers += g_ascii_isdigit((*word)[strspn(*word, "+-.([")]);
        }
    }
    if (!title.word.line || reader->title_count == MAX_TITLES)
        return false;
    reader->titles[reader->title_count++] = title;
    return true;
}

/* A first row with a slip in it must not pass for a title. */
static bool check_titles(const Reader *reader, GError **error)
{
    for (int i = 0; i < reader->title_count; i++) {
        const Title *title = &reader->titles[i];
        if (2 * title->numbers >= title->words && title->numbers >= reader->width - 1)
            return refuse(reader, title->word.line, error,
                          _("\"%s\" is not a number. If this line is a title, start it with #"),
                          title->word.text);
    }
    return true;
}

static bool read_weights(Reader *reader, char separator, GError **error)
{
    for (guint i = 0; i < reader->cells->len; i++) {
        const char *cell = reader->cells->pdata[i];
        double weight;
        if (!*cell)
            return refuse(reader, reader->line, error, _("cell %u is empty; write 0"), i + 1);
        if (!wp_cell_read(cell, &weight) || (!reader->is_file && strchr(cell, ',')))
            return refuse(reader, reader->line, error, _("\"%.*s\" is not a number"), QUOTED_BYTES,
                          cell);
        if (!(fabs(weight) <= WP_KERNEL_MAX_WEIGHT))
            return refuse(reader, reader->line, error,
                          _("\"%.*s\" is not a number from -1e30 to 1e30"), QUOTED_BYTES, cell);
        note_decimal_marks(reader, cell, separator);
        g_array_append_val(reader->weights, weight);
    }
    note_pair(reader, separator);
    return true;
}

/* `tabs` counts those before the last cell. */
static bool read_row(Reader *reader, char separator, int tabs, GError **error)
{
    int width = (int)reader->cells->len;
    if (width > WP_KERNEL_MAX_SIDE)
        return refuse(reader, reader->line, error, _("%d values, but a row holds at most %d"),
                      width, WP_KERNEL_MAX_SIDE);
    if (++reader->height > WP_KERNEL_MAX_SIDE)
        return refuse(reader, reader->line, error, _("a kernel has at most %d rows"),
                      WP_KERNEL_MAX_SIDE);
    if (!read_weights(reader, separator, error))
        return false;

    if (reader->height == 1) {
        reader->width = width;
        reader->first_row_line = reader->line;
        reader->first_row_tabs = tabs;
        return check_titles(reader, error);
    }
    if (width != reader->width)
        return refuse(reader, reader->line, error,
                      reader->is_file ? _("the row has a width of %d, but line %d has %d")
                                      : _("the row has a width of %d, but row %d has %d"),
                      width, reader->first_row_line, reader->width);
    /* Blanks may repeat, which would hide the empty cells of a spreadsheet. */
    if (separator == ' ' && tabs != reader->first_row_tabs &&
        MAX(tabs, reader->first_row_tabs) >= width)
        return refuse(reader, reader->line, error,
                      _("the tabs differ from those of the first row; write 0 in empty cells, and "
                        "one tab between cells"));
    return true;
}

static int count_inner_tabs(const char *line)
{
    int seen = 0, inner = 0;
    for (; *line && *line != '#'; line++) {
        if (*line == '\t')
            seen++;
        else if (*line != ' ')
            inner = seen;
    }
    return inner;
}

static bool read_line(Reader *reader, const char *bytes, size_t length, GError **error)
{
    reader->line++;
    if (memchr(bytes, '\0', length))
        return refuse(reader, reader->line, error, _("this is not plain text; save it as UTF-8"));
    if (length >= MAX_LINE_BYTES)
        return refuse(reader, reader->line, error, _("too long for a row of at most %d values"),
                      WP_KERNEL_MAX_SIDE);

    g_string_append_len(g_string_truncate(reader->text, 0), bytes, (gssize)length);
    const char *start = reader->text->str + strspn(reader->text->str, " \t");
    if (*start == '%' || g_str_has_prefix(start, "//"))
        return true;
    int tabs = count_inner_tabs(reader->text->str);
    char separator = wp_cells_split(reader->text, reader->cells);
    if (reader->cells->len == 0 || (reader->is_file && reader->height == 0 && take_title(reader)))
        return true;
    return read_row(reader, separator, tabs, error);
}

static bool read_lines(Reader *reader, const char *at, const char *end, GError **error)
{
    while (at < end) {
        const char *stop = at;
        while (stop < end && stop - at < MAX_LINE_BYTES && *stop != '\n' && *stop != '\r' &&
               (reader->is_file || *stop != ';'))
            stop++;
        if (!read_line(reader, at, stop - at, error))
            return false;
        at = stop + (stop < end) + (end - stop > 1 && stop[0] == '\r' && stop[1] == '\n');
    }
    return true;
}

static bool check_commas(const Reader *reader, GError **error)
{
    const Cell *comma = &reader->comma, *point = &reader->point, *pair = &reader->pair;
    if (comma->line && point->line)
        return refuse(reader, comma->line, error,
                      _("\"%s\" has a decimal comma, but \"%s\" on line %d a point; use one mark, "
                        "and no thousands separators"),
                      comma->text, point->text, point->line);
    if (comma->line && !reader->comma_is_sure)
        return refuse(reader, comma->line, error,
                      _("the comma in \"%s\" could mark decimals or thousands; write a decimal "
                        "point, or leave it out"),
                      comma->text);
    if (reader->is_file && reader->pairs == reader->height &&
        (reader->has_padded_pair || reader->pairs_from_zero == reader->height))
        return refuse(reader, pair->line, error,
                      _("\"%s\" could be one number or two; write a decimal point, or put a space "
                        "after the comma"),
                      pair->text);
    return true;
}

static WpKernel *finish(Reader *reader, GError **error)
{
    if (reader->height == 0) {
        if (!check_titles(reader, error))
            return NULL;
        if (reader->title_count)
            refuse(reader, reader->titles[0].word.line, error,
                   _("\"%s\" is not a number, and no row of numbers follows"),
                   reader->titles[0].word.text);
        else
            refuse(reader, MAX(reader->line, 1), error, _("the kernel is empty"));
        return NULL;
    }
    return check_commas(reader, error) ? wp_kernel_new(reader->width, reader->height,
                                                       g_array_steal(reader->weights, NULL), error)
                                       : NULL;
}

WpKernel *wp_kernel_read_table(const char *bytes, size_t length, GError **error)
{
    g_auto(Reader) reader = reader_new(true);
    size_t mark = strlen(BYTE_ORDER_MARK);
    size_t start = length >= mark && memcmp(bytes, BYTE_ORDER_MARK, mark) == 0 ? mark : 0;
    bool read = length == 0 || read_lines(&reader, bytes + start, bytes + length, error);
    return read ? finish(&reader, error) : NULL;
}

WpKernel *wp_kernel_read_inline(const char *text, GError **error)
{
    g_auto(Reader) reader = reader_new(false);
    return read_lines(&reader, text, strchr(text, '\0'), error) ? finish(&reader, error) : NULL;
}
