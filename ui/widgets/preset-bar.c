#include "preset-bar.h"

#include "ui/model/presets.h"

typedef struct {
    WpPresetOwner owner;
    GtkWidget *combo, *delete;
    bool is_showing;
} Bar;

static char *chosen_name(const Bar *bar)
{
    return gtk_combo_box_text_get_active_text(GTK_COMBO_BOX_TEXT(bar->combo));
}

static void list_presets(Bar *bar, const char *chosen)
{
    g_auto(GStrv) names = wp_presets_list(bar->owner.path, NULL);
    bar->is_showing = true;
    gtk_list_store_clear(GTK_LIST_STORE(gtk_combo_box_get_model(GTK_COMBO_BOX(bar->combo))));
    for (int i = 0; names && names[i]; i++) {
        gtk_combo_box_text_append_text(GTK_COMBO_BOX_TEXT(bar->combo), names[i]);
        if (g_strcmp0(names[i], chosen) == 0)
            gtk_combo_box_set_active(GTK_COMBO_BOX(bar->combo), i);
    }
    gtk_widget_set_sensitive(bar->delete, chosen != NULL);
    bar->is_showing = false;
}

static void on_choice(Bar *bar)
{
    g_autofree char *name = chosen_name(bar);
    gtk_widget_set_sensitive(bar->delete, name != NULL);
    if (!name || bar->is_showing)
        return;
    g_autoptr(GError) error = NULL;
    g_autofree char *recipe = wp_presets_get(bar->owner.path, name, &error);
    bar->is_showing = true;
    if (recipe)
        bar->owner.load(recipe, bar->owner.data, &error);
    bar->is_showing = false;
    if (error)
        wp_show_error(bar->combo, error);
}

static void store(Bar *bar, const char *name, const char *recipe)
{
    g_autoptr(GError) error = NULL;
    if (wp_presets_set(bar->owner.path, name, recipe, &error))
        list_presets(bar, recipe ? name : NULL);
    else
        wp_show_error(bar->combo, error);
}

static void on_named(G_GNUC_UNUSED GtkWidget *box, const char *typed, void *data)
{
    Bar *bar = data;
    g_autofree char *name = g_strstrip(g_strdup(typed)),
                    *recipe = bar->owner.current(bar->owner.data);
    if (*name)
        store(bar, name, recipe);
}

static void save(Bar *bar)
{
    g_autofree char *name = chosen_name(bar);
    gtk_widget_show(wp_name_box_new(
        bar->combo, _("Save a Preset"),
        _("Name these settings. A preset of the same name is replaced."), name, on_named, bar));
}

static void on_confirmed(G_GNUC_UNUSED GtkWidget *box, gboolean yes, void *data)
{
    g_autofree char *name = chosen_name(data);
    if (yes && name)
        store(data, name, NULL);
}

static void delete_chosen(Bar *bar)
{
    g_autofree char *name = chosen_name(bar),
                    *question = g_strdup_printf(_("Delete the preset \"%s\"?"), name);
    GtkWidget *box = wp_confirmation_new(bar->combo, _("Delete a Preset"), question, _("_Delete"),
                                         on_confirmed, bar);
    gtk_window_set_modal(GTK_WINDOW(box), TRUE);
    gtk_widget_show(box);
}

GtkWidget *wp_preset_bar_new(WpPresetOwner owner, GString *mnemonics)
{
    Bar *bar = g_new0(Bar, 1);
    bar->owner = owner;
    GtkWidget *box = wp_hbox_new(WP_GAP);
    wp_widget_own(box, bar, g_free);
    bar->combo = gtk_combo_box_text_new();
    wp_pack(box, wp_caption_new(_("Presets"), bar->combo, mnemonics));
    wp_pack_wide(box, bar->combo);
    gtk_widget_set_size_request(bar->combo, 1, -1); /* a long name must not widen the dialog */
    wp_pack(box, wp_icon_button_new(GIMP_ICON_LIST_ADD, _("Save these settings as a preset"),
                                    G_CALLBACK(save), bar));
    bar->delete = wp_pack(box, wp_icon_button_new(GIMP_ICON_EDIT_DELETE, _("Delete this preset"),
                                                  G_CALLBACK(delete_chosen), bar));
    g_signal_connect_swapped(bar->combo, "changed", G_CALLBACK(on_choice), bar);
    list_presets(bar, NULL);
    return box;
}

void wp_preset_bar_unset(GtkWidget *widget)
{
    Bar *bar = wp_widget_state(widget);
    if (!bar->is_showing)
        gtk_combo_box_set_active(GTK_COMBO_BOX(bar->combo), -1);
}
