#include "layer-list.h"

/* For each row its layer's name, or NULL. */
static GPtrArray *names_of(GtkWidget *list)
{
    return wp_widget_state(list);
}

static void append(GtkWidget *list, const char *label, const char *name)
{
    gimp_int_combo_box_append(GIMP_INT_COMBO_BOX(list), GIMP_INT_STORE_VALUE, names_of(list)->len,
                              GIMP_INT_STORE_LABEL, label, -1);
    g_ptr_array_add(names_of(list), g_strdup(name));
}

GtkWidget *wp_layer_list_new(const char *const *entries, const char *const *layers)
{
    GtkWidget *list = g_object_new(GIMP_TYPE_INT_COMBO_BOX, "ellipsize", PANGO_ELLIPSIZE_END, NULL);
    wp_widget_own(list, g_ptr_array_new_with_free_func(g_free), (GDestroyNotify)g_ptr_array_unref);
    for (; *entries; entries++)
        append(list, *entries, NULL);
    for (; *layers; layers++)
        append(list, *layers, *layers);
    return list;
}

static gboolean is_same(const void *a, const void *b)
{
    return g_strcmp0(a, b) == 0;
}

void wp_layer_list_set(GtkWidget *list, const char *layer, int entry)
{
    guint row = layer ? names_of(list)->len : (guint)entry;
    if (layer && !g_ptr_array_find_with_equal_func(names_of(list), layer, is_same, &row))
        append(list, layer, layer);
    gimp_int_combo_box_set_active(GIMP_INT_COMBO_BOX(list), (int)row);
}

char *wp_layer_list_get(GtkWidget *list, int *entry)
{
    *entry = 0;
    gimp_int_combo_box_get_active(GIMP_INT_COMBO_BOX(list), entry);
    return g_strdup(names_of(list)->pdata[*entry]);
}
