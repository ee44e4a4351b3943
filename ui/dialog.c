#include "dialog.h"

#include "panel.h"
#include "steps.h"
#include "texts.h"
#include "ui/model/plain-words.h"
#include "ui/model/script.h"
#include "ui/widgets/preset-bar.h"
#include "ui/widgets/status.h"
#include "ui/widgets/viewer.h"

/* It fits a screen of 1366×768, and grows on a larger one. */
enum { USUAL_WIDTH = 1160, USUAL_HEIGHT = 660, SIDE_WIDTH = 430 };
#define SCREEN_SHARE 0.7

enum { RESPONSE_RESET = 1, RESPONSE_COPY };

typedef struct {
    const WpDialogHost *host;
    WpRecipe *settings;
    guint step;
    const WpDialogSource *source;
    WpRenderer *renderer;
    WpViewer *viewer;
    WpBucket *bucket;
    GtkWidget *window, *presets, *steps, *slot, *panel, *status;
    GString *mnemonics;
    WpWindowState *state;
    GError *obstacle;   /* to OK, which the preview does not meet */
    const char *notice; /* of the bucket tool's layers */
    gint64 changed_at;
    bool is_quiet; /* widgets come and go, and their signals are no edits */
    bool is_accepted;
} Dialog;

WpRecipe *wp_dialog_settings(const WpOp *op, const char *text, GError **error)
{
    if (!text)
        return op ? wp_recipe_starter(op) : wp_recipe_parse("blur sigma=1.5 sobel gain=2", error);
    g_autoptr(WpRecipe) recipe = wp_recipe_parse_draft(text, error);
    if (recipe && op && (recipe->steps->len > 1 || wp_recipe_step(recipe, 0)->op != op)) {
        wp_refuse(error, _("These settings are not those of %s: %s"), op->name, text);
        return NULL;
    }
    for (const char *const *name = wp_bucket_click_options; recipe && op && op->is_bucket && *name;
         name++)
        wp_options_put(&wp_recipe_step(recipe, 0)->options, *name, NULL);
    return g_steal_pointer(&recipe);
}

/* NULL while the bucket tool has no click. */
static WpRecipe *current_recipe(const Dialog *dialog, bool is_preview)
{
    if (dialog->bucket)
        return wp_bucket_recipe(dialog->bucket, is_preview);
    WpRecipe *recipe = wp_recipe_copy(dialog->settings);
    wp_recipe_drop_muted(recipe);
    return recipe;
}

static bool follow_source(Dialog *dialog, GError **error)
{
    const WpDialogHost *host = dialog->host;
    const WpDialogSource *source = host->read(&dialog->settings->job, host->data, error);
    dialog->source = source ? source : dialog->source;
    return source != NULL;
}

static void allow_ok(const Dialog *dialog, bool is_allowed)
{
    gtk_dialog_set_response_sensitive(GTK_DIALOG(dialog->window), GTK_RESPONSE_OK, is_allowed);
    gtk_dialog_set_response_sensitive(GTK_DIALOG(dialog->window), RESPONSE_COPY, is_allowed);
}

static void show_backdrop(Dialog *dialog, WpRecipe *recipe)
{
    WpBackdrop backdrop = {0};
    if (!dialog->obstacle && wp_recipe_target(dialog->settings) == WP_TARGET_LAYER)
        dialog->host->read_backdrop(dialog->settings, dialog->host->data, &backdrop,
                                    &dialog->obstacle);
    wp_renderer_set_backdrop(dialog->renderer, backdrop);
    if (recipe) /* which need not be read again */
        recipe->job.values[WP_JOB_INTO].layer = wp_layer_ref(backdrop.paint);
}

static void on_change(void *data)
{
    Dialog *dialog = data;
    if (dialog->is_quiet)
        return;
    dialog->changed_at = g_get_monotonic_time();
    g_clear_error(&dialog->obstacle);
    bool has_source = follow_source(dialog, &dialog->obstacle);
    if (dialog->bucket)
        wp_bucket_follow(dialog->bucket, dialog->source->area);
    WpRecipe *recipe = current_recipe(dialog, true);
    bool has_work = recipe != NULL;
    if (has_source)
        dialog->host->check(recipe ? recipe : dialog->settings, dialog->host->data,
                            &dialog->obstacle);
    if (dialog->bucket)
        show_backdrop(dialog, recipe);
    wp_viewer_set_source_size(dialog->viewer, dialog->source->area.width,
                              dialog->source->area.height);
    wp_renderer_set_recipe(dialog->renderer, &dialog->source->input, recipe);
    allow_ok(dialog, has_work && !dialog->obstacle);
    wp_status_show_busy(dialog->status);
    wp_preset_bar_unset(dialog->presets);
    wp_panel_refresh(dialog->panel);
    if (dialog->steps)
        wp_steps_show(dialog->steps, dialog->settings, dialog->step);
}

