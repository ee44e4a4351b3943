#include "window.h"

char *wp_settings_path(const char *dialog, const char *suffix)
{
    return g_strdup_printf("%s/warpaint/%s.%s", gimp_directory(), dialog, suffix);
}

void wp_window_restore_size(GtkWidget *window, const WpWindowState *state, int width, int height)
{
    GdkRectangle screen = wp_monitor_area(window);
    width = wp_window_state_get(state, "width", width);
    height = wp_window_state_get(state, "height", height);
    gtk_window_set_default_size(GTK_WINDOW(window), CLAMP(width, 1, screen.width),
                                CLAMP(height, 1, screen.height));
}

void wp_window_remember_size(GtkWidget *window, WpWindowState *state)
{
    int width = 0, height = 0;
    gtk_window_get_size(GTK_WINDOW(window), &width, &height);
    wp_window_state_set(state, "width", width);
    wp_window_state_set(state, "height", height);
}

static void on_switched(GObject *widget, GParamSpec *property, WpWindowState *state)
{
    gboolean is_on = FALSE;
    g_object_get(widget, property->name, &is_on, NULL);
    wp_window_state_set(state, g_object_get_data(widget, "state-key"), is_on);
}

void wp_remember_switch(GtkWidget *widget, const char *property, WpWindowState *state,
                        const char *key, bool fallback)
{
    g_autofree char *signal = g_strconcat("notify::", property, NULL);
    g_object_set(widget, property, wp_window_state_get(state, key, fallback) != 0, NULL);
    g_object_set_data(G_OBJECT(widget), "state-key", (void *)key);
    g_signal_connect(widget, signal, G_CALLBACK(on_switched), state);
}
