/* What the command tells on its standard error. */
#pragma once

#include <glib.h>

/* A line after the program's name. It takes the bar away. */
void wp_console_say(const char *format, ...) G_GNUC_PRINTF(1, 2);

typedef struct {
    guint done, total; /* files */
    double reached;    /* the same, with parts of those under way */
} WpBar;

void wp_console_show_bar(WpBar bar, double seconds);
void wp_console_hide_bar(void);
