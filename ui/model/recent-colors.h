/* The colours of the bucket tool's last clicks. */
#pragma once

#include "core/recipe/param.h"

enum { WP_RECENT_COLORS = 12 };

/* The latest first, as 0xRRGGBBAA. Zeros follow. */
typedef struct {
    guint32 colors[WP_RECENT_COLORS];
} WpRecentColors;

/* That of a fill's options, if it paints one. */
void wp_recent_colors_note(WpRecentColors *recent, const WpOptions *fill);

/* Hexadecimal numbers, with a space before each. */
WpRecentColors wp_recent_colors_parse(const char *text);
char *wp_recent_colors_to_text(WpRecentColors recent);
