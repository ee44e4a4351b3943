#include "plugins/gimp/pdb.h"

GimpPDBStatusType wp_pdb_status(void)
{
    return gimp_get_pdb_status();
}

const char *wp_pdb_error(void)
{
    return gimp_get_pdb_error();
}

GArray *wp_pdb_layers(WpDocument image, WpItem group)
{
    int count = 0;
    g_autofree WpItem *layers = group == WP_NONE ? gimp_image_get_layers(image, &count)
                                                 : gimp_item_get_children(group, &count);
    return g_array_append_vals(g_array_new(FALSE, FALSE, sizeof *layers), layers, count);
}

GArray *wp_pdb_active_drawables(WpDocument image)
{
    WpItem active = gimp_image_get_active_layer(image);
    active = active == WP_NONE ? gimp_image_get_active_channel(image) : active;
    return g_array_append_vals(g_array_new(FALSE, FALSE, sizeof active), &active,
                               active != WP_NONE);
}

void wp_pdb_activate(WpDocument image, const GArray *drawables)
{
    WpItem first = drawables->len ? g_array_index(drawables, WpItem, 0) : WP_NONE;
    if (first != WP_NONE && gimp_item_is_layer(first))
        gimp_image_set_active_layer(image, first);
    else if (first != WP_NONE)
        gimp_image_set_active_channel(image, first);
}

GStrv wp_pdb_parasite_names(WpItem item)
{
    int count = 0;
    char **names = gimp_item_get_parasite_list(item, &count);
    names = g_renew(char *, names, count + 1);
    names[count] = NULL;
    return names;
}

bool wp_pdb_is_raster(WpItem layer)
{
    return !gimp_item_is_group(layer) && !gimp_item_is_text_layer(layer);
}

bool wp_pdb_has_live_filters(G_GNUC_UNUSED WpItem layer)
{
    return false;
}

void wp_pdb_unlink(WpItem layer)
{
    gimp_item_set_linked(layer, FALSE);
}

/* gimp_drawable_get_format() would start babl only to turn this name into a pointer. */
char *wp_pdb_encoding(WpItem drawable)
{
    int count = 0;
    GimpParam *values = gimp_run_procedure("gimp-drawable-get-format", &count, GIMP_PDB_DRAWABLE,
                                           drawable, GIMP_PDB_END);
    char *name = g_strdup(count > 1 && values[1].data.d_string ? values[1].data.d_string : "");
    gimp_destroy_params(values, count);
    return name;
}

WpColormap wp_pdb_colormap(WpDocument image)
{
    WpColormap map = {0};
    int count = 0;
    g_autofree guchar *bytes = gimp_image_get_colormap(image, &count);
    if (bytes)
        memcpy(map.colors, bytes, MIN(sizeof map.colors, count * sizeof *map.colors));
    return map;
}

WpImage *wp_pdb_pattern(const char *name, GError **error)
{
    int width = 0, height = 0, channels = 0, bytes = 0;
    g_autofree guint8 *pixels = NULL;
    if (!gimp_pattern_get_pixels(name, &width, &height, &channels, &bytes, &pixels) ||
        channels > 4 || bytes != width * height * channels)
        return NULL;
    WpFormat format = {WP_U8, WP_PERCEPTUAL, channels >= 3 ? 3 : 1, channels % 2 == 0};
    return wp_image_crop(&(WpImage){pixels, width, height, format}, (WpRect){0, 0, width, height},
                         error);
}

WpItem wp_pdb_new_channel(WpDocument image, const char *name)
{
    return gimp_channel_new(image, name, gimp_image_width(image), gimp_image_height(image), 0,
                            &(GimpRGB){0});
}

void wp_pdb_set_foreground(G_GNUC_UNUSED WpItem drawable, WpPixel color)
{
    gimp_context_set_foreground(&(GimpRGB){color.r, color.g, color.b, color.a});
}
