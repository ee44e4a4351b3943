/* What a dialog remembers of its window. docs/dialogs.md has the format. None of it is the user's
 * work, so a file that cannot be read counts as empty. */
#pragma once

#include <glib.h>

typedef struct WpWindowState WpWindowState;

WpWindowState *wp_window_state_open(const char *path);

/* Saves it, and frees it. */
void wp_window_state_close(WpWindowState *state);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WpWindowState, wp_window_state_close)

int wp_window_state_get(const WpWindowState *state, const char *key, int fallback);
void wp_window_state_set(WpWindowState *state, const char *key, int number);

/* Returns NULL where there is none. */
char *wp_window_state_get_text(const WpWindowState *state, const char *key);
void wp_window_state_set_text(WpWindowState *state, const char *key, const char *text);
