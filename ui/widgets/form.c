#include "field.h"

static GPtrArray *fields_of(GtkWidget *form)
{
    return wp_widget_state(form);
}

static bool is_automatic(const WpField *field)
{
    const WpValue *value = &field->options->values[field->index];
    return value->is_auto || (field->param->follows && !value->given);
}

static void show_automatic(const WpField *field)
{
    if (field->automatic)
        gtk_toggle_button_set_active(GTK_TOGGLE_BUTTON(field->automatic), is_automatic(field));
    if (field->chain)
        gimp_chain_button_set_active(GIMP_CHAIN_BUTTON(field->chain), is_automatic(field));
}

static void commit(WpField *field, const char *text)
{
    if (!wp_options_change(field->options, field->index, text, NULL))
        gtk_widget_error_bell(field->focus);
    field->is_showing = true;
    show_automatic(field);
    field->is_showing = false;
    wp_notify(field->context->changed);
}

void wp_field_edited(WpField *field)
{
    if (field->is_showing)
        return;
    g_autofree char *text = field->kind->read(field);
    WpField *owner = field->chain && is_automatic(field) ? field->leader : field;
    commit(owner, text);
    if (owner != field) {
        owner->is_showing = true;
        owner->kind->show(owner, &owner->options->values[owner->index]);
        owner->is_showing = false;
    }
}

/* Of the chain too. Without it, the field keeps the value that is on show. */
static void on_automatic(WpField *field)
{
    if (field->is_showing)
        return;
    g_autofree char *text = is_automatic(field) ? field->kind->read(field) : NULL;
    commit(field, text);
}

/* Combo boxes have auto among their entries. */
static void add_automatic(WpField *field, GtkWidget *box)
{
    if (!field->param->allows_auto || GTK_IS_COMBO_BOX(field->focus))
        return;
    field->automatic = wp_pack(box, gtk_check_button_new_with_label(_("Auto")));
    gtk_widget_set_tooltip_text(field->automatic, _("Let Warpaint choose"));
    g_signal_connect_swapped(field->automatic, "toggled", G_CALLBACK(on_automatic), field);
}

/* The field's row goes under its leader's, and the chain into the tail that they share. */
static void add_chain(WpField *field)
{
    g_autofree char *tip = g_strdup_printf(_("The same as \"%s\""), _(field->leader->param->label));
    field->chain = wp_pack(field->leader->tail, gimp_chain_button_new(GIMP_CHAIN_RIGHT));
    gtk_widget_set_tooltip_text(field->chain, tip);
    g_signal_connect_swapped(field->chain, "toggled", G_CALLBACK(on_automatic), field);
}

static void add_row(WpField *field, GtkWidget *form)
{
    WpFormContext *context = field->context;
    const WpParam *param = field->param;
    if (!field->leader) {
        field->line = wp_pack(form, wp_hbox_new(0));
        field->rows = wp_pack_wide(field->line, wp_vbox_new(WP_GAP));
        field->tail = wp_pack(field->line, wp_hbox_new(0));
    }
    field->row = wp_pack(field->leader ? field->leader->rows : field->rows, wp_hbox_new(WP_GAP));
    GtkWidget *control = field->kind->build(field);
    if (GTK_IS_CHECK_BUTTON(control)) {
        g_autofree char *marked = wp_with_mnemonic(_(param->label), context->mnemonics);
        g_object_set(control, "label", marked, "use-underline", TRUE, NULL);
    } else {
        GtkWidget *label =
            wp_pack(field->row, wp_caption_new(_(param->label), field->focus, context->mnemonics));
        gtk_size_group_add_widget(context->labels, label);
    }
    if (field->leader)
        add_chain(field);
    else
        add_automatic(field, field->tail);
    if (!field->leader && (field->automatic || GTK_IS_SPIN_BUTTON(field->focus)))
        gtk_size_group_add_widget(context->tails, field->tail);
    wp_pack_wide(field->row, control);
    if (field->below)
        wp_pack(form, field->below);

    /* The name is what a script needs. */
    g_autofree char *tip = g_strdup_printf("%s\n(%s)", _(param->help), param->name);
    gtk_widget_set_tooltip_text(field->row, tip);
}

