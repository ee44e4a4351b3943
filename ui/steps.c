#include "steps.h"

#include "ui/model/plain-words.h"

enum { LIST_HEIGHT = 110 };
enum { IS_ACTIVE, CAN_SWITCH, LABEL, VALUES, COLUMN_COUNT };

typedef struct {
    WpStepsFunc *edited;
    void *data;
    const WpRecipe *recipe;
    guint selected;
    GtkWidget *entry, *remove, *raise, *lower;
    GtkListStore *rows;
    GtkTreeSelection *selection;
    bool is_showing, is_typed;
} Steps;

static void on_select(Steps *steps)
{
    GtkTreeIter row;
    if (steps->is_showing || !gtk_tree_selection_get_selected(steps->selection, NULL, &row))
        return;
    GtkTreePath *path = gtk_tree_model_get_path(GTK_TREE_MODEL(steps->rows), &row);
    guint index = (guint)gtk_tree_path_get_indices(path)[0];
    gtk_tree_path_free(path);
    if (index != steps->selected)
        steps->edited(NULL, index, steps->data);
}

static void swap(WpRecipe *recipe, guint first, guint second)
{
    WpStep step = *wp_recipe_step(recipe, first);
    *wp_recipe_step(recipe, first) = *wp_recipe_step(recipe, second);
    *wp_recipe_step(recipe, second) = step;
}

static void move_to(Steps *steps, guint index)
{
    WpRecipe *recipe = wp_recipe_copy(steps->recipe);
    swap(recipe, steps->selected, index);
    steps->edited(recipe, index, steps->data);
}

static void raise_step(Steps *steps)
{
    move_to(steps, steps->selected - 1);
}

static void lower_step(Steps *steps)
{
    move_to(steps, steps->selected + 1);
}

static void remove_step(Steps *steps)
{
    WpRecipe *recipe = wp_recipe_copy(steps->recipe);
    g_array_remove_index(recipe->steps, steps->selected);
    steps->edited(recipe, MIN(steps->selected, recipe->steps->len - 1), steps->data);
}

/* A recipe needs one step that runs. */
static bool can_spare(const WpRecipe *recipe, guint index)
{
    return wp_recipe_step(recipe, index)->is_muted ||
           wp_recipe_count_active(recipe, recipe->steps->len) > 1;
}

static void switch_step(Steps *steps, const char *row)
{
    guint index = (guint)g_ascii_strtoull(row, NULL, 10);
    WpRecipe *recipe = wp_recipe_copy(steps->recipe);
    wp_recipe_step(recipe, index)->is_muted ^= true;
    steps->edited(recipe, index, steps->data);
}

static void add_columns(Steps *steps, GtkTreeView *view)
{
    GtkCellRenderer *tick = gtk_cell_renderer_toggle_new();
    g_signal_connect_swapped(tick, "toggled", G_CALLBACK(switch_step), steps);
    gtk_tree_view_insert_column_with_attributes(view, -1, NULL, tick, "active", IS_ACTIVE,
                                                "activatable", CAN_SWITCH, NULL);
    for (int column = LABEL; column <= VALUES; column++)
        gtk_tree_view_insert_column_with_attributes(
            view, -1, NULL,
            g_object_new(GTK_TYPE_CELL_RENDERER_TEXT, "ellipsize",
                         column == VALUES ? PANGO_ELLIPSIZE_END : PANGO_ELLIPSIZE_NONE, "weight",
                         column == VALUES ? PANGO_WEIGHT_NORMAL : PANGO_WEIGHT_BOLD, NULL),
            "text", column, "sensitive", IS_ACTIVE, NULL);
    gtk_widget_set_tooltip_text(GTK_WIDGET(view), _("Untick a step to mute it"));
}

static void add_step(Steps *steps, GtkWidget *item)
{
    g_autoptr(WpRecipe) starter = wp_recipe_starter(g_object_get_data(G_OBJECT(item), "op"));
    const WpStep *step = wp_recipe_step(starter, 0);
    WpRecipe *recipe = wp_recipe_copy(steps->recipe);
    wp_options_copy(&step->options, &wp_recipe_add_step(recipe, step->op)->options);
    for (guint i = recipe->steps->len - 1; i > steps->selected + 1; i--)
        swap(recipe, i, i - 1);
    steps->edited(recipe, steps->selected + 1, steps->data);
}

static GtkWidget *new_add_button(Steps *steps, GString *mnemonics)
{
    GtkWidget *menu = gtk_menu_new();
    for (const WpOp *const *op = wp_ops; *op; op++) {
        GtkWidget *item = gtk_menu_item_new_with_label(_((*op)->label));
        gtk_widget_set_tooltip_text(item, _((*op)->help));
        g_object_set_data(G_OBJECT(item), "op", (void *)*op);
        g_signal_connect_swapped(item, "activate", G_CALLBACK(add_step), steps);
        gtk_menu_shell_append(GTK_MENU_SHELL(menu), item);
    }
    gtk_widget_show_all(menu);
    GtkWidget *button = wp_text_button_new(_("Add a step"), _("Add a step after the selected one"),
                                           mnemonics, G_CALLBACK(wp_menu_pop_up), menu);
    gtk_menu_attach_to_widget(GTK_MENU(menu), button, NULL);
    return button;
}

