#include "console.h"

#include <glib/gi18n-lib.h>
#include <stdbool.h>

#define CLEAR_LINE "\r\033[K"

enum { BAR_CELLS = 30, MINUTE = 60 };

static bool has_bar;

void wp_console_hide_bar(void)
{
    if (has_bar)
        g_printerr(CLEAR_LINE);
    has_bar = false;
}

void wp_console_say(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    g_autofree char *bytes = g_strdup_vprintf(format, values);
    va_end(values);

    /* A file's name must not steer the terminal. */
    g_autofree char *text = g_utf8_make_valid(bytes, -1);
    g_autoptr(GString) line = g_string_new(NULL);
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        gunichar letter = g_utf8_get_char(at);
        g_string_append_unichar(line, g_unichar_iscntrl(letter) ? '?' : letter);
    }
    wp_console_hide_bar();
    g_printerr("warpaint: %s\n", line->str);
}

void wp_console_show_bar(WpBar bar, double seconds)
{
    g_autofree char *cells = g_strnfill((gsize)(bar.reached * BAR_CELLS / bar.total), '#');
    g_printerr(CLEAR_LINE "[%-*s] %u/%u", BAR_CELLS, cells, bar.done, bar.total);
    if (bar.reached > 0) {
        int left = (int)MIN(seconds / bar.reached * (bar.total - bar.reached), G_MAXINT);
        g_printerr(_(", %d:%02d left"), left / MINUTE, left % MINUTE);
    }
    has_bar = true;
}
