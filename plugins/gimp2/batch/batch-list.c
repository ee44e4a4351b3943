#include "batch-list.h"

enum { LIST_HEIGHT = 160, NAME_WIDTH = 200 };
enum { PATH, NAME, ICON, OUTCOME, TIP, HAS_FAILED, COLUMN_COUNT };

typedef struct {
    GtkListStore *rows;
    GtkTreeView *view;
    GtkWidget *buttons;
    GHashTable *paths; /* that are listed */
    char *folder;      /* of the last choice, or NULL */
} List;

static void free_list(void *data)
{
    List *list = data;
    g_object_unref(list->rows);
    g_hash_table_unref(list->paths);
    g_free(list->folder);
    g_free(list);
}

static void add_file(List *list, const char *path)
{
    g_autofree char *name = g_filename_display_basename(path),
                    *shown = g_filename_display_name(path), *tip = g_markup_escape_text(shown, -1);
    if (g_hash_table_add(list->paths, g_strdup(path)))
        gtk_list_store_insert_with_values(list->rows, NULL, G_MAXINT, PATH, path, NAME, name, TIP,
                                          tip, -1);
}

static bool is_picture(const char *path)
{
    g_autofree char *name = g_path_get_basename(path),
                    *type = g_content_type_guess(name, NULL, 0, NULL);
    return *name != '.' && g_file_test(path, G_FILE_TEST_IS_REGULAR) &&
           (g_str_has_prefix(type, "image/") || g_str_has_suffix(type, "/fits"));
}

static void add_pictures_of(List *list, const char *folder)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GDir) entries = g_dir_open(folder, 0, &error);
    GSList *found = NULL;
    for (const char *name = NULL; entries && (name = g_dir_read_name(entries));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (is_picture(path))
            found = g_slist_prepend(found, g_steal_pointer(&path));
    }
    if (entries && !found) {
        g_autofree char *shown = g_filename_display_name(folder);
        wp_refuse(&error, _("The folder \"%s\" holds no pictures"), shown);
    }
    found = g_slist_sort(found, (GCompareFunc)strcmp);
    for (GSList *path = found; path; path = path->next)
        add_file(list, path->data);
    g_slist_free_full(found, g_free);
    if (error)
        wp_show_error(list->buttons, error);
}

static void choose(List *list, const char *title, GtkFileChooserAction action,
                   void (*add)(List *list, const char *path))
{
    GtkWidget *chooser = gtk_file_chooser_dialog_new(
        title, GTK_WINDOW(gtk_widget_get_toplevel(list->buttons)), action, _("_Cancel"),
        GTK_RESPONSE_CANCEL, _("_Add"), GTK_RESPONSE_OK, NULL);
    gtk_file_chooser_set_select_multiple(GTK_FILE_CHOOSER(chooser), TRUE);
    gtk_file_chooser_set_current_folder(GTK_FILE_CHOOSER(chooser),
                                        list->folder ? list->folder : g_get_home_dir());
    gtk_dialog_set_default_response(GTK_DIALOG(chooser), GTK_RESPONSE_OK);
    GSList *paths = gtk_dialog_run(GTK_DIALOG(chooser)) == GTK_RESPONSE_OK
                        ? gtk_file_chooser_get_filenames(GTK_FILE_CHOOSER(chooser))
                        : NULL;
    gtk_widget_destroy(chooser);
    if (paths) {
        g_free(list->folder);
        list->folder = g_path_get_dirname(paths->data);
    }
    for (GSList *path = paths; path; path = path->next)
        add(list, path->data);
    g_slist_free_full(paths, g_free);
}

static void choose_files(List *list)
{
    choose(list, _("Add Files"), GTK_FILE_CHOOSER_ACTION_OPEN, add_file);
}

static void choose_folder(List *list)
{
    choose(list, _("Add a Folder"), GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER, add_pictures_of);
}

static void remove_selected(List *list)
{
    GtkTreeModel *model = GTK_TREE_MODEL(list->rows);
    GtkTreeIter row;
    for (bool is_row = gtk_tree_model_get_iter_first(model, &row); is_row;) {
        g_autofree char *path = NULL;
        gtk_tree_model_get(model, &row, PATH, &path, -1);
        bool goes =
            gtk_tree_selection_iter_is_selected(gtk_tree_view_get_selection(list->view), &row);
        if (goes)
            g_hash_table_remove(list->paths, path);
        is_row =
            goes ? gtk_list_store_remove(list->rows, &row) : gtk_tree_model_iter_next(model, &row);
    }
}

