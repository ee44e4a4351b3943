#include "findings.h"

#include "core/files/atomic-file.h"
#include "core/report/report.h"

/* More would slow each repaint. The file has them all. */
enum { MAX_ROWS = 200, LIST_HEIGHT = 150 };

typedef struct {
    const WpOp *op;
    GtkWidget *summary, *save;
    GtkListStore *rows; /* NULL without a table */
    GArray *list;
    char *source;
} Findings;

static void free_findings(void *data)
{
    Findings *findings = data;
    g_clear_object(&findings->rows);
    g_clear_pointer(&findings->list, g_array_unref);
    g_free(findings->source);
    g_free(findings);
}

static void save(Findings *findings)
{
    WpTable table = {.op = findings->op};
    g_autoptr(GString) csv = wp_csv_new(table);
    wp_csv_append(csv, table, findings->source, 0, &(WpFindings){.list = findings->list});
    GtkWidget *chooser = gtk_file_chooser_dialog_new(
        _("Save the List"), GTK_WINDOW(gtk_widget_get_toplevel(findings->save)),
        GTK_FILE_CHOOSER_ACTION_SAVE, _("_Cancel"), GTK_RESPONSE_CANCEL, _("_Save"),
        GTK_RESPONSE_OK, NULL);
    g_autofree char *name = g_strconcat(findings->op->list, ".csv", NULL);
    gtk_file_chooser_set_current_name(GTK_FILE_CHOOSER(chooser), name);
    gtk_file_chooser_set_do_overwrite_confirmation(GTK_FILE_CHOOSER(chooser), TRUE);
    gtk_dialog_set_default_response(GTK_DIALOG(chooser), GTK_RESPONSE_OK);
    g_autofree char *path = gtk_dialog_run(GTK_DIALOG(chooser)) == GTK_RESPONSE_OK
                                ? gtk_file_chooser_get_filename(GTK_FILE_CHOOSER(chooser))
                                : NULL;
    gtk_widget_destroy(chooser);
    g_autoptr(GError) error = NULL;
    if (path && !wp_atomic_file_save(path, csv->str, -1, &error))
        wp_show_error(findings->save, error);
}

static GtkWidget *new_table(Findings *findings)
{
    /* The ends follow, as x1 to y2 in any language. */
    static const char *const heads[] = {N_("Distance"), N_("Angle"), N_("Votes")};
    int count = (int)wp_op_count_columns(findings->op);
    g_autofree GType *types = g_new(GType, count);
    for (int i = 0; i < count; i++)
        types[i] = G_TYPE_STRING;
    findings->rows = gtk_list_store_newv(count, types);
    GtkWidget *view = gtk_tree_view_new_with_model(GTK_TREE_MODEL(findings->rows));
    for (int i = 0; i < count; i++) {
        GtkTreeViewColumn *column = gtk_tree_view_column_new_with_attributes(
            i < (int)G_N_ELEMENTS(heads) ? _(heads[i]) : findings->op->columns[i],
            g_object_new(GTK_TYPE_CELL_RENDERER_TEXT, "xalign", 1.0, NULL), "text", i, NULL);
        g_object_set(column, "expand", TRUE, "alignment", 1.0, NULL);
        gtk_tree_view_append_column(GTK_TREE_VIEW(view), column);
    }
    return wp_scroller_new(view, LIST_HEIGHT);
}

GtkWidget *wp_findings_new(const WpOp *op, GString *mnemonics)
{
    Findings *findings = g_new0(Findings, 1);
    findings->op = op;
    GtkWidget *box = wp_vbox_new(WP_GAP), *top = wp_pack(box, wp_hbox_new(WP_GAP));
    wp_widget_own(box, findings, free_findings);
    findings->summary = wp_pack_wide(top, wp_label_new(NULL));
    gtk_label_set_ellipsize(GTK_LABEL(findings->summary), PANGO_ELLIPSIZE_END);
    gimp_label_set_attributes(GTK_LABEL(findings->summary), PANGO_ATTR_WEIGHT, PANGO_WEIGHT_BOLD,
                              -1);
    if (op->list)
        findings->save = wp_pack(top, wp_text_button_new(_("Save as CSV…"),
                                                         _("Save the whole list for a spreadsheet"),
                                                         mnemonics, G_CALLBACK(save), findings));
    if (op->traces)
        wp_pack(box, new_table(findings));
    wp_findings_show(box, NULL, NULL);
    return box;
}

static void append_tally(GString *text, const char *label, double number)
{
    g_string_append(text, text->len ? "    " : "");
    g_string_append_printf(text, _("%s:"), _(label));
    g_string_append_printf(text, " %'.*f", number == floor(number) ? 0 : 2, number);
}

static void fill_table(const Findings *findings)
{
    guint columns = wp_op_count_columns(findings->op);
    gtk_list_store_clear(findings->rows);
    GtkTreeIter row;
    for (guint at = 0; findings->list && at < MIN(findings->list->len, MAX_ROWS * columns); at++) {
        if (at % columns == 0)
            gtk_list_store_append(findings->rows, &row);
        /* Of a line, only rho and theta need decimals. Adding 0 turns -0 into 0. */
        double number = g_array_index(findings->list, double, at);
        g_autofree char *text = at % columns < 2 ? g_strdup_printf("%.2f", number)
                                                 : g_strdup_printf("%.0f", round(number) + 0.0);
        gtk_list_store_set(findings->rows, &row, at % columns, text, -1);
    }
}

void wp_findings_show(GtkWidget *widget, const WpFindings *found, const char *source)
{
    Findings *findings = wp_widget_state(widget);
    const WpOp *op = findings->op;
    g_clear_pointer(&findings->list, g_array_unref);
    findings->list = found && found->list ? g_array_ref(found->list) : NULL;
    g_free(findings->source);
    findings->source = g_strdup(source);

    g_autoptr(GString) text = g_string_new(NULL);
    if (findings->list)
        append_tally(text, op->list_label, (double)findings->list->len / wp_op_count_columns(op));
    for (int i = 0; found && i < WP_MAX_NUMBERS && op->number_labels[i]; i++)
        if (!isnan(found->numbers[i]))
            append_tally(text, op->number_labels[i], found->numbers[i]);
    gtk_label_set_text(GTK_LABEL(findings->summary), text->str);
    if (findings->save)
        gtk_widget_set_sensitive(findings->save, findings->list != NULL);
    if (findings->rows)
        fill_table(findings);
}
