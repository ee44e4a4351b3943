/* The kinds of field, but for the kernel's. */
#include "field.h"
#include "layer-list.h"

static void connect_edits(WpField *field, void *control, const char *signal)
{
    field->control = control;
    g_signal_connect_swapped(control, signal, G_CALLBACK(wp_field_edited), field);
}

static GtkWidget *build_number(WpField *field)
{
    enum { UNIT_WIDTH = 26 };
    GtkSpinButton *number = NULL;
    GtkWidget *box = wp_hbox_new(2);
    wp_pack_wide(box, wp_slider_new(field->param, &number));
    gtk_widget_set_size_request(wp_pack(box, wp_label_new(field->param->unit)), UNIT_WIDTH, -1);
    field->focus = GTK_WIDGET(number);
    gtk_entry_set_activates_default(GTK_ENTRY(number), TRUE);
    connect_edits(field, gtk_spin_button_get_adjustment(number), "value-changed");
    return box;
}

/* It shows what the digits allow, or leaving the box would count as an edit. */
static double round_for(const WpField *field, double number)
{
    double scale = pow(10, wp_param_digits(field->param));
    return CLAMP(round(number * scale) / scale, field->param->min, field->param->max);
}

static void show_number(WpField *field, const WpValue *value)
{
    gtk_adjustment_set_value(
        field->control,
        round_for(field, value->is_auto ? MAX(0, field->param->slider_min) : value->number));
}

static char *read_number(WpField *field)
{
    return wp_value_to_text(
        field->param,
        &(WpValue){.number = round_for(field, gtk_adjustment_get_value(field->control))});
}

static GtkWidget *build_switch(WpField *field)
{
    connect_edits(field, gtk_check_button_new(), "toggled");
    return field->focus = field->control;
}

static void show_switch(WpField *field, const WpValue *value)
{
    gtk_toggle_button_set_active(field->control, value->number != 0);
}

static char *read_switch(WpField *field)
{
    return g_strdup(gtk_toggle_button_get_active(field->control) ? "yes" : "no");
}

/* A script can name another GPU; that shows as the first. */
static const WpChoice *choices_of(const WpParam *param)
{
    static const WpChoice devices[] = {
        {"auto", N_("Automatic")}, {"cuda", N_("GPU")}, {"cpu", N_("CPU")}, {0}};
    static const WpChoice answers[] = {
        {"auto", N_("Automatic")}, {"yes", N_("Yes")}, {"no", N_("No")}, {0}};
    return param->type == WP_PARAM_DEVICE ? devices
           : param->type == WP_PARAM_BOOL ? answers
                                          : param->choices;
}

static GtkWidget *build_choice(WpField *field)
{
    const WpFormContext *context = field->context;
    const WpChoice *choices = choices_of(field->param);
    GimpIntComboBox *combo =
        g_object_new(GIMP_TYPE_INT_COMBO_BOX, "ellipsize", PANGO_ELLIPSIZE_END, NULL);
    for (int i = 0; choices[i].word; i++)
        if (!context->offers || context->offers(field->param, i, context->changed.data))
            gimp_int_combo_box_append(combo, GIMP_INT_STORE_VALUE, i, GIMP_INT_STORE_LABEL,
                                      _(choices[i].label), -1);
    connect_edits(field, combo, "changed");
    return field->focus = GTK_WIDGET(combo);
}

static void show_choice(WpField *field, const WpValue *value)
{
    g_autofree char *text = wp_value_to_text(field->param, value);
    text[strcspn(text, ":")] = '\0';
    for (int i = 0; choices_of(field->param)[i].word; i++)
        if (g_str_equal(text, choices_of(field->param)[i].word))
            gimp_int_combo_box_set_active(field->control, i);
}

static char *read_choice(WpField *field)
{
    int chosen = 0;
    gimp_int_combo_box_get_active(field->control, &chosen);
    return g_strdup(choices_of(field->param)[chosen].word);
}

static GtkWidget *build_text(WpField *field)
{
    connect_edits(field,
                  g_object_new(GTK_TYPE_ENTRY, "activates-default", TRUE, "width-chars", 12, NULL),
                  "changed");
    return field->focus = field->control;
}