/* After the settings were changed past their fields. */
static void show_change(void *data)
{
    wp_panel_show_all(((Dialog *)data)->panel);
    on_change(data);
}

static void arrange(Dialog *dialog)
{
    if (follow_source(dialog, NULL))
        dialog->notice = dialog->host->arrange(dialog->settings, dialog->host->data);
}

static void on_rearranged(void *dialog)
{
    arrange(dialog);
    show_change(dialog);
}

/* The value at a click takes the click's place, so that its slider goes on working. */
static void adopt_pick(const Dialog *dialog, const WpStep *ran)
{
    WpStep *step = wp_recipe_step(dialog->settings, dialog->step);
    if (!step->op->picks || wp_options_named(&step->options, "x")->is_auto)
        return;
    *wp_options_named(&step->options, step->op->picks) = (WpValue){
        .number = wp_options_named(&ran->options, step->op->picks)->number, .given = true};
    wp_options_put(&step->options, "x", NULL);
    wp_options_put(&step->options, "y", NULL);
    wp_panel_show_all(dialog->panel);
    if (dialog->steps)
        wp_steps_show(dialog->steps, dialog->settings, dialog->step);
}

static void show_step(const Dialog *dialog, const WpResult *result)
{
    if (wp_recipe_step(dialog->settings, dialog->step)->is_muted)
        result = NULL;
    guint index = result && dialog->bucket ? result->recipe->steps->len - 1
                                           : wp_recipe_count_active(dialog->settings, dialog->step);
    wp_panel_show_step(dialog->panel, result, index, dialog->source->name);
    if (result)
        adopt_pick(dialog, wp_recipe_step(result->recipe, index));
}

/* A shot of older settings shows in the preview, but says nothing about the present ones. */
static void on_shot(WpShot *shot, void *data)
{
    Dialog *dialog = data;
    wp_viewer_show(dialog->viewer, shot);
    if (!wp_renderer_is_busy(dialog->renderer))
        wp_status_show_done(dialog->status);
    if (shot->picked)
        return wp_bucket_take_color(dialog->bucket, shot->picked);
    if ((!shot->is_update && !shot->error) || shot->asked < dialog->changed_at)
        return;

    const GError *problem = shot->error ? shot->error : dialog->obstacle;
    allow_ok(dialog, shot->result && !problem);
    show_step(dialog, shot->result);
    g_autofree char *cause = problem ? wp_in_plain_words(problem->message, dialog->settings) : NULL;
    if (cause || dialog->notice)
        wp_status_show_text(dialog->status, cause ? cause : dialog->notice, true);
    else if (shot->result)
        wp_status_show_result(dialog->status, shot->result, shot->milliseconds);
    else
        wp_status_show_text(dialog->status,
                            _("Click or drag in the preview to fill. The right button erases, Ctrl "
                              "picks a colour, and Shift pans."),
                            false);
}

static void place_point(void *data, G_GNUC_UNUSED WpClickKind kind, const WpPoint *pixels,
                        G_GNUC_UNUSED guint count)
{
    Dialog *dialog = data;
    WpStep *step = wp_recipe_step(dialog->settings, dialog->step);
    if (step->op->picks && !wp_step_image(step))
        return wp_status_show_text(
            dialog->status, _("Choose a depth map, and then click to set the focus."), false);
    if (step->op->is_bucket)
        wp_options_put(&step->options, "seeds", NULL);
    *wp_options_named(&step->options, "x") = (WpValue){.number = pixels->x, .given = true};
    *wp_options_named(&step->options, "y") = (WpValue){.number = pixels->y, .given = true};
    show_change(dialog);
}

/* The old panel points into the old settings, so it goes first. */
static void show_settings(WpRecipe *recipe, guint selected, void *data)
{
    Dialog *dialog = data;
    dialog->is_quiet = true;
    g_clear_pointer(&dialog->panel, gtk_widget_destroy);
    if (recipe) {
        wp_recipe_free(dialog->settings);
        dialog->settings = recipe;
    }
    dialog->step = selected;
    if (dialog->bucket)
        arrange(dialog);
    WpPanelPlan plan = {.recipe = dialog->settings,
                        .step = selected,
                        .is_whole = dialog->host->op != NULL,
                        .bucket = dialog->bucket,
                        .image = dialog->host->image,
                        .layers = dialog->host->layers,
                        .mnemonics = dialog->mnemonics->str,
                        .state = dialog->state,
                        .changed = {on_change, dialog}};
    dialog->panel = wp_pack(dialog->slot, wp_panel_new(plan));
    const WpOp *op = wp_recipe_step(dialog->settings, selected)->op;
    if (dialog->bucket)
        wp_viewer_on_click(dialog->viewer, wp_bucket_click, dialog->bucket, true);
    else
        wp_viewer_on_click(dialog->viewer, op->is_bucket || op->picks ? place_point : NULL, dialog,
                           false);
    dialog->is_quiet = false;
    on_change(dialog);
}

