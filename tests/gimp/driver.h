/* Using a dialog as a person would, through xdotool. While one is open, the call that opened it
 * holds the connection to GIMP, so a test must not use libgimp. */
#pragma once

#include <gdk/gdk.h>

#include "fixtures.h"

/* What the plug-in logs each time that it paints the preview. */
typedef struct {
    char what[16]; /* the device that ran; or "source", or "view" for a zoom or a pan */
    int microseconds;
    WpRect area; /* of the source, on the screen */
} Paint;

/* As the menu calls it. Returns after the first status, with the last paint. */
Paint dialog_open(const char *name, gint32 drawable);

/* For a window that has no preview. */
void window_open(const char *name, const char *title);

/* Presses `keys` and waits for the call's end. */
Answer dialog_close(const char *keys);

G_GNUC_PRINTF(1, 2) void xdotool(const char *format, ...);
/* The key that reaches the widget with this label, such as "alt+s". */
const char *key_of(const char *label);

void focus_window(const char *title);

/* The same, and then waits for the status that follows. Returns that, until the next call. */
G_GNUC_PRINTF(1, 2) const char *edit(const char *format, ...);

/* Replaces the focused number, and leaves its box. */
void type_number(const char *text);

void click_at(int x, int y);
Paint last_paint(void);
Paint await_paint(void);

/* As 8-bit RGB. */
WpImage *screenshot(WpRect area);

/* That in the layer's parasite. */
char *stored_recipe(gint32 layer);

/* Asserts that the dialog's layer equals that of a script, and deletes both. */
void assert_as_scripted(Answer answer, gint32 source, const char *recipe);

Answer call_with_last_values(const char *name, gint32 drawable);
void forget_settings(const char *name);

void add_dialog_tests(void);
void add_comfort_tests(void);
void add_bucket_tests(void);
void add_canvas_tests(void);
void add_german_tests(void);
void time_repaints(void);
