/* The field for a kernel: a choice of its form, and a page for each form. */
#include "core/recipe/kernel-shapes.h"
#include "field.h"
#include "kernel-grid.h"
#include "kernel-picture.h"

/* The shapes follow these. */
enum { NONE, GRID, TEXT, FROM_FILE, FROM_LAYER, STARS, FIRST_SHAPE };

/* A blur that can be undone is small, and a half turn covers every motion. */
#define BLUR_SLIDER_SHARE 0.25

typedef struct {
    WpField *field;
    GimpIntComboBox *form;
    GtkWidget *pages, *picture;
    GPtrArray *page_of;   /* for each form */
    WpKernelShape *kinds; /* with the sliders of this field */
    GArray *numbers;      /* the WpOptions of each shape */
    WpFormContext shapes; /* for their forms */
    char *path;           /* the chooser forgets a file that is missing */
    WpKernel *loaded;
} Editor;

static void free_editor(void *data)
{
    Editor *editor = data;
    g_ptr_array_unref(editor->page_of);
    g_array_unref(editor->numbers);
    g_free(editor->kinds);
    g_string_free(editor->shapes.mnemonics, TRUE);
    g_free(editor->path);
    wp_kernel_unref(editor->loaded);
    g_free(editor);
}

static int chosen_form(const Editor *editor)
{
    int form = NONE;
    gimp_int_combo_box_get_active(editor->form, &form);
    return form;
}

static void *page(const Editor *editor, int form)
{
    return editor->page_of->pdata[form];
}

static void on_edit(void *editor)
{
    wp_field_edited(((Editor *)editor)->field);
}

/* The grid starts from the kernel that was on show, where that fits. */
static void on_form(Editor *editor)
{
    int form = chosen_form(editor);
    for (int i = 0; i < (int)editor->page_of->len; i++)
        gtk_widget_set_visible(page(editor, i), i == form);
    gtk_widget_set_visible(editor->picture, form != NONE);
    if (form == GRID && editor->loaded && !editor->field->is_showing)
        wp_kernel_grid_set(page(editor, GRID), editor->loaded);
    on_edit(editor);
}

static void on_file(Editor *editor, GtkFileChooser *chooser)
{
    g_autofree char *path = gtk_file_chooser_get_filename(chooser);
    g_free(editor->path);
    editor->path = path ? g_filename_to_utf8(path, -1, NULL, NULL, NULL) : NULL;
    on_edit(editor);
}

/* Without a label, it is not on offer. */
static void add_page(Editor *editor, const char *label, GtkWidget *widget)
{
    if (label)
        gimp_int_combo_box_append(editor->form, GIMP_INT_STORE_VALUE, editor->page_of->len,
                                  GIMP_INT_STORE_LABEL, label, -1);
    g_ptr_array_add(editor->page_of, wp_pack(editor->pages, widget));
    gtk_widget_show_all(widget);
    gtk_widget_set_no_show_all(widget, TRUE);
}

static bool is_offered(const Editor *editor, int shape)
{
    return wp_kernel_shapes[shape].is_blur || !editor->field->param->is_blur;
}

static GtkWidget *new_shape_page(Editor *editor, int index)
{
    const char *names[WP_SHAPE_MAX_NUMBERS + 1] = {0};
    for (int i = 0; wp_kernel_shapes[index].numbers[i].name; i++)
        names[i] = wp_kernel_shapes[index].numbers[i].name;
    g_string_assign(editor->shapes.mnemonics, editor->field->context->mnemonics->str);
    return wp_form_new(&editor->shapes, &g_array_index(editor->numbers, WpOptions, index), names);
}

static void add_shape_pages(Editor *editor, bool is_blur)
{
    int count = 0;
    while (wp_kernel_shapes[count].name)
        count++;
    editor->kinds = g_memdup2(wp_kernel_shapes, count * sizeof *wp_kernel_shapes);
    g_array_set_size(editor->numbers, count);
    for (int i = 0; i < count; i++) {
        WpKernelShape *kind = &editor->kinds[i];
        for (WpParam *number = kind->numbers; is_blur && number->name; number++) {
            number->slider_min = MAX(number->min, number->slider_min * BLUR_SLIDER_SHARE);
            number->slider_max *= BLUR_SLIDER_SHARE;
        }
        wp_options_init(&g_array_index(editor->numbers, WpOptions, i), kind->numbers);
        add_page(editor, is_offered(editor, i) ? _(kind->label) : NULL, new_shape_page(editor, i));
    }
}

static void add_pages(Editor *editor)
{
    bool is_blur = editor->field->param->is_blur;
    WpFormContext *context = editor->field->context;
    add_page(editor, is_blur ? NULL : _("None"), wp_vbox_new(0));
    add_page(editor, _("Grid"), wp_kernel_grid_new((WpNotify){on_edit, editor}));
    add_page(
        editor, _("Text"),
        g_object_new(GTK_TYPE_ENTRY, "activates-default", TRUE, "text", "1,2,1;2,4,2;1,2,1", NULL));
    add_page(editor, _("File"),
             gtk_file_chooser_button_new(_("Open a Kernel"), GTK_FILE_CHOOSER_ACTION_OPEN));
    add_page(editor, _("Layer"), wp_layer_combo_new(&context->image));
    g_signal_connect_swapped(page(editor, TEXT), "changed", G_CALLBACK(on_edit), editor);
    g_signal_connect_swapped(page(editor, FROM_FILE), "file-set", G_CALLBACK(on_file), editor);
    g_signal_connect_swapped(page(editor, FROM_LAYER), "changed", G_CALLBACK(on_edit), editor);
    add_page(editor, is_blur ? _("From the stars") : NULL, wp_vbox_new(0));
    add_shape_pages(editor, is_blur);
}

