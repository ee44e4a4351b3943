#include "texts.h"

enum { WIDTH = 620, HELP_HEIGHT = 480, INFO_HEIGHT = 180 };

static GtkWidget *new_window(const char *title, GtkWidget *parent, int height, GtkTextBuffer **text)
{
    GtkWidget *window =
        gimp_dialog_new(title, "warpaint-text", parent, GTK_DIALOG_DESTROY_WITH_PARENT, NULL, NULL,
                        _("_Close"), GTK_RESPONSE_CLOSE, NULL);
    gtk_dialog_set_default_response(GTK_DIALOG(window), GTK_RESPONSE_CLOSE);
    gtk_window_set_default_size(GTK_WINDOW(window), WIDTH, -1);
    GtkWidget *view = g_object_new(GTK_TYPE_TEXT_VIEW, "editable", FALSE, "cursor-visible", FALSE,
                                   "wrap-mode", GTK_WRAP_WORD, "left-margin", WP_MARGIN,
                                   "right-margin", WP_MARGIN, "pixels-above-lines", 2, NULL);
    GtkWidget *scroller = wp_pack_wide(gtk_dialog_get_content_area(GTK_DIALOG(window)),
                                       wp_scroller_new(view, height));
    gtk_container_set_border_width(GTK_CONTAINER(scroller), WP_MARGIN);
    *text = gtk_text_view_get_buffer(GTK_TEXT_VIEW(view));
    return window;
}

static void add_line(GtkTextBuffer *text, const char *style, const char *line)
{
    GtkTextIter end;
    gtk_text_buffer_get_end_iter(text, &end);
    gtk_text_buffer_insert_with_tags_by_name(text, &end, line, -1, style, NULL);
    gtk_text_buffer_insert(text, &end, "\n", -1);
}

static void add_section(GtkTextBuffer *text, const char *title, const char *help,
                        const WpParam *params)
{
    add_line(text, "title", title);
    add_line(text, NULL, help);
    for (const WpParam *param = params; param->name; param++) {
        g_autofree char *allowed = wp_param_describe_values(param);
        g_autofree char *script = g_strdup_printf(_("In scripts: %s = %s"), param->name, allowed);
        add_line(text, "label", _(param->label));
        add_line(text, "body", _(param->help));
        add_line(text, "script", script);
    }
}

void wp_help_show(GtkWidget *parent, const WpOp *op)
{
    GtkTextBuffer *text = NULL;
    GtkWidget *window = new_window(_("Warpaint Help"), parent, HELP_HEIGHT, &text);
    gtk_text_buffer_create_tag(text, "title", "weight", PANGO_WEIGHT_BOLD, "scale",
                               PANGO_SCALE_LARGE, "pixels-above-lines", WP_MARGIN, NULL);
    gtk_text_buffer_create_tag(text, "label", "weight", PANGO_WEIGHT_BOLD, "pixels-above-lines",
                               WP_GAP, NULL);
    gtk_text_buffer_create_tag(text, "body", "left-margin", 2 * WP_MARGIN, NULL);
    gtk_text_buffer_create_tag(text, "script", "left-margin", 2 * WP_MARGIN, "style",
                               PANGO_STYLE_ITALIC, NULL);
    for (const WpOp *const *each = wp_ops; *each; each++)
        if (!op || op == *each)
            add_section(text, _((*each)->label), _((*each)->help), (*each)->params);
    add_section(text, _("Source and result"), _("These options belong to the whole job"),
                wp_job_params);
    add_section(text, _("Preview"),
                _("Drag to move it, and turn the wheel to zoom. It shows the layer that OK will "
                  "make, without its mode, opacity and mask."),
                &(WpParam){0});
    g_signal_connect(window, "response", G_CALLBACK(gtk_widget_destroy), NULL);
    gtk_widget_show_all(window);
}

void wp_info_run(const char *info)
{
    GtkTextBuffer *text = NULL;
    GtkWidget *window = new_window(_("Warpaint Devices"), NULL, INFO_HEIGHT, &text);
    gtk_text_buffer_set_text(text, info, -1);
    gimp_window_set_transient(GTK_WINDOW(window));
    gtk_widget_show_all(window);
    gimp_dialog_run(GIMP_DIALOG(window));
    gtk_widget_destroy(window);
}