static void on_typing(Steps *steps)
{
    steps->is_typed = !steps->is_showing;
}

bool wp_steps_commit(GtkWidget *widget)
{
    Steps *steps = wp_widget_state(widget);
    if (!steps->is_typed)
        return true;
    g_autoptr(GError) error = NULL;
    WpRecipe *recipe = wp_recipe_parse_draft(gtk_entry_get_text(GTK_ENTRY(steps->entry)), &error);
    if (recipe)
        steps->edited(recipe, MIN(steps->selected, recipe->steps->len - 1), steps->data);
    else
        wp_show_error(widget, error);
    return recipe != NULL;
}

GtkWidget *wp_steps_new(WpStepsFunc *edited, void *data, GString *mnemonics)
{
    Steps *steps = g_new(Steps, 1);
    *steps = (Steps){edited, data, .entry = gtk_entry_new(),
                     .rows = gtk_list_store_new(COLUMN_COUNT, G_TYPE_BOOLEAN, G_TYPE_BOOLEAN,
                                                G_TYPE_STRING, G_TYPE_STRING)};
    GtkWidget *box = wp_vbox_new(WP_GAP);
    wp_widget_own(box, steps, g_free);
    GtkWidget *top = wp_pack(box, wp_hbox_new(WP_GAP));
    wp_pack(top, wp_caption_new(_("Recipe"), steps->entry, mnemonics));
    gtk_widget_set_tooltip_text(wp_pack_wide(top, steps->entry),
                                _("The recipe as a script has it. Edit it, and press Enter"));
    g_signal_connect_swapped(steps->entry, "changed", G_CALLBACK(on_typing), steps);
    g_signal_connect_swapped(steps->entry, "activate", G_CALLBACK(wp_steps_commit), box);

    GtkWidget *view =
        g_object_new(GTK_TYPE_TREE_VIEW, "model", steps->rows, "headers-visible", FALSE, NULL);
    g_object_unref(steps->rows);
    add_columns(steps, GTK_TREE_VIEW(view));
    steps->selection = gtk_tree_view_get_selection(GTK_TREE_VIEW(view));
    gtk_tree_selection_set_mode(steps->selection, GTK_SELECTION_BROWSE);
    g_signal_connect_swapped(steps->selection, "changed", G_CALLBACK(on_select), steps);
    wp_pack(box, wp_scroller_new(view, LIST_HEIGHT));

    GtkWidget *bar = wp_pack(box, wp_hbox_new(2));
    wp_pack_wide(bar, new_add_button(steps, mnemonics));
    steps->raise = wp_pack(bar, wp_icon_button_new(GIMP_ICON_GO_UP, _("Run this step earlier"),
                                                   G_CALLBACK(raise_step), steps));
    steps->lower = wp_pack(bar, wp_icon_button_new(GIMP_ICON_GO_DOWN, _("Run this step later"),
                                                   G_CALLBACK(lower_step), steps));
    steps->remove = wp_pack(bar, wp_icon_button_new(GIMP_ICON_EDIT_DELETE, _("Remove this step"),
                                                    G_CALLBACK(remove_step), steps));
    return box;
}

/* The rows stay where they can, since the list may be in the middle of a click. */
void wp_steps_show(GtkWidget *widget, const WpRecipe *recipe, guint selected)
{
    Steps *steps = wp_widget_state(widget);
    steps->is_showing = true;
    steps->is_typed = false;
    steps->recipe = recipe;
    steps->selected = selected;
    g_autofree char *text = wp_recipe_to_text(recipe);
    gtk_entry_set_text(GTK_ENTRY(steps->entry), text);

    GtkTreeModel *model = GTK_TREE_MODEL(steps->rows);
    GtkTreeIter row;
    while (gtk_tree_model_iter_nth_child(model, &row, NULL, (int)recipe->steps->len))
        gtk_list_store_remove(steps->rows, &row);
    for (guint i = 0; i < recipe->steps->len; i++) {
        if (!gtk_tree_model_iter_nth_child(model, &row, NULL, (int)i))
            gtk_list_store_append(steps->rows, &row);
        const WpStep *step = wp_recipe_step(recipe, i);
        g_autofree char *values = wp_describe_values_of(step);
        gtk_list_store_set(steps->rows, &row, IS_ACTIVE, !step->is_muted, CAN_SWITCH,
                           can_spare(recipe, i), LABEL, _(step->op->label), VALUES, values, -1);
        if (i == selected)
            gtk_tree_selection_select_iter(steps->selection, &row);
    }
    gtk_widget_set_sensitive(steps->raise, selected > 0);
    gtk_widget_set_sensitive(steps->lower, selected + 1 < recipe->steps->len);
    gtk_widget_set_sensitive(steps->remove, can_spare(recipe, selected));
    steps->is_showing = false;
}
