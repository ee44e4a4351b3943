#include "preset-bar.h"

#include "core/recipe/stock-presets.h"
#include "ui/model/presets.h"

typedef struct {
    WpPresetOwner owner;
    GtkWidget *combo, *delete, *hint;
    int own_count;
    bool is_showing;
} Bar;

static char *chosen_name(const Bar *bar)
{
    return gtk_combo_box_text_get_active_text(GTK_COMBO_BOX_TEXT(bar->combo));
}

static const WpStockPreset *chosen_stock(const Bar *bar)
{
    g_autofree char *name = chosen_name(bar);
    return gtk_combo_box_get_active(GTK_COMBO_BOX(bar->combo)) >= bar->own_count
               ? wp_stock_preset_find(name, NULL)
               : NULL;
}

static void list_stock(const Bar *bar)
{
    const WpOp *op = bar->owner.op;
    for (const WpStockPreset *preset = wp_stock_presets; preset->name; preset++) {
        g_autoptr(WpRecipe) recipe = wp_recipe_parse(preset->recipe, NULL);
        if (!op || (recipe->steps->len == 1 && wp_recipe_step(recipe, 0)->op == op))
            gtk_combo_box_text_append_text(GTK_COMBO_BOX_TEXT(bar->combo), _(preset->name));
    }
}

static void list_presets(Bar *bar, const char *chosen)
{
    g_auto(GStrv) names = wp_presets_list(bar->owner.path, NULL);
    bar->is_showing = true;
    gtk_list_store_clear(GTK_LIST_STORE(gtk_combo_box_get_model(GTK_COMBO_BOX(bar->combo))));
    bar->own_count = names ? (int)g_strv_length(names) : 0;
    for (int i = 0; i < bar->own_count; i++) {
        gtk_combo_box_text_append_text(GTK_COMBO_BOX_TEXT(bar->combo), names[i]);
        if (g_strcmp0(names[i], chosen) == 0)
            gtk_combo_box_set_active(GTK_COMBO_BOX(bar->combo), i);
    }
    list_stock(bar);
    gtk_widget_set_sensitive(bar->delete, chosen != NULL);
    bar->is_showing = false;
}

static void on_choice(Bar *bar)
{
    g_autofree char *name = chosen_name(bar);
    const WpStockPreset *stock = chosen_stock(bar);
    gtk_widget_set_sensitive(bar->delete, name && !stock);
    if (name) /* it stays while the user follows it */
        wp_hint_set(bar->hint, stock ? _(stock->help) : NULL);
    if (!name || bar->is_showing)
        return;
    g_autoptr(GError) error = NULL;
    g_autofree char *recipe =
        stock ? g_strdup(stock->recipe) : wp_presets_get(bar->owner.path, name, &error);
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

GtkWidget *wp_preset_bar_new(WpPresetOwner owner, GtkSizeGroup *labels, GString *mnemonics)
{
    Bar *bar = g_new0(Bar, 1);
    bar->owner = owner;
    GtkWidget *all = wp_vbox_new(WP_GAP / 2), *box = wp_pack(all, wp_hbox_new(WP_GAP));
    wp_widget_own(all, bar, g_free);
    bar->hint = wp_pack(all, wp_hint_new());
    bar->combo = gtk_combo_box_text_new();
    GtkWidget *caption = wp_pack(box, wp_caption_new(_("Presets"), bar->combo, mnemonics));
    if (labels)
        gtk_size_group_add_widget(labels, caption);
    wp_pack_wide(box, bar->combo);
    gtk_widget_set_size_request(bar->combo, 1, -1); /* a long name must not widen the dialog */
    wp_pack(box, wp_icon_button_new(GIMP_ICON_LIST_ADD, _("Save these settings as a preset"),
                                    G_CALLBACK(save), bar));
    bar->delete = wp_pack(box, wp_icon_button_new(GIMP_ICON_EDIT_DELETE, _("Delete this preset"),
                                                  G_CALLBACK(delete_chosen), bar));
    g_signal_connect_swapped(bar->combo, "changed", G_CALLBACK(on_choice), bar);
    list_presets(bar, NULL);
    return all;
}

void wp_preset_bar_unset(GtkWidget *widget)
{
    Bar *bar = wp_widget_state(widget);
    if (!bar->is_showing)
        gtk_combo_box_set_active(GTK_COMBO_BOX(bar->combo), -1);
}
