#include "batch-dialog.h"

#include "batch-list.h"
#include "batch.h"
#include "plugins/gimp/installed.h"
#include "plugins/gimp/interactive.h"
#include "ui/model/plain-words.h"
#include "ui/widgets/preset-bar.h"
#include "ui/widgets/window.h"

enum { USUAL_WIDTH = 760, USUAL_HEIGHT = 560, RESPONSE_STOP = 1 };

/* The window's state holds an index into it, so new ones go to the end. */
static const WpChoice formats[] = {
    {NULL, N_("As each input")},
    {".png", "PNG"},
    {".tif", "TIFF"},
    {".jpg", "JPEG"},
    {".xcf", N_("XCF, with the result as a layer")},
};

typedef struct {
    GtkWidget *window, *list, *settings, *presets, *recipe, *steps, *folder, *format, *progress;
    GtkSizeGroup *labels;
    GString *mnemonics;
    bool is_closing;

    /* While the worker runs, it alone talks to GIMP, and owns what follows. */
    GThread *worker;
    WpBatchRequest request;
    char *report;
    int failed;
    GError *error;

    guint done, done_badly; /* as far as the window has heard */
} Dialog;

typedef struct {
    Dialog *dialog;
    guint index;
    char *output, *cause;
} News;

static void show_progress(const Dialog *dialog)
{
    guint count = dialog->request.inputs->len;
    g_autofree char *text =
        g_strdup_printf(_("Files: %u of %u. Failed: %u"), dialog->done, count, dialog->done_badly);
    g_object_set(dialog->progress, "text", text, "fraction", (double)dialog->done / count, NULL);
}

static void show_running(const Dialog *dialog, bool is_running)
{
    gtk_widget_set_sensitive(dialog->settings, !is_running);
    gtk_dialog_set_response_sensitive(GTK_DIALOG(dialog->window), GTK_RESPONSE_OK, !is_running);
    gtk_dialog_set_response_sensitive(GTK_DIALOG(dialog->window), RESPONSE_STOP, is_running);
}

static gboolean show_news(void *data)
{
    g_autofree News *news = data;
    g_autofree char *output = news->output, *cause = news->cause;
    wp_batch_list_show(news->dialog->list, news->index, output, cause);
    news->dialog->done++;
    news->dialog->done_badly += cause != NULL;
    show_progress(news->dialog);
    return G_SOURCE_REMOVE;
}

static void tell(guint index, const char *output, const GError *fault, void *dialog)
{
    News news = {dialog, index, g_strdup(output), fault ? g_strdup(fault->message) : NULL};
    g_idle_add(show_news, g_memdup2(&news, sizeof news));
}

static gboolean finish(void *data)
{
    Dialog *dialog = data;
    g_thread_join(g_steal_pointer(&dialog->worker));
    g_ptr_array_unref(dialog->request.inputs);
    g_object_unref(dialog->request.cancellable);
    g_free((char *)dialog->request.folder);
    g_free((char *)dialog->request.recipe);
    wp_batch_list_finish(dialog->list);
    show_running(dialog, false);
    g_debug("status %s", dialog->error
                             ? dialog->error->message
                             : gtk_progress_bar_get_text(GTK_PROGRESS_BAR(dialog->progress)));
    if (dialog->error)
        wp_show_error(dialog->list, dialog->error);
    g_clear_error(&dialog->error);
    if (dialog->is_closing)
        gtk_main_quit();
    return G_SOURCE_REMOVE;
}

static void *work(void *data)
{
    Dialog *dialog = data;
    g_free(dialog->report);
    dialog->report = WP_FROM_MODULE("batch", wp_batch_process)(&dialog->request, &dialog->failed,
                                                               &dialog->error);
    gimp_progress_end();
    g_idle_add(finish, dialog);
    return NULL;
}

static char *spell_recipe(void *dialog)
{
    return g_strdup(gtk_entry_get_text(GTK_ENTRY(((Dialog *)dialog)->recipe)));
}

