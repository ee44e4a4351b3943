#include "swatches.h"

#include "core/algo/drawing/overlay.h"

enum { SIDE = 20, PITCH = SIDE + 3 };

typedef struct {
    const WpRecentColors *recent;
    WpColorFunc *chosen;
    void *data;
} Swatches;

static gboolean paint(void *data, cairo_t *cairo)
{
    const Swatches *swatches = data;
    cairo_set_line_width(cairo, 1);
    for (int i = 0; i < WP_RECENT_COLORS; i++) {
        WpPixel color = wp_pixel_of_color(swatches->recent->colors[i]);
        cairo_rectangle(cairo, i * PITCH + 0.5, 0.5, SIDE - 1, SIDE - 1);
        cairo_set_source_rgba(cairo, color.r, color.g, color.b, color.a);
        cairo_fill_preserve(cairo);
        cairo_set_source_rgba(cairo, 0.5, 0.5, 0.5, 0.6);
        cairo_stroke(cairo);
    }
    return TRUE;
}

static gboolean on_press(const Swatches *swatches, GdkEventButton *event)
{
    int index = (int)event->x / PITCH;
    if (index < WP_RECENT_COLORS && swatches->recent->colors[index])
        swatches->chosen(swatches->data, swatches->recent->colors[index]);
    return TRUE;
}

GtkWidget *wp_swatches_new(const WpRecentColors *recent, WpColorFunc *chosen, void *data)
{
    GtkWidget *area = gtk_drawing_area_new();
    Swatches *swatches = g_new(Swatches, 1);
    *swatches = (Swatches){recent, chosen, data};
    wp_widget_own(area, swatches, g_free);
    gtk_widget_set_size_request(area, WP_RECENT_COLORS * PITCH, SIDE);
    gtk_widget_add_events(area, GDK_BUTTON_PRESS_MASK);
    g_signal_connect_swapped(area, "button-press-event", G_CALLBACK(on_press), swatches);
    wp_connect_painter(area, paint, swatches);
    return area;
}