static void show_text(WpField *field, const WpValue *value)
{
    gtk_entry_set_text(field->control, value->text ? value->text : "");
}

static char *read_text(WpField *field)
{
    const char *text = gtk_entry_get_text(field->control);
    return *text ? g_strdup(text) : NULL;
}

static GtkWidget *build_color(WpField *field)
{
    enum { WIDTH = 64, HEIGHT = 16 };
    GtkWidget *button = wp_color_button_new(_(field->param->label), WIDTH, HEIGHT);
    gimp_color_button_set_update(GIMP_COLOR_BUTTON(button), TRUE);
    connect_edits(field, button, "color-changed");
    return field->focus = button;
}

static void show_color(WpField *field, const WpValue *value)
{
    wp_color_button_set(field->control, value->is_auto ? wp_foreground() : (guint32)value->number);
}

static char *read_color(WpField *field)
{
    return wp_value_to_text(field->param,
                            &(WpValue){.number = wp_color_button_get(field->control)});
}

static void on_pattern(WpField *field)
{
    gtk_toggle_button_set_active(GTK_TOGGLE_BUTTON(field->focus), TRUE);
    wp_field_edited(field);
}

static GtkWidget *build_pattern(WpField *field)
{
    GtkWidget *box = wp_hbox_new(WP_GAP);
    field->focus = wp_pack(box, gtk_check_button_new());
    g_signal_connect_swapped(field->focus, "toggled", G_CALLBACK(wp_field_edited), field);
    field->control = wp_pack_wide(
        box, wp_pattern_button_new(_(field->param->label), G_CALLBACK(on_pattern), field));
    return box;
}

static void show_pattern(WpField *field, const WpValue *value)
{
    if (value->text)
        wp_pattern_button_set(field->control, value->text);
    gtk_toggle_button_set_active(GTK_TOGGLE_BUTTON(field->focus), value->text != NULL);
}

static char *read_pattern(WpField *field)
{
    return gtk_toggle_button_get_active(GTK_TOGGLE_BUTTON(field->focus))
               ? wp_pattern_button_get(field->control)
               : NULL;
}

static GtkWidget *build_image(WpField *field)
{
    const char *const entries[] = {_("None"),
                                   field->param->allows_selection ? _("Selection") : NULL, NULL};
    connect_edits(field, wp_layer_list_new(entries, field->context->layers), "changed");
    return field->focus = field->control;
}

static void show_image(WpField *field, const WpValue *value)
{
    wp_layer_list_set(field->control, wp_value_layer_name(value), value->text != NULL);
}

static char *read_image(WpField *field)
{
    int entry = 0;
    g_autofree char *name = wp_layer_list_get(field->control, &entry);
    return name    ? g_strconcat(WP_LAYER_PREFIX, name, NULL)
           : entry ? g_strdup(WP_IMAGE_SELECTION)
                   : NULL;
}

const WpFieldKind *wp_field_kind(const WpParam *param)
{
    static const WpFieldKind number = {build_number, show_number, read_number, NULL};
    static const WpFieldKind on_or_off = {build_switch, show_switch, read_switch, NULL};
    static const WpFieldKind choice = {build_choice, show_choice, read_choice, NULL};
    static const WpFieldKind text = {build_text, show_text, read_text, NULL};
    static const WpFieldKind color = {build_color, show_color, read_color, NULL};
    static const WpFieldKind pattern = {build_pattern, show_pattern, read_pattern, NULL};
    static const WpFieldKind image = {build_image, show_image, read_image, NULL};
    static const WpFieldKind *const kinds[] = {
        [WP_PARAM_FLOAT] = &number,    [WP_PARAM_INT] = &number,
        [WP_PARAM_BOOL] = &on_or_off,  [WP_PARAM_CHOICE] = &choice,
        [WP_PARAM_TEXT] = &text,       [WP_PARAM_DEVICE] = &choice,
        [WP_PARAM_COLOR] = &color,     [WP_PARAM_KERNEL] = &wp_kernel_field,
        [WP_PARAM_PATTERN] = &pattern, [WP_PARAM_POINTS] = &text,
        [WP_PARAM_IMAGE] = &image};
    return param->type == WP_PARAM_BOOL && param->allows_auto ? &choice : kinds[param->type];
}