static bool load_recipe(const char *text, void *dialog, G_GNUC_UNUSED GError **error)
{
    gtk_entry_set_text(GTK_ENTRY(((Dialog *)dialog)->recipe), text);
    return true;
}

static int chosen_format(const Dialog *dialog)
{
    return MAX(0, gtk_combo_box_get_active(GTK_COMBO_BOX(dialog->format)));
}

static bool start(Dialog *dialog, GError **error)
{
    g_autofree char *folder = gtk_file_chooser_get_filename(GTK_FILE_CHOOSER(dialog->folder));
    if (!folder)
        return wp_refuse(error, _("Choose a folder for the results"));
    g_autoptr(GPtrArray) inputs = wp_batch_list_start(dialog->list);
    if (inputs->len == 0) {
        wp_batch_list_finish(dialog->list);
        return wp_refuse(error, _("Add the files to work on"));
    }
    dialog->request = (WpBatchRequest){.inputs = g_steal_pointer(&inputs),
                                       .folder = g_steal_pointer(&folder),
                                       .recipe = spell_recipe(dialog),
                                       .suffix = formats[chosen_format(dialog)].word,
                                       .cancellable = g_cancellable_new(),
                                       .tell = tell,
                                       .data = dialog};
    dialog->done = dialog->done_badly = 0;
    show_progress(dialog);
    show_running(dialog, true);
    dialog->worker = g_thread_new("batch", work, dialog);
    return true;
}

static void on_response(Dialog *dialog, int response)
{
    g_autoptr(GError) error = NULL;
    if (response == GTK_RESPONSE_OK) {
        if (!start(dialog, &error))
            wp_show_error(dialog->list, error);
    } else if (dialog->worker) {
        dialog->is_closing |= response != RESPONSE_STOP;
        g_cancellable_cancel(dialog->request.cancellable);
    } else {
        gtk_main_quit();
    }
}

/* Says what the recipe does, or what is wrong with it. */
static void on_recipe(Dialog *dialog)
{
    g_autofree char *text = spell_recipe(dialog);
    g_autoptr(GError) error = NULL;
    g_autoptr(WpRecipe) recipe = wp_recipe_parse(text, &error);
    g_autoptr(GString) steps = g_string_new(error ? error->message : NULL);
    for (guint i = 0; recipe && i < recipe->steps->len; i++) {
        g_autofree char *values = wp_describe_values_of(wp_recipe_step(recipe, i));
        g_string_append_printf(steps, "%s%s (%s)", i ? " → " : "",
                               _(wp_recipe_step(recipe, i)->op->label), values);
    }
    wp_hint_set(dialog->steps, steps->str);
    wp_preset_bar_unset(dialog->presets);
    gtk_dialog_set_response_sensitive(GTK_DIALOG(dialog->window), GTK_RESPONSE_OK, recipe != NULL);
}

static GtkWidget *add_row(const Dialog *dialog, const char *label, GtkWidget *control)
{
    GtkWidget *row = wp_pack(dialog->settings, wp_hbox_new(WP_GAP));
    gtk_size_group_add_widget(dialog->labels,
                              wp_pack(row, wp_caption_new(label, control, dialog->mnemonics)));
    return wp_pack_wide(row, control);
}