static void add_columns(GtkTreeView *view)
{
    GtkTreeViewColumn *name = gtk_tree_view_column_new_with_attributes(
        _("File"),
        g_object_new(GTK_TYPE_CELL_RENDERER_TEXT, "ellipsize", PANGO_ELLIPSIZE_MIDDLE, NULL),
        "text", NAME, NULL);
    g_object_set(name, "min-width", NAME_WIDTH, "resizable", TRUE, NULL);
    gtk_tree_view_append_column(view, name);
    gtk_tree_view_insert_column_with_attributes(view, -1, "", gtk_cell_renderer_pixbuf_new(),
                                                "icon-name", ICON, NULL);
    gtk_tree_view_insert_column_with_attributes(view, -1, _("Result"), gtk_cell_renderer_text_new(),
                                                "text", OUTCOME, NULL);
    gtk_tree_selection_set_mode(gtk_tree_view_get_selection(view), GTK_SELECTION_MULTIPLE);
}

GtkWidget *wp_batch_list_new(GString *mnemonics)
{
    List *list = g_new0(List, 1);
    GtkWidget *box = wp_vbox_new(WP_GAP);
    wp_widget_own(box, list, free_list);
    list->paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    list->rows = gtk_list_store_new(COLUMN_COUNT, G_TYPE_STRING, G_TYPE_STRING, G_TYPE_STRING,
                                    G_TYPE_STRING, G_TYPE_STRING, G_TYPE_BOOLEAN);
    list->view = g_object_new(GTK_TYPE_TREE_VIEW, "model", list->rows, "tooltip-column", TIP, NULL);
    add_columns(list->view);

    GtkWidget *bar = list->buttons = wp_pack(box, wp_hbox_new(WP_GAP));
    wp_pack(bar,
            wp_text_button_new(_("Add Files…"), NULL, mnemonics, G_CALLBACK(choose_files), list));
    wp_pack(bar, wp_text_button_new(_("Add a Folder…"),
                                    _("Add its pictures, but not those of its subfolders"),
                                    mnemonics, G_CALLBACK(choose_folder), list));
    wp_pack(bar, wp_text_button_new(_("Remove"), _("Take the selected files off the list"),
                                    mnemonics, G_CALLBACK(remove_selected), list));
    wp_pack_wide(box, wp_scroller_new(GTK_WIDGET(list->view), LIST_HEIGHT));
    return box;
}

static gboolean collect(GtkTreeModel *rows, G_GNUC_UNUSED GtkTreePath *place, GtkTreeIter *row,
                        void *paths)
{
    char *path = NULL;
    gtk_tree_model_get(rows, row, PATH, &path, -1);
    g_ptr_array_add(paths, path);
    gtk_list_store_set(GTK_LIST_STORE(rows), row, ICON, NULL, OUTCOME, NULL, HAS_FAILED, FALSE, -1);
    return FALSE;
}

GPtrArray *wp_batch_list_start(GtkWidget *widget)
{
    List *list = wp_widget_state(widget);
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    gtk_tree_model_foreach(GTK_TREE_MODEL(list->rows), collect, paths);
    gtk_widget_set_sensitive(list->buttons, FALSE);
    return paths;
}

static void scroll_to(const List *list, int index)
{
    GtkTreePath *place = gtk_tree_path_new_from_indices(index, -1);
    gtk_tree_view_scroll_to_cell(list->view, place, NULL, FALSE, 0, 0);
    gtk_tree_path_free(place);
}

void wp_batch_list_show(GtkWidget *widget, guint index, const char *output, const char *cause)
{
    List *list = wp_widget_state(widget);
    GtkTreeIter row;
    gtk_tree_model_iter_nth_child(GTK_TREE_MODEL(list->rows), &row, NULL, (int)index);
    g_autofree char *name = output ? g_filename_display_basename(output) : NULL;
    g_autofree char *outcome = cause  ? g_utf8_make_valid(cause, -1)
                               : name ? g_strdup_printf(_("Saved as %s"), name)
                                      : g_strdup(_("Done"));
    g_debug("file %u: %s", index, outcome);
    gtk_list_store_set(list->rows, &row, ICON, cause ? GIMP_ICON_DIALOG_WARNING : NULL, OUTCOME,
                       outcome, HAS_FAILED, cause != NULL, -1);
    scroll_to(list, (int)index);
}

void wp_batch_list_finish(GtkWidget *widget)
{
    List *list = wp_widget_state(widget);
    GtkTreeModel *model = GTK_TREE_MODEL(list->rows);
    GtkTreeIter row, last_failed;
    bool has_failures = false;
    for (int i = 0; gtk_tree_model_iter_nth_child(model, &row, NULL, i); i++) {
        gboolean has_failed = FALSE;
        gtk_tree_model_get(model, &row, HAS_FAILED, &has_failed, -1);
        if (!has_failed)
            continue;
        gtk_list_store_move_after(list->rows, &row, has_failures ? &last_failed : NULL);
        last_failed = row;
        has_failures = true;
    }
    if (has_failures)
        scroll_to(list, 0);
    gtk_widget_set_sensitive(list->buttons, TRUE);
}
