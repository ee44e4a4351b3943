#include "status.h"

#include "ui/model/plain-words.h"

enum { BUSY_AFTER_MILLISECONDS = 200, TICK_MILLISECONDS = 100, ICON_SIDE = 16, BAR_WIDTH = 120 };

typedef struct {
    const WpRenderer *renderer;
    GtkWidget *bar, *warning, *label;
    guint timer;
} Status;

static void free_status(void *data)
{
    Status *status = data;
    g_clear_handle_id(&status->timer, g_source_remove);
    g_free(status);
}

GtkWidget *wp_status_new(const WpRenderer *renderer)
{
    Status *status = g_new0(Status, 1);
    GtkWidget *box = wp_hbox_new(WP_GAP);
    wp_widget_own(box, status, free_status);
    status->renderer = renderer;
    status->warning =
        wp_pack(box, gtk_image_new_from_icon_name(GIMP_ICON_DIALOG_WARNING, GTK_ICON_SIZE_MENU));
    gtk_widget_set_no_show_all(status->warning, TRUE);
    status->label = wp_pack_wide(box, wp_label_new(" "));
    status->bar =
        wp_pack(box, g_object_new(GTK_TYPE_PROGRESS_BAR, "no-show-all", TRUE, "width-request",
                                  BAR_WIDTH, "height-request", ICON_SIDE, NULL));
    gtk_label_set_ellipsize(GTK_LABEL(status->label), PANGO_ELLIPSIZE_END);
    gtk_widget_set_size_request(box, -1, ICON_SIDE + WP_GAP); /* or the preview would jump */
    return box;
}

/* The bar swings while there is no news, as when CUDA starts. */
static gboolean show_progress(void *data)
{
    Status *status = data;
    double fraction = wp_renderer_progress(status->renderer);
    if (fraction > 0)
        gtk_progress_bar_set_fraction(GTK_PROGRESS_BAR(status->bar), fraction);
    else
        gtk_progress_bar_pulse(GTK_PROGRESS_BAR(status->bar));
    gtk_widget_show(status->bar);
    status->timer = g_timeout_add(TICK_MILLISECONDS, show_progress, status);
    return G_SOURCE_REMOVE;
}

void wp_status_show_busy(GtkWidget *widget)
{
    Status *status = wp_widget_state(widget);
    if (!status->timer)
        status->timer = g_timeout_add(BUSY_AFTER_MILLISECONDS, show_progress, status);
}

void wp_status_show_done(GtkWidget *widget)
{
    Status *status = wp_widget_state(widget);
    g_clear_handle_id(&status->timer, g_source_remove);
    gtk_widget_hide(status->bar);
}

void wp_status_show_text(GtkWidget *widget, const char *text, bool is_problem)
{
    Status *status = wp_widget_state(widget);
    g_debug("status %s", text);
    gtk_widget_set_visible(status->warning, is_problem);
    gtk_label_set_text(GTK_LABEL(status->label), text);
    gtk_widget_set_tooltip_text(status->label, text);
}

void wp_status_show_result(GtkWidget *widget, const WpResult *result, double milliseconds)
{
    g_autofree char *time = g_strdup_printf(_("%s took %.*f ms."), result->device_name,
                                            milliseconds < 10, milliseconds);
    g_autoptr(GString) text = g_string_new(time);
    for (guint i = 0; i < result->recipe->steps->len; i++)
        if (result->findings[i].warning)
            g_string_append_printf(text, " %s.", result->findings[i].warning);
    if (result->notice)
        g_string_append_printf(text, " %s", result->notice);
    g_autofree char *plain = wp_in_plain_words(text->str, result->recipe);
    wp_status_show_text(widget, plain, false);
}
