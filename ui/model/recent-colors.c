#include "recent-colors.h"

#include "core/ops/fill.h"

void wp_recent_colors_note(WpRecentColors *recent, const WpOptions *fill)
{
    guint32 color = (guint32)wp_options_named(fill, "color")->number;
    if (!color || !wp_fill_is_seeded(fill) || wp_options_named(fill, "erase")->number != 0)
        return;
    int at = 0;
    while (at + 1 < WP_RECENT_COLORS && recent->colors[at] != color)
        at++;
    memmove(recent->colors + 1, recent->colors, at * sizeof color);
    recent->colors[0] = color;
}

WpRecentColors wp_recent_colors_parse(const char *text)
{
    WpRecentColors recent = {0};
    for (int i = 0; text && i < WP_RECENT_COLORS; i++)
        recent.colors[i] = (guint32)g_ascii_strtoull(text, (char **)&text, 16);
    return recent;
}

char *wp_recent_colors_to_text(WpRecentColors recent)
{
    GString *text = g_string_new(NULL);
    for (int i = 0; i < WP_RECENT_COLORS && recent.colors[i]; i++)
        g_string_append_printf(text, " %08x", recent.colors[i]);
    return g_string_free(text, FALSE);
}
