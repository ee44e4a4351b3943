/* What the dialogs' windows have in common. */
#pragma once

#include "ui/model/window-state.h"
#include "widgets.h"

/* Of a dialog's file in GIMP's profile. */
char *wp_settings_path(const char *dialog, const char *suffix);

/* The size that it last had, or else `width` by `height`, as far as the screen holds that. */
void wp_window_restore_size(GtkWidget *window, const WpWindowState *state, int width, int height);
void wp_window_remember_size(GtkWidget *window, WpWindowState *state);

/* Keeps a widget's boolean property in `state`, which outlives the widget. `key` is static. */
void wp_remember_switch(GtkWidget *widget, const char *property, WpWindowState *state,
                        const char *key, bool fallback);
