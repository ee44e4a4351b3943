/* Small helpers that the parts of a dialog share. */
#pragma once

#include "core/recipe/recipe.h"
#include "ui/toolkit.h"

/* The steps of GIMP's own dialogs. */
enum { WP_GAP = 6, WP_MARGIN = 12 };

/* A function to call, with its argument. */
typedef struct {
    void (*call)(void *data);
    void *data;
} WpNotify;

static inline void wp_notify(WpNotify notify)
{
    notify.call(notify.data);
}

/* Marks a letter of `label` that `taken` lacks, and adds it there. Choosing them here keeps them
 * apart in every language. */
char *wp_with_mnemonic(const char *label, GString *taken);

/* Adds the mnemonic that a label has already. */
void wp_reserve_mnemonic(const char *label, GString *taken);

/* The callbacks take `data` as their first argument. */
GtkWidget *wp_icon_button_new(const char *icon, const char *tip, GCallback clicked, void *data);
GtkWidget *wp_text_button_new(const char *label, const char *tip, GString *taken, GCallback clicked,
                              void *data);

GtkWidget *wp_label_new(const char *text);
GtkWidget *wp_caption_new(const char *label, GtkWidget *target, GString *taken); /* with a colon */

/* A line in italics that takes no room while it has no text. */
GtkWidget *wp_hint_new(void);
void wp_hint_set(GtkWidget *hint, const char *text);

GtkWidget *wp_scroller_new(GtkWidget *view, int height);

/* It scrolls only down, and is as wide as `column` wants, or else `width`. */
GtkWidget *wp_column_scroller_new(GtkWidget *column, int width);

/* These return `child`. */
GtkWidget *wp_pack(GtkWidget *box, GtkWidget *child);
GtkWidget *wp_pack_wide(GtkWidget *box, GtkWidget *child);

/* The widget frees `data` when it goes. wp_widget_state() gives it back. */
void wp_widget_own(GtkWidget *widget, void *data, GDestroyNotify destroy);
void *wp_widget_state(GtkWidget *widget);

void wp_show_error(GtkWidget *near, const GError *error);

/* `image` is 8-bit RGBA. */
cairo_surface_t *wp_surface_of(const WpImage *image);
