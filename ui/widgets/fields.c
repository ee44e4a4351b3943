/* The kinds of field, but for the kernel's. */
#include "field.h"
#include "ui/color.h"

static void connect_edits(WpField *field, void *control, const char *signal)
{
    field->control = control;
    g_signal_connect_swapped(control, signal, G_CALLBACK(wp_field_edited), field);
}

static GtkWidget *build_number(WpField *field)
{
    enum { SCALE_WIDTH = 80, CHARACTERS = 6 };
    const WpParam *param = field->param;
    int digits = wp_param_digits(param);
    double step = wp_param_step(param);
    GtkWidget *table = gtk_table_new(1, 4, FALSE);
    GtkObject *entry = gimp_scale_entry_new(
        GTK_TABLE(table), 0, 0, "", SCALE_WIDTH, CHARACTERS, param->slider_min, param->slider_min,
        param->slider_max, step, 10 * step, digits, FALSE, param->min, param->max, NULL, NULL);
    gtk_widget_destroy(GIMP_SCALE_ENTRY_LABEL(entry));
    gtk_table_set_col_spacing(GTK_TABLE(table), 1, WP_GAP);
    GtkWidget *unit = wp_label_new(param->unit);
    gtk_misc_set_padding(GTK_MISC(unit), 2, 0);
    gtk_label_set_width_chars(GTK_LABEL(unit), 2);
    gtk_table_attach(GTK_TABLE(table), unit, 3, 4, 0, 1, GTK_FILL, GTK_FILL, 0, 0);
    field->focus = GIMP_SCALE_ENTRY_SPINBUTTON(entry);
    gtk_entry_set_activates_default(GTK_ENTRY(field->focus), TRUE);
    connect_edits(field, entry, "value-changed");
    return table;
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
        round_for(field, value->is_auto ? field->param->slider_min : value->number));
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
    GtkWidget *button = gimp_color_button_new(_(field->param->label), WIDTH, HEIGHT,
                                              &(GimpRGB){.a = 1}, GIMP_COLOR_AREA_SMALL_CHECKS);
    gimp_color_button_set_update(GIMP_COLOR_BUTTON(button), TRUE);
    connect_edits(field, button, "color-changed");
    return field->focus = button;
}

static void show_color(WpField *field, const WpValue *value)
{
    guint32 bits = value->is_auto ? wp_foreground() : (guint32)value->number;
    GimpRGB color;
    gimp_rgba_set_uchar(&color, bits >> 24, bits >> 16 & 0xff, bits >> 8 & 0xff, bits & 0xff);
    gimp_color_button_set_color(field->control, &color);
}

static char *read_color(WpField *field)
{
    GimpRGB color;
    gimp_color_button_get_color(field->control, &color);
    return wp_value_to_text(field->param, &(WpValue){.number = wp_color_bits(&color)});
}

static void on_pattern(WpField *field)
{
    gtk_toggle_button_set_active(GTK_TOGGLE_BUTTON(field->focus), TRUE);
    wp_field_edited(field);
}

static GtkWidget *build_pattern(WpField *field)
{
    GtkWidget *box = gtk_hbox_new(FALSE, WP_GAP);
    field->focus = wp_pack(box, gtk_check_button_new());
    g_signal_connect_swapped(field->focus, "toggled", G_CALLBACK(wp_field_edited), field);
    field->control =
        wp_pack_wide(box, gimp_pattern_select_button_new(_(field->param->label), NULL));
    g_signal_connect_swapped(field->control, "pattern-set", G_CALLBACK(on_pattern), field);
    return box;
}

static void show_pattern(WpField *field, const WpValue *value)
{
    if (value->text)
        gimp_pattern_select_button_set_pattern(field->control, value->text);
    gtk_toggle_button_set_active(GTK_TOGGLE_BUTTON(field->focus), value->text != NULL);
}

static char *read_pattern(WpField *field)
{
    return gtk_toggle_button_get_active(GTK_TOGGLE_BUTTON(field->focus))
               ? g_strdup(gimp_pattern_select_button_get_pattern(field->control))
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
    static const WpFieldKind *const kinds[] = {
        [WP_PARAM_FLOAT] = &number,    [WP_PARAM_INT] = &number,
        [WP_PARAM_BOOL] = &on_or_off,  [WP_PARAM_CHOICE] = &choice,
        [WP_PARAM_TEXT] = &text,       [WP_PARAM_DEVICE] = &choice,
        [WP_PARAM_COLOR] = &color,     [WP_PARAM_KERNEL] = &wp_kernel_field,
        [WP_PARAM_PATTERN] = &pattern, [WP_PARAM_POINTS] = &text};
    return param->type == WP_PARAM_BOOL && param->allows_auto ? &choice : kinds[param->type];
}