static bool load(const char *text, void *data, GError **error)
{
    Dialog *dialog = data;
    WpRecipe *recipe = wp_dialog_settings(dialog->host->op, text, error);
    for (int i = WP_JOB_FROM; recipe && dialog->bucket && i <= WP_JOB_INTO; i++)
        wp_options_change(&recipe->job, i, dialog->settings->job.values[i].text, NULL);
    if (recipe)
        show_settings(recipe, 0, dialog);
    return recipe != NULL;
}

/* A number that is still being typed counts. */
static bool finish_typing(const Dialog *dialog)
{
    GtkWidget *focus = gtk_window_get_focus(GTK_WINDOW(dialog->window));
    if (focus && GTK_IS_SPIN_BUTTON(focus))
        gtk_spin_button_update(GTK_SPIN_BUTTON(focus));
    return !dialog->steps || wp_steps_commit(dialog->steps);
}

char *wp_dialog_spell_settings(const WpOp *op, const WpRecipe *settings)
{
    g_autoptr(WpRecipe) kept = wp_recipe_copy(settings);
    for (int i = WP_JOB_FROM; op && op->is_bucket && i <= WP_JOB_INTO; i++)
        wp_options_change(&kept->job, i, NULL, NULL);
    return wp_recipe_to_text(kept);
}

static char *spell_settings(void *data)
{
    const Dialog *dialog = data;
    finish_typing(dialog);
    return wp_dialog_spell_settings(dialog->host->op, dialog->settings);
}

static void copy_as_script(const Dialog *dialog)
{
    g_autoptr(WpRecipe) recipe = current_recipe(dialog, false);
    g_autofree char *script = wp_recipe_to_script(recipe, GIMP_MAJOR_VERSION);
    GtkClipboard *clipboard = gtk_clipboard_get(GDK_SELECTION_CLIPBOARD);
    gtk_clipboard_set_text(clipboard, script, -1);
    gtk_clipboard_set_can_store(clipboard, NULL, 0);
    g_autofree char *text = g_strdup_printf(_("Copied: %s"), script);
    wp_status_show_text(dialog->status, text, false);
}

static void on_confirmed(G_GNUC_UNUSED GtkWidget *box, gboolean discards, G_GNUC_UNUSED void *data)
{
    if (discards)
        gtk_main_quit();
}

static void cancel(const Dialog *dialog)
{
    if (!dialog->bucket || !wp_bucket_has_clicks(dialog->bucket))
        return gtk_main_quit();
    GtkWidget *box = wp_confirmation_new(dialog->window, _("Discard Fills"),
                                         _("Throw away the fills that you have made here?"),
                                         _("_Discard"), on_confirmed, NULL);
    gtk_dialog_set_default_response(GTK_DIALOG(box), GTK_RESPONSE_CANCEL);
    gtk_window_set_modal(GTK_WINDOW(box), TRUE);
    gtk_widget_show(box);
}

static void on_response(Dialog *dialog, int response)
{
    if (response == RESPONSE_RESET) {
        load(NULL, dialog, NULL);
        wp_panel_focus(dialog->panel);
    } else if (response == RESPONSE_COPY) {
        if (finish_typing(dialog))
            copy_as_script(dialog);
    } else if (response == GTK_RESPONSE_OK) {
        dialog->is_accepted = finish_typing(dialog);
        if (dialog->is_accepted)
            gtk_main_quit();
    } else if (response != GTK_RESPONSE_HELP) {
        cancel(dialog);
    }
}

static void on_help(G_GNUC_UNUSED const char *id, void *window)
{
    wp_help_show(window, g_object_get_data(window, "op"));
}

