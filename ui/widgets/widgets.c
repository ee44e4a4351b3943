#include "widgets.h"

static bool is_free(char letter, const GString *taken)
{
    return g_ascii_isalpha(letter) && !strchr(taken->str, g_ascii_tolower(letter));
}

char *wp_with_mnemonic(const char *label, GString *taken)
{
    /* The start of a word is the easiest to see. */
    const char *chosen = NULL;
    for (int pass = 0; pass < 2 && !chosen; pass++)
        for (const char *at = label; *at && !chosen; at++)
            chosen = is_free(*at, taken) && (pass || at == label || at[-1] == ' ') ? at : NULL;
    if (!chosen)
        return g_strdup(label);
    g_string_append_c(taken, g_ascii_tolower(*chosen));
    g_debug("mnemonic %c of %s", g_ascii_tolower(*chosen), label); /* for the tests */
    return g_strdup_printf("%.*s_%s", (int)(chosen - label), label, chosen);
}

void wp_reserve_mnemonic(const char *label, GString *taken)
{
    const char *mark = strchr(label, '_');
    if (mark)
        g_string_append_c(taken, g_ascii_tolower(mark[1]));
}

GtkWidget *wp_icon_button_new(const char *icon, const char *tip, GCallback clicked, void *data)
{
    GtkWidget *button =
        g_object_new(GTK_TYPE_BUTTON, "relief", GTK_RELIEF_NONE, "focus-on-click", FALSE, NULL);
    gtk_container_add(GTK_CONTAINER(button),
                      gtk_image_new_from_icon_name(icon, GTK_ICON_SIZE_MENU));
    gtk_widget_set_tooltip_text(button, tip);
    g_signal_connect_swapped(button, "clicked", clicked, data);
    return button;
}

GtkWidget *wp_text_button_new(const char *label, const char *tip, GString *taken, GCallback clicked,
                              void *data)
{
    g_autofree char *marked = wp_with_mnemonic(label, taken);
    GtkWidget *button = gtk_button_new_with_mnemonic(marked);
    gtk_widget_set_tooltip_text(button, tip);
    g_signal_connect_swapped(button, "clicked", clicked, data);
    return button;
}

GtkWidget *wp_label_new(const char *text)
{
    return g_object_new(GTK_TYPE_LABEL, "label", text, "xalign", 0.0, NULL);
}

GtkWidget *wp_caption_new(const char *label, GtkWidget *target, GString *taken)
{
    g_autofree char *marked = wp_with_mnemonic(label, taken),
                    *text = g_strdup_printf(_("%s:"), marked);
    GtkWidget *caption = wp_label_new(NULL);
    gtk_label_set_text_with_mnemonic(GTK_LABEL(caption), text);
    gtk_label_set_mnemonic_widget(GTK_LABEL(caption), target);
    return caption;
}

GtkWidget *wp_hint_new(void)
{
    GtkWidget *hint = wp_label_new(NULL);
    g_object_set(hint, "ellipsize", PANGO_ELLIPSIZE_END, "no-show-all", TRUE, "max-width-chars", 1,
                 NULL);
    gimp_label_set_attributes(GTK_LABEL(hint), PANGO_ATTR_STYLE, PANGO_STYLE_ITALIC,
                              PANGO_ATTR_SCALE, PANGO_SCALE_SMALL, -1);
    return hint;
}

void wp_hint_set(GtkWidget *hint, const char *text)
{
    g_object_set(hint, "label", text ? text : "", "tooltip-text", text, "visible", text != NULL,
                 NULL);
}

GtkWidget *wp_scroller_new(GtkWidget *view, int height)
{
    GtkWidget *scroller = gtk_scrolled_window_new(NULL, NULL);
    gtk_scrolled_window_set_policy(GTK_SCROLLED_WINDOW(scroller), GTK_POLICY_AUTOMATIC,
                                   GTK_POLICY_AUTOMATIC);
    gtk_scrolled_window_set_shadow_type(GTK_SCROLLED_WINDOW(scroller), GTK_SHADOW_IN);
    gtk_container_add(GTK_CONTAINER(scroller), view);
    gtk_widget_set_size_request(scroller, -1, height);
    return scroller;
}

GtkWidget *wp_column_scroller_new(GtkWidget *column, int width)
{
    GtkWidget *viewport = g_object_new(GTK_TYPE_VIEWPORT, "shadow-type", GTK_SHADOW_NONE, NULL);
    GtkWidget *scroller = gtk_scrolled_window_new(NULL, NULL);
    gtk_scrolled_window_set_policy(GTK_SCROLLED_WINDOW(scroller), GTK_POLICY_NEVER,
                                   GTK_POLICY_AUTOMATIC);
    gtk_container_add(GTK_CONTAINER(scroller), viewport);
    wp_add_column(viewport, column, width, WP_GAP / 2);
    gtk_container_set_focus_vadjustment(
        GTK_CONTAINER(column), gtk_scrolled_window_get_vadjustment(GTK_SCROLLED_WINDOW(scroller)));
    return scroller;
}

GtkWidget *wp_pack(GtkWidget *box, GtkWidget *child)
{
    gtk_box_pack_start(GTK_BOX(box), child, FALSE, FALSE, 0);
    return child;
}

GtkWidget *wp_pack_wide(GtkWidget *box, GtkWidget *child)
{
    gtk_box_pack_start(GTK_BOX(box), child, TRUE, TRUE, 0);
    return child;
}

void wp_widget_own(GtkWidget *widget, void *data, GDestroyNotify destroy)
{
    g_object_set_data_full(G_OBJECT(widget), "warpaint", data, destroy);
}

void *wp_widget_state(GtkWidget *widget)
{
    return g_object_get_data(G_OBJECT(widget), "warpaint");
}

void wp_show_error(GtkWidget *near, const GError *error)
{
    GtkWidget *box = gtk_message_dialog_new(GTK_WINDOW(gtk_widget_get_toplevel(near)),
                                            GTK_DIALOG_DESTROY_WITH_PARENT, GTK_MESSAGE_ERROR,
                                            GTK_BUTTONS_CLOSE, "%s", error->message);
    g_signal_connect(box, "response", G_CALLBACK(gtk_widget_destroy), NULL);
    gtk_widget_show(box);
}

cairo_surface_t *wp_surface_of(const WpImage *image)
{
    GdkPixbuf *pixbuf =
        gdk_pixbuf_new_from_data(image->pixels, GDK_COLORSPACE_RGB, TRUE, 8, image->width,
                                 image->height, 4 * image->width, NULL, NULL);
    cairo_surface_t *surface = gimp_cairo_surface_create_from_pixbuf(pixbuf);
    g_object_unref(pixbuf);
    return surface;
}