static void build(Dialog *dialog, const char *presets_path)
{
    const char *const labels[] = {_("S_top"), _("_Close"), _("_Start")};
    for (size_t i = 0; i < G_N_ELEMENTS(labels); i++)
        wp_reserve_mnemonic(labels[i], dialog->mnemonics);
    g_autofree char *title = g_strconcat(_("Batch"), " – Warpaint", NULL);
    dialog->window =
        gimp_dialog_new(title, "warpaint-batch", NULL, 0, NULL, NULL, labels[0], RESPONSE_STOP,
                        labels[1], GTK_RESPONSE_CLOSE, labels[2], GTK_RESPONSE_OK, NULL);
    g_signal_connect_swapped(dialog->window, "response", G_CALLBACK(on_response), dialog);
    gimp_window_set_transient(GTK_WINDOW(dialog->window));
    GtkWidget *all = wp_pack_wide(gtk_dialog_get_content_area(GTK_DIALOG(dialog->window)),
                                  wp_vbox_new(WP_MARGIN));
    gtk_container_set_border_width(GTK_CONTAINER(all), WP_MARGIN);
    dialog->list = wp_pack_wide(all, wp_batch_list_new(dialog->mnemonics));
    dialog->settings = wp_pack(all, wp_vbox_new(WP_GAP));
    dialog->progress = wp_pack(all, gtk_progress_bar_new());

    dialog->presets = wp_pack(
        dialog->settings,
        wp_preset_bar_new((WpPresetOwner){presets_path, spell_recipe, load_recipe, dialog, NULL},
                          dialog->labels, dialog->mnemonics));
    dialog->recipe = add_row(dialog, _("Recipe"), gtk_entry_new());
    gtk_widget_set_tooltip_text(
        dialog->recipe, _("To try one with a preview, save it as a preset in the Recipe dialog"));
    g_signal_connect_swapped(dialog->recipe, "changed", G_CALLBACK(on_recipe), dialog);
    dialog->steps = wp_pack(dialog->settings, wp_hint_new());
    dialog->folder = add_row(dialog, _("Save in"),
                             gtk_file_chooser_button_new(_("Choose a folder for the results"),
                                                         GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER));
    dialog->format = add_row(dialog, _("Format"), gtk_combo_box_text_new());
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        gtk_combo_box_text_append_text(GTK_COMBO_BOX_TEXT(dialog->format), _(formats[i].label));
    show_running(dialog, false);
}

static void restore(Dialog *dialog, const WpWindowState *state)
{
    g_autofree char *recipe = wp_window_state_get_text(state, "recipe"),
                    *folder = wp_window_state_get_text(state, "folder");
    int format = wp_window_state_get(state, "format", 0);
    load_recipe(recipe && *recipe ? recipe : "background mode=divide straighten", dialog, NULL);
    if (folder)
        gtk_file_chooser_set_uri(GTK_FILE_CHOOSER(dialog->folder), folder);
    gtk_combo_box_set_active(GTK_COMBO_BOX(dialog->format),
                             CLAMP(format, 0, (int)G_N_ELEMENTS(formats) - 1));
    wp_window_restore_size(dialog->window, state, USUAL_WIDTH, USUAL_HEIGHT);
}

static void remember(Dialog *dialog, WpWindowState *state)
{
    g_autofree char *recipe = spell_recipe(dialog),
                    *folder = gtk_file_chooser_get_uri(GTK_FILE_CHOOSER(dialog->folder));
    wp_window_state_set_text(state, "recipe", recipe);
    if (folder)
        wp_window_state_set_text(state, "folder", folder);
    wp_window_state_set(state, "format", chosen_format(dialog));
    wp_window_remember_size(dialog->window, state);
}

char *wp_batch_dialog_run(int *failed)
{
    wp_start_ui("batch");
    g_autofree char *presets = wp_settings_path("run", "json"),
                    *path = wp_settings_path("batch", "ini");
    g_autoptr(WpWindowState) state = wp_window_state_open(path);
    g_autoptr(GString) mnemonics = g_string_new(NULL);
    Dialog dialog = {.labels = gtk_size_group_new(GTK_SIZE_GROUP_HORIZONTAL),
                     .mnemonics = mnemonics};
    build(&dialog, presets);
    restore(&dialog, state);
    gtk_widget_show_all(dialog.window);
    gtk_main();

    remember(&dialog, state);
    gtk_widget_destroy(dialog.window);
    g_object_unref(dialog.labels);
    *failed = dialog.failed;
    return dialog.report;
}