GtkWidget *wp_form_new(WpFormContext *context, WpOptions *options, const char *const *names)
{
    GtkWidget *form = wp_vbox_new(WP_GAP);
    GPtrArray *fields = g_ptr_array_new_with_free_func(g_free);
    wp_widget_own(form, fields, (GDestroyNotify)g_ptr_array_unref);
    for (; *names; names++) {
        int index = wp_params_find(options->params, *names);
        WpField *field = g_new(WpField, 1);
        *field = (WpField){wp_field_kind(&options->params[index]),
                           context,
                           options,
                           index,
                           &options->params[index],
                           .is_showing = true};
        WpField *last = fields->len ? fields->pdata[fields->len - 1] : NULL;
        if (last && g_strcmp0(field->param->follows, last->param->name) == 0)
            field->leader = last;
        g_ptr_array_add(fields, field);
        add_row(field, form);
    }
    wp_form_show_all(form);
    return form;
}

void wp_form_show_all(GtkWidget *form)
{
    GPtrArray *fields = fields_of(form);
    for (guint i = 0; i < fields->len; i++) {
        WpField *field = fields->pdata[i];
        field->is_showing = true;
        field->kind->show(field, &field->options->values[field->index]);
    }
    wp_form_refresh(form, NULL);
}

static bool has_effect(const WpField *field)
{
    if (!field->param->needs)
        return true;
    g_auto(GStrv) pair = g_strsplit(field->param->needs, "=", 2);
    int index = wp_params_find(field->options->params, pair[0]);
    if (!pair[1])
        return field->options->values[index].text != NULL;
    g_autofree char *chosen =
        wp_value_to_text(&field->options->params[index], &field->options->values[index]);
    g_auto(GStrv) choices = g_strsplit(pair[1], ", ", -1);
    return g_strv_contains((const char *const *)choices, chosen);
}

/* The focus selects all of an entry, so that is still so until the user starts on it. */
static bool is_wholly_selected(GtkWidget *entry)
{
    int start = 0, end = 0;
    gtk_editable_get_selection_bounds(GTK_EDITABLE(entry), &start, &end);
    return end > start && end - start == gtk_entry_get_text_length(GTK_ENTRY(entry));
}

/* What the user set is on show already, and may be half typed. */
void wp_form_refresh(GtkWidget *form, const WpOptions *resolved)
{
    GPtrArray *fields = fields_of(form);
    for (guint i = 0; i < fields->len; i++) {
        WpField *field = fields->pdata[i];
        const WpValue *value = &field->options->values[field->index];
        bool has_cursor = gtk_widget_is_focus(field->focus) && GTK_IS_ENTRY(field->focus);
        bool is_edited = has_cursor && !(value->is_auto && is_wholly_selected(field->focus));
        field->is_showing = true;
        if (field->param->follows && !value->given && !is_edited)
            field->kind->show(field, value);
        else if (resolved && (!value->given || value->is_auto) && !is_edited)
            field->kind->show(field, &resolved->values[field->index]);
        if (has_cursor && !is_edited)
            gtk_editable_select_region(GTK_EDITABLE(field->focus), 0, -1);
        if (resolved && field->kind->illustrate)
            field->kind->illustrate(field, &resolved->values[field->index]);
        show_automatic(field);
        gtk_widget_set_sensitive(field->leader ? field->row : field->line, has_effect(field));
        field->is_showing = false;
    }
}

void wp_form_focus(GtkWidget *form)
{
    if (fields_of(form)->len > 0)
        gtk_widget_grab_focus(((WpField *)fields_of(form)->pdata[0])->focus);
}
