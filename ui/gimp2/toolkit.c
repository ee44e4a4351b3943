#include "ui/toolkit.h"

#include <glib/gi18n-lib.h>

void wp_toolkit_init(void)
{
    gimp_ui_init("warpaint", TRUE);
}

GtkWidget *wp_hbox_new(int spacing)
{
    return gtk_hbox_new(FALSE, spacing);
}

GtkWidget *wp_vbox_new(int spacing)
{
    return gtk_vbox_new(FALSE, spacing);
}

GtkWidget *wp_grid_new(void)
{
    return gtk_table_new(1, 1, FALSE);
}

void wp_grid_attach(GtkWidget *grid, GtkWidget *cell, int column, int row)
{
    gtk_table_attach(GTK_TABLE(grid), cell, column, column + 1, row, row + 1, GTK_FILL, GTK_FILL, 0,
                     0);
}

static void widen(G_GNUC_UNUSED GtkWidget *column, GtkRequisition *wanted, void *width)
{
    wanted->width = MAX(wanted->width, GPOINTER_TO_INT(width));
}

void wp_add_column(GtkWidget *viewport, GtkWidget *column, int width, int gap)
{
    gtk_container_add(GTK_CONTAINER(viewport), g_object_new(GTK_TYPE_ALIGNMENT, "right-padding",
                                                            gap, "child", column, NULL));
    g_signal_connect_after(column, "size-request", G_CALLBACK(widen), GINT_TO_POINTER(width));
}

void wp_add_expanded(GtkWidget *expander, GtkWidget *child, int gap)
{
    g_object_set(expander, "spacing", gap, "child", child, NULL);
}

GtkWidget *wp_slider_new(const WpParam *param, GtkSpinButton **box)
{
    enum { SCALE_WIDTH = 80, CHARACTERS = 6, GAP = 6 };
    double step = wp_param_step(param);
    GtkWidget *table = gtk_table_new(1, 3, FALSE);
    GtkObject *entry =
        gimp_scale_entry_new(GTK_TABLE(table), 0, 0, "", SCALE_WIDTH, CHARACTERS, param->slider_min,
                             param->slider_min, param->slider_max, step, 10 * step,
                             wp_param_digits(param), FALSE, param->min, param->max, NULL, NULL);
    gtk_widget_destroy(GIMP_SCALE_ENTRY_LABEL(entry));
    gtk_table_set_col_spacing(GTK_TABLE(table), 1, GAP);
    *box = GTK_SPIN_BUTTON(GIMP_SCALE_ENTRY_SPINBUTTON(entry));
    return table;
}

GtkWidget *wp_color_button_new(const char *title, int width, int height)
{
    return gimp_color_button_new(title, width, height, &(GimpRGB){.a = 1},
                                 GIMP_COLOR_AREA_SMALL_CHECKS);
}

void wp_color_button_set(GtkWidget *button, guint32 bits)
{
    GimpRGB color;
    gimp_rgba_set_uchar(&color, bits >> 24, bits >> 16 & 0xff, bits >> 8 & 0xff, bits & 0xff);
    gimp_color_button_set_color(GIMP_COLOR_BUTTON(button), &color);
}

guint32 wp_color_button_get(GtkWidget *button)
{
    GimpRGB color;
    gimp_color_button_get_color(GIMP_COLOR_BUTTON(button), &color);
    return wp_color_bits(&color);
}

GtkWidget *wp_pattern_button_new(const char *title, GCallback chosen, void *data)
{
    GtkWidget *button = gimp_pattern_select_button_new(title, NULL);
    g_signal_connect_swapped(button, "pattern-set", chosen, data);
    return button;
}

void wp_pattern_button_set(GtkWidget *button, const char *name)
{
    gimp_pattern_select_button_set_pattern(GIMP_PATTERN_SELECT_BUTTON(button), name);
}

char *wp_pattern_button_get(GtkWidget *button)
{
    return g_strdup(gimp_pattern_select_button_get_pattern(GIMP_PATTERN_SELECT_BUTTON(button)));
}

static gboolean is_of_image(WpDocument image, G_GNUC_UNUSED WpItem layer, void *wanted)
{
    return image == *(WpDocument *)wanted;
}

GtkWidget *wp_layer_combo_new(WpDocument *image)
{
    return gimp_layer_combo_box_new(is_of_image, image);
}

GtkWidget *wp_name_box_new(GtkWidget *owner, const char *title, const char *question,
                           const char *name, GimpQueryStringCallback answered, void *data)
{
    return gimp_query_string_box(title, owner, NULL, NULL, question, name, G_OBJECT(owner),
                                 "destroy", answered, data);
}

GtkWidget *wp_confirmation_new(GtkWidget *owner, const char *title, const char *question,
                               const char *verb, GimpQueryBooleanCallback answered, void *data)
{
    return gimp_query_boolean_box(title, owner, NULL, NULL, GIMP_ICON_DIALOG_QUESTION, question,
                                  verb, _("_Cancel"), G_OBJECT(owner), "destroy", answered, data);
}

void wp_menu_pop_up(GtkMenu *menu)
{
    gtk_menu_popup(menu, NULL, NULL, NULL, NULL, 0, gtk_get_current_event_time());
}

void wp_dialog_set_other_order(GtkWidget *dialog, int *responses, int count)
{
    gtk_dialog_set_alternative_button_order_from_array(GTK_DIALOG(dialog), count, responses);
}

GdkRectangle wp_monitor_area(GtkWidget *window)
{
    GdkRectangle area;
    gdk_screen_get_monitor_geometry(gtk_widget_get_screen(window), MAX(gimp_monitor_number(), 0),
                                    &area);
    return area;
}

void wp_set_cursor(GdkWindow *window, GdkCursorType type)
{
    GdkCursor *cursor = gdk_cursor_new(type);
    gdk_window_set_cursor(window, cursor);
    gdk_cursor_unref(cursor);
}

static gboolean on_expose(GtkWidget *area, GdkEventExpose *event, void *data)
{
    WpPaintFunc *paint = g_object_get_data(G_OBJECT(area), "painter");
    cairo_t *cairo = gdk_cairo_create(event->window);
    paint(data, cairo);
    cairo_destroy(cairo);
    return TRUE;
}

void wp_connect_painter(GtkWidget *area, WpPaintFunc *paint, void *data)
{
    g_object_set_data(G_OBJECT(area), "painter", paint);
    g_signal_connect(area, "expose-event", G_CALLBACK(on_expose), data);
}

void wp_paint_now(GtkWidget *area)
{
    gtk_widget_queue_draw(area);
    gdk_window_process_updates(gtk_widget_get_window(area), FALSE);
}

double wp_next_zoom(GimpZoomType direction, double zoom)
{
    return gimp_zoom_model_zoom_step(direction, zoom);
}

GimpColorTransform *wp_monitor_transform_new(GtkWidget *area, GimpColorProfile *profile)
{
    g_autoptr(GObject) config = G_OBJECT(gimp_get_color_configuration());
    const Babl *format = babl_format("R'G'B'A u8");
    return gimp_widget_get_color_transform(area, GIMP_COLOR_CONFIG(config), profile, format,
                                           format);
}
