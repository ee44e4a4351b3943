/* What GTK 2 and 3, and their libgimpui, do in different ways. Each has its own toolkit.c. */
#pragma once

#include "core/recipe/param.h"
#include "version.h"

#include <libgimp/gimpui.h>

typedef gboolean WpPaintFunc(void *data, cairo_t *cairo);

void wp_toolkit_init(void);

GtkWidget *wp_hbox_new(int spacing);
GtkWidget *wp_vbox_new(int spacing);

GtkWidget *wp_grid_new(void);
void wp_grid_attach(GtkWidget *grid, GtkWidget *cell, int column, int row);

/* Adds `column` to the viewport of a scroller, in which it is at least `width` wide and has `gap`
 * to its right. */
void wp_add_column(GtkWidget *viewport, GtkWidget *column, int width, int gap);

/* Adds what an expander hides, `gap` below its title. */
void wp_add_expanded(GtkWidget *expander, GtkWidget *child, int gap);

/* A slider, and a box in which any number that the parameter allows can be typed. */
GtkWidget *wp_slider_new(const WpParam *param, GtkSpinButton **box);

/* It signals color-changed. Colours are 0xRRGGBBAA. */
GtkWidget *wp_color_button_new(const char *title, int width, int height);
void wp_color_button_set(GtkWidget *button, guint32 bits);
guint32 wp_color_button_get(GtkWidget *button);

/* `chosen` takes `data` as its first argument. */
GtkWidget *wp_pattern_button_new(const char *title, GCallback chosen, void *data);
void wp_pattern_button_set(GtkWidget *button, const char *name);
char *wp_pattern_button_get(GtkWidget *button);

/* A GimpIntComboBox of the IDs of the image's layers. It keeps the pointer. */
GtkWidget *wp_layer_combo_new(WpDocument *image);

/* Small windows that go when `owner` does. */
GtkWidget *wp_name_box_new(GtkWidget *owner, const char *title, const char *question,
                           const char *name, GimpQueryStringCallback answered, void *data);
GtkWidget *wp_confirmation_new(GtkWidget *owner, const char *title, const char *question,
                               const char *verb, GimpQueryBooleanCallback answered, void *data);

void wp_menu_pop_up(GtkMenu *menu);

/* For desktops that put OK before Cancel. */
void wp_dialog_set_other_order(GtkWidget *dialog, int *responses, int count);

/* Of the monitor that shows the image. */
GdkRectangle wp_monitor_area(GtkWidget *window);

void wp_set_cursor(GdkWindow *window, GdkCursorType type);

/* An area has one painter. */
void wp_connect_painter(GtkWidget *area, WpPaintFunc *paint, void *data);
void wp_paint_now(GtkWidget *area);

double wp_next_zoom(GimpZoomType direction, double zoom);

/* For 8-bit RGBA; NULL where it would change nothing. */
GimpColorTransform *wp_monitor_transform_new(GtkWidget *area, GimpColorProfile *profile);
