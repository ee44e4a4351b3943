#include "plugins/gimp/pdb.h"

GimpPDBStatusType wp_pdb_status(void)
{
    return gimp_pdb_get_last_status(gimp_get_pdb());
}

const char *wp_pdb_error(void)
{
    return gimp_pdb_get_last_error(gimp_get_pdb());
}

/* It takes a list that ends with NULL. */
static GArray *to_array(void *items)
{
    GArray *array = g_array_new(TRUE, FALSE, sizeof(WpItem));
    g_array_append_vals(array, items, gimp_core_object_array_get_length(items));
    g_free(items);
    return array;
}

GArray *wp_pdb_layers(WpDocument image, WpItem group)
{
    return group ? to_array(gimp_item_get_children(group)) : to_array(gimp_image_get_layers(image));
}

GArray *wp_pdb_active_drawables(WpDocument image)
{
    g_autoptr(GArray) layers = to_array(gimp_image_get_selected_layers(image));
    return layers->len ? g_steal_pointer(&layers)
                       : to_array(gimp_image_get_selected_channels(image));
}

void wp_pdb_activate(WpDocument image, const GArray *drawables)
{
    if (drawables->len && gimp_item_is_layer(g_array_index(drawables, WpItem, 0)))
        gimp_image_set_selected_layers(image, (const GimpLayer **)drawables->data);
    else if (drawables->len)
        gimp_image_set_selected_channels(image, (const GimpChannel **)drawables->data);
}

GStrv wp_pdb_parasite_names(WpItem item)
{
    return gimp_item_get_parasite_list(item);
}

/* Each other kind, such as 3.2's vector layer, is a subclass. */
bool wp_pdb_is_raster(WpItem layer)
{
    return G_OBJECT_TYPE(layer) == GIMP_TYPE_LAYER;
}

bool wp_pdb_has_live_filters(WpItem layer)
{
    g_autofree GimpDrawableFilter **filters = gimp_drawable_get_filters(layer);
    return filters && *filters;
}

void wp_pdb_unlink(WpItem layer)
{
    gimp_item_set_lock_visibility(layer, FALSE);
}

char *wp_pdb_encoding(WpItem drawable)
{
    return g_strdup(babl_format_get_encoding(gimp_drawable_get_format(drawable)));
}

WpColormap wp_pdb_colormap(WpDocument image)
{
    g_autoptr(GimpColorProfile) profile = gimp_image_get_effective_color_profile(image);
    const Babl *space = gimp_color_profile_get_space(
        profile, GIMP_COLOR_RENDERING_INTENT_RELATIVE_COLORIMETRIC, NULL);
    WpColormap map = {0};
    gsize size = 0;
    g_autofree guint8 *bytes = gimp_palette_get_colormap(
        gimp_image_get_palette(image), babl_format_with_space("R'G'B' u8", space), NULL, &size);
    if (bytes)
        memcpy(map.colors, bytes, MIN(sizeof map.colors, size));
    return map;
}

WpImage *wp_pdb_pattern(const char *name, GError **error)
{
    GimpPattern *pattern = gimp_pattern_get_by_name(name);
    if (!pattern)
        return NULL;
    gegl_init(NULL, NULL);
    const Babl *format = babl_format("R'G'B'A u8");
    g_autoptr(GeglBuffer) buffer = gimp_pattern_get_buffer(pattern, 0, 0, format);
    WpImage *image = wp_image_new(gegl_buffer_get_width(buffer), gegl_buffer_get_height(buffer),
                                  (WpFormat){WP_U8, WP_PERCEPTUAL, 3, true}, error);
    if (image)
        gegl_buffer_get(buffer, NULL, 1, format, image->pixels, GEGL_AUTO_ROWSTRIDE,
                        GEGL_ABYSS_NONE);
    return image;
}

WpItem wp_pdb_new_channel(WpDocument image, const char *name)
{
    g_autoptr(WpGeglColor) black = gegl_color_new("black");
    return gimp_channel_new(image, name, gimp_image_get_width(image), gimp_image_get_height(image),
                            0, black);
}

void wp_pdb_set_foreground(WpItem drawable, WpPixel color)
{
    g_autoptr(WpGeglColor) paint = gegl_color_new(NULL);
    gegl_color_set_pixel(
        paint, babl_format_with_space("R'G'B'A float", gimp_drawable_get_format(drawable)), &color);
    gimp_context_set_foreground(paint);
}