static GtkWidget *build(WpField *field)
{
    Editor *editor = field->control = g_new(Editor, 1);
    *editor = (Editor){field,
                       g_object_new(GIMP_TYPE_INT_COMBO_BOX, NULL),
                       wp_vbox_new(WP_GAP),
                       wp_kernel_picture_new(),
                       g_ptr_array_new(),
                       NULL,
                       g_array_new(FALSE, FALSE, sizeof(WpOptions)),
                       .shapes = {.mnemonics = g_string_new(NULL),
                                  .labels = field->context->labels,
                                  .tails = field->context->tails,
                                  .changed = {on_edit, editor}}};
    g_array_set_clear_func(editor->numbers, (GDestroyNotify)wp_options_clear);
    wp_widget_own(editor->pages, editor, free_editor);
    add_pages(editor);
    gtk_widget_show_all(wp_pack(editor->pages, editor->picture));
    gtk_widget_set_no_show_all(editor->picture, TRUE);
    g_signal_connect_swapped(editor->form, "changed", G_CALLBACK(on_form), editor);
    field->below = editor->pages;
    return field->focus = GTK_WIDGET(editor->form);
}

static bool show_shape(Editor *editor, int index, const char *text)
{
    g_auto(GStrv) parts = g_strsplit_set(text, ":,", -1);
    WpOptions *numbers = &g_array_index(editor->numbers, WpOptions, index);
    if (!g_str_equal(parts[0], wp_kernel_shapes[index].name) || !is_offered(editor, index))
        return false;
    int count = 0;
    for (; numbers->params[count].name; count++)
        if (!parts[count + 1] || !wp_options_change(numbers, count, parts[count + 1], NULL))
            return false;
    wp_form_show_all(page(editor, FIRST_SHAPE + index));
    return !parts[count + 1];
}

static bool show_layer(Editor *editor, const char *name)
{
    WpItem layer = gimp_image_get_layer_by_name(editor->field->context->image, name);
    return gimp_int_combo_box_set_active(page(editor, FROM_LAYER), gimp_item_get_id(layer));
}

/* Fills in the page that can hold `text`, and returns its form. */
static int show_text(Editor *editor, const char *text)
{
    if (editor->field->param->is_blur && g_str_equal(text, WP_KERNEL_STARS))
        return STARS;
    if (g_str_has_prefix(text, WP_KERNEL_FILE)) {
        editor->path = g_strdup(text + strlen(WP_KERNEL_FILE));
        g_autofree char *path = g_canonicalize_filename(editor->path, NULL);
        gtk_file_chooser_set_filename(page(editor, FROM_FILE), path);
        return FROM_FILE;
    }
    if (g_str_has_prefix(text, WP_LAYER_PREFIX) &&
        show_layer(editor, text + strlen(WP_LAYER_PREFIX)))
        return FROM_LAYER;
    for (int i = 0; wp_kernel_shapes[i].name; i++)
        if (show_shape(editor, i, text))
            return FIRST_SHAPE + i;
    g_autoptr(WpKernel) kernel = wp_kernel_read_inline(text, NULL);
    if (kernel && wp_kernel_grid_set(page(editor, GRID), kernel))
        return GRID;
    gtk_entry_set_text(page(editor, TEXT), text);
    return TEXT;
}

static void show(WpField *field, const WpValue *value)
{
    Editor *editor = field->control;
    gimp_int_combo_box_set_active(editor->form,
                                  value->text ? show_text(editor, value->text) : NONE);
}

static char *read_layer(const Editor *editor)
{
    int id = -1;
    gimp_int_combo_box_get_active(page(editor, FROM_LAYER), &id);
    WpItem layer = gimp_item_get_by_id(id);
    g_autofree char *name = gimp_item_is_valid(layer) ? gimp_item_get_name(layer) : NULL;
    return g_strconcat(WP_LAYER_PREFIX, name, NULL);
}

static char *read_shape(const Editor *editor, int index)
{
    const WpOptions *numbers = &g_array_index(editor->numbers, WpOptions, index);
    GString *text = g_string_new(wp_kernel_shapes[index].name);
    for (int i = 0; numbers->params[i].name; i++) {
        g_autofree char *number = wp_value_to_text(&numbers->params[i], &numbers->values[i]);
        g_string_append_printf(text, "%c%s", i ? ',' : ':', number);
    }
    return g_string_free(text, FALSE);
}

static char *read_kernel(WpField *field)
{
    const Editor *editor = field->control;
    int form = chosen_form(editor);
    return form == NONE         ? NULL
           : form == GRID       ? wp_kernel_grid_get(page(editor, GRID))
           : form == TEXT       ? g_strdup(gtk_entry_get_text(page(editor, TEXT)))
           : form == FROM_FILE  ? g_strconcat(WP_KERNEL_FILE, editor->path, NULL)
           : form == STARS      ? g_strdup(WP_KERNEL_STARS)
           : form == FROM_LAYER ? read_layer(editor)
                                : read_shape(editor, form - FIRST_SHAPE);
}

static void illustrate(WpField *field, const WpValue *loaded)
{
    Editor *editor = field->control;
    wp_kernel_unref(editor->loaded);
    editor->loaded = wp_kernel_ref(loaded->kernel);
    wp_kernel_picture_set(editor->picture, loaded->kernel);
}

const WpFieldKind wp_kernel_field = {build, show, read_kernel, illustrate};