static void build_window(Dialog *dialog)
{
    const WpOp *op = dialog->host->op;
    const char *const labels[] = {_("_Help"), _("Copy as _Script"), _("_Reset"), _("_Cancel"),
                                  _("_OK")};
    for (size_t i = 0; i < G_N_ELEMENTS(labels); i++)
        wp_reserve_mnemonic(labels[i], dialog->mnemonics);
    g_autofree char *title = g_strconcat(op ? _(op->label) : _("Recipe"), " – Warpaint", NULL);
    GtkWidget *window = dialog->window = gimp_dialog_new(
        title, "warpaint-filter", NULL, 0, on_help, "warpaint", labels[1], RESPONSE_COPY, labels[2],
        RESPONSE_RESET, labels[3], GTK_RESPONSE_CANCEL, labels[4], GTK_RESPONSE_OK, NULL);
    g_object_set_data(G_OBJECT(window), "op", (void *)op);
    int order[] = {RESPONSE_COPY, RESPONSE_RESET, GTK_RESPONSE_OK, GTK_RESPONSE_CANCEL};
    wp_dialog_set_other_order(window, order, G_N_ELEMENTS(order));
    if (dialog->bucket) /* one goes on clicking after a number has been typed */
        gtk_window_set_default(GTK_WINDOW(window), NULL);
    else
        gtk_dialog_set_default_response(GTK_DIALOG(window), GTK_RESPONSE_OK);
    gtk_widget_set_tooltip_text(
        gtk_dialog_get_widget_for_response(GTK_DIALOG(window), RESPONSE_COPY),
        _("Copy the Script-Fu call for these settings"));
    g_signal_connect_swapped(window, "response", G_CALLBACK(on_response), dialog);
    gimp_window_set_transient(GTK_WINDOW(window));

    GdkRectangle screen = wp_monitor_area(window);
    wp_window_restore_size(
        window, dialog->state,
        (int)CLAMP(screen.width * SCREEN_SHARE, USUAL_WIDTH, 1.5 * USUAL_WIDTH),
        (int)CLAMP(screen.height * SCREEN_SHARE, USUAL_HEIGHT, 1.5 * USUAL_HEIGHT));
}

static void build_content(Dialog *dialog, GimpColorProfile *profile)
{
    GtkWidget *all =
        wp_pack_wide(gtk_dialog_get_content_area(GTK_DIALOG(dialog->window)), wp_vbox_new(WP_GAP));
    gtk_container_set_border_width(GTK_CONTAINER(all), WP_MARGIN);
    GtkWidget *columns = wp_pack_wide(all, wp_hbox_new(WP_MARGIN));
    dialog->viewer =
        wp_viewer_new(dialog->renderer, profile, dialog->host->op && dialog->host->op->is_subtle,
                      dialog->state, dialog->mnemonics);
    wp_pack_wide(columns, wp_viewer_widget(dialog->viewer));
    dialog->status = wp_pack(all, wp_status_new(dialog->renderer));

    GtkWidget *side = wp_pack(columns, wp_vbox_new(WP_MARGIN));
    dialog->presets =
        wp_pack(side, wp_preset_bar_new((WpPresetOwner){dialog->host->presets_path, spell_settings,
                                                        load, dialog, dialog->host->op},
                                        NULL, dialog->mnemonics));
    if (!dialog->host->op)
        dialog->steps = wp_pack(side, wp_steps_new(show_settings, dialog, dialog->mnemonics));
    dialog->slot = wp_vbox_new(0);
    wp_pack_wide(side, wp_column_scroller_new(dialog->slot, SIDE_WIDTH));
}

/* The preview's pixels are those of the image, with the sRGB curve. */
static GimpColorProfile *find_profile(WpDocument image)
{
    bool is_perceptual = gimp_image_get_precision(image) % 100 != 0;
    return is_perceptual && gimp_image_get_base_type(image) != GIMP_GRAY ? wp_stored_profile(image)
                                                                         : NULL;
}

WpRecipe *wp_dialog_run(const WpDialogHost *host, WpRecipe **settings, GError **error)
{
    g_autoptr(GString) mnemonics = g_string_new(NULL);
    g_autofree char *path = wp_settings_path(host->op ? host->op->name : "run", "ini");
    g_autoptr(WpWindowState) state = wp_window_state_open(path);
    Dialog dialog = {host, *settings, .mnemonics = mnemonics, .state = state};
    WpRecipe *recipe = NULL;
    if (follow_source(&dialog, error)) {
        g_autoptr(GObject) profile = G_OBJECT(find_profile(host->image));
        dialog.renderer = wp_renderer_new(host->devices, host->front_end, on_shot, &dialog);
        if (host->op && host->op->is_bucket)
            dialog.bucket = wp_bucket_new((WpBucketOwner){host->image,
                                                          dialog.renderer,
                                                          {on_change, &dialog},
                                                          {show_change, &dialog},
                                                          {on_rearranged, &dialog}},
                                          host->recent);
        build_window(&dialog);
        build_content(&dialog, GIMP_COLOR_PROFILE(profile));
        show_settings(NULL, 0, &dialog);
        gtk_widget_show_all(dialog.window);
        wp_panel_focus(dialog.panel);
        gtk_main();

        recipe = dialog.is_accepted ? current_recipe(&dialog, false) : NULL;
        dialog.is_quiet = true;
        wp_window_remember_size(dialog.window, state);
        gtk_widget_destroy(dialog.window);
        gdk_display_flush(gdk_display_get_default());
        wp_renderer_free(dialog.renderer);
    }
    *settings = dialog.settings;
    g_clear_error(&dialog.obstacle);
    wp_bucket_free(dialog.bucket);
    return recipe;
}
