#include "ui/toolkit.h"

#include <glib/gi18n-lib.h>

void wp_toolkit_init(void)
{
    gimp_ui_init("warpaint");
}

GtkWidget *wp_hbox_new(int spacing)
{
    return gtk_box_new(GTK_ORIENTATION_HORIZONTAL, spacing);
}

GtkWidget *wp_vbox_new(int spacing)
{
    return gtk_box_new(GTK_ORIENTATION_VERTICAL, spacing);
}

GtkWidget *wp_grid_new(void)
{
    return gtk_grid_new();
}

void wp_grid_attach(GtkWidget *grid, GtkWidget *cell, int column, int row)
{
    gtk_grid_attach(GTK_GRID(grid), cell, column, row, 1, 1);
}

void wp_add_column(GtkWidget *viewport, GtkWidget *column, int width, int gap)
{
    g_object_set(gtk_widget_get_parent(viewport), "overlay-scrolling", FALSE, NULL);
    g_object_set(column, "width-request", width, "margin-end", gap, NULL);
    gtk_container_add(GTK_CONTAINER(viewport), column);
}

void wp_add_expanded(GtkWidget *expander, GtkWidget *child, int gap)
{
    gtk_widget_set_margin_top(child, gap);
    gtk_container_add(GTK_CONTAINER(expander), child);
}

/* GIMP's own filters have this widget, which is both. */
GtkWidget *wp_slider_new(const WpParam *param, GtkSpinButton **box)
{
    enum { CHARACTERS = 10 };
    double step = wp_param_step(param);
    GtkWidget *slider = gimp_spin_scale_new(
        gtk_adjustment_new(param->slider_min, param->min, param->max, step, 10 * step, 0), NULL,
        wp_param_digits(param));
    gimp_spin_scale_set_scale_limits(GIMP_SPIN_SCALE(slider), param->slider_min, param->slider_max);
    gtk_entry_set_width_chars(GTK_ENTRY(slider), CHARACTERS);
    *box = GTK_SPIN_BUTTON(slider);
    return slider;
}

GtkWidget *wp_color_button_new(const char *title, int width, int height)
{
    g_autoptr(WpGeglColor) black = gegl_color_new("black");
    return gimp_color_button_new(title, width, height, black, GIMP_COLOR_AREA_SMALL_CHECKS);
}

void wp_color_button_set(GtkWidget *button, guint32 bits)
{
    g_autoptr(WpGeglColor) color = wp_gegl_color_new(bits);
    gimp_color_button_set_color(GIMP_COLOR_BUTTON(button), color);
}

guint32 wp_color_button_get(GtkWidget *button)
{
    g_autoptr(WpGeglColor) color = gimp_color_button_get_color(GIMP_COLOR_BUTTON(button));
    return wp_gegl_color_bits(color);
}

GtkWidget *wp_pattern_button_new(const char *title, GCallback chosen, void *data)
{
    GtkWidget *button = gimp_pattern_chooser_new(title, NULL, NULL);
    g_signal_connect_swapped(button, "resource-set", chosen, data);
    return button;
}

void wp_pattern_button_set(GtkWidget *button, const char *name)
{
    GimpPattern *pattern = gimp_pattern_get_by_name(name);
    if (pattern)
        gimp_resource_chooser_set_resource(GIMP_RESOURCE_CHOOSER(button), GIMP_RESOURCE(pattern));
}

char *wp_pattern_button_get(GtkWidget *button)
{
    GimpResource *pattern = gimp_resource_chooser_get_resource(GIMP_RESOURCE_CHOOSER(button));
    return pattern ? gimp_resource_get_name(pattern) : NULL;
}

static gboolean is_of_image(GimpImage *image, G_GNUC_UNUSED GimpItem *layer, void *wanted)
{
    return image == *(WpDocument *)wanted;
}

GtkWidget *wp_layer_combo_new(WpDocument *image)
{
    return gimp_layer_combo_box_new(is_of_image, image, NULL);
}

GtkWidget *wp_name_box_new(GtkWidget *owner, const char *title, const char *question,
                           const char *name, GimpQueryStringCallback answered, void *data)
{
    return gimp_query_string_box(title, owner, NULL, NULL, question, name, G_OBJECT(owner),
                                 "destroy", answered, data, NULL);
}

GtkWidget *wp_confirmation_new(GtkWidget *owner, const char *title, const char *question,
                               const char *verb, GimpQueryBooleanCallback answered, void *data)
{
    return gimp_query_boolean_box(title, owner, NULL, NULL, GIMP_ICON_DIALOG_QUESTION, question,
                                  verb, _("_Cancel"), G_OBJECT(owner), "destroy", answered, data,
                                  NULL);
}

void wp_menu_pop_up(GtkMenu *menu)
{
    gtk_menu_popup_at_widget(menu, gtk_menu_get_attach_widget(menu), GDK_GRAVITY_SOUTH_WEST,
                             GDK_GRAVITY_NORTH_WEST, NULL);
}

void wp_dialog_set_other_order(GtkWidget *dialog, int *responses, int count)
{
    gimp_dialog_set_alternative_button_order_from_array(GIMP_DIALOG(dialog), count, responses);
}

GdkRectangle wp_monitor_area(GtkWidget *window)
{
    GdkDisplay *display = gtk_widget_get_display(window);
    int number = CLAMP(gimp_monitor_number(), 0, gdk_display_get_n_monitors(display) - 1);
    GdkRectangle area;
    gdk_monitor_get_geometry(gdk_display_get_monitor(display, number), &area);
    return area;
}

void wp_set_cursor(GdkWindow *window, GdkCursorType type)
{
    g_autoptr(GdkCursor) cursor = gdk_cursor_new_for_display(gdk_window_get_display(window), type);
    gdk_window_set_cursor(window, cursor);
}

void wp_connect_painter(GtkWidget *area, WpPaintFunc *paint, void *data)
{
    g_signal_connect_swapped(area, "draw", G_CALLBACK(paint), data);
}

/* With the next frame, since GTK 3 paints only by its clock. */
void wp_paint_now(GtkWidget *area)
{
    gtk_widget_queue_draw(area);
}

double wp_next_zoom(GimpZoomType direction, double zoom)
{
    return gimp_zoom_model_zoom_step(direction, zoom, 0);
}

GimpColorTransform *wp_monitor_transform_new(GtkWidget *area, GimpColorProfile *profile)
{
    g_autoptr(GimpColorConfig) config = gimp_get_color_configuration();
    const Babl *format = babl_format("R'G'B'A u8");
    return gimp_widget_get_color_transform(area, config, profile, format, format, NULL,
                                           GIMP_COLOR_RENDERING_INTENT_RELATIVE_COLORIMETRIC,
                                           FALSE);
}
