#include "layers.h"

#include "extension.h"
#include "pdb.h"
#include "writer.h"

#define RECIPE_PARASITE "warpaint-recipe"

static char *name_layer(const WpSource *source, const WpRecipe *recipe)
{
    const char *into = recipe->job.values[WP_JOB_INTO].text;
    const char *chosen = into ? into : recipe->job.values[WP_JOB_NAME].text;
    if (chosen)
        return g_strdup(chosen);
    GString *name = g_string_new(source->name);
    for (guint i = 0; i < recipe->steps->len; i++)
        if (i == 0 || wp_recipe_step(recipe, i)->op != wp_recipe_step(recipe, i - 1)->op)
            g_string_append_printf(name, "%s%s", i ? ", " : " – ",
                                   _(wp_recipe_step(recipe, i)->op->label));
    return g_string_free(name, FALSE);
}

WpItem wp_layer_new_empty(WpDocument image, const char *name, WpRect size, bool alpha)
{
    static const GimpImageType types[][2] = {
        [GIMP_RGB] = {GIMP_RGB_IMAGE, GIMP_RGBA_IMAGE},
        [GIMP_GRAY] = {GIMP_GRAY_IMAGE, GIMP_GRAYA_IMAGE},
        [GIMP_INDEXED] = {GIMP_INDEXED_IMAGE, GIMP_INDEXEDA_IMAGE}};
    GimpImageType type = types[gimp_image_get_base_type(image)][alpha];
    return gimp_layer_new(image, name, size.width, size.height, type, 100, GIMP_LAYER_MODE_NORMAL);
}

/* GIMP shares the tiles, so this moves no pixels. All else is made as on a new layer. */
static WpItem copy_layer(WpItem original, const char *name)
{
    WpItem layer = gimp_layer_copy(original);
    gimp_item_set_name(layer, name);
    gimp_item_set_visible(layer, TRUE);
    wp_pdb_unlink(layer);
    gimp_item_set_color_tag(layer, GIMP_COLOR_TAG_NONE);
    gimp_item_set_lock_content(layer, FALSE);
    gimp_item_set_lock_position(layer, FALSE);
    gimp_layer_set_lock_alpha(layer, FALSE);
    if (gimp_layer_get_mask(layer) != WP_NONE) {
        gimp_layer_set_show_mask(layer, FALSE);
        gimp_layer_set_edit_mask(layer, FALSE);
    }
    g_auto(GStrv) parasites = wp_pdb_parasite_names(layer);
    for (char **each = parasites; each && *each; each++)
        gimp_item_detach_parasite(layer, *each);
    return layer;
}

WpItem wp_layer_new_for(const WpSource *source, const WpRecipe *recipe, WpFormat format)
{
    g_autofree char *name = name_layer(source, recipe);
    WpItem layer = source->is_copied
                       ? copy_layer(source->layer, name)
                       : wp_layer_new_empty(source->image, name, source->area, format.has_alpha);
    wp_extension_watch_orphan(layer);
    if (source->is_copied && wp_recipe_adds_alpha(recipe))
        gimp_layer_add_alpha(layer);
    return layer;
}

static void copy_blending(WpItem from, WpItem to)
{
    gimp_layer_set_opacity(to, gimp_layer_get_opacity(from));
    GimpLayerMode mode = gimp_layer_get_mode(from);
    if (mode == GIMP_LAYER_MODE_PASS_THROUGH) /* which only groups can have */
        return;
    gimp_layer_set_mode(to, mode);
    gimp_layer_set_blend_space(to, gimp_layer_get_blend_space(from));
    gimp_layer_set_composite_space(to, gimp_layer_get_composite_space(from));
    gimp_layer_set_composite_mode(to, gimp_layer_get_composite_mode(from));
}

static bool copy_mask(WpItem from, WpItem to, GError **error)
{
    WpItem mask = gimp_layer_get_mask(from);
    if (mask == WP_NONE)
        return true;
    g_autoptr(WpImage) pixels = wp_read_drawable(mask, error);
    if (!pixels)
        return false;
    WpItem copy = gimp_layer_create_mask(to, GIMP_ADD_MASK_WHITE);
    gimp_layer_add_mask(to, copy);
    wp_write_drawable(copy, pixels);
    gimp_layer_set_apply_mask(to, gimp_layer_get_apply_mask(from));
    gimp_layer_set_edit_mask(to, FALSE);
    return true;
}

bool wp_layer_make_clone(WpItem layer, const WpSource *source, GError **error)
{
    if (source->is_copied)
        return true;
    copy_blending(source->layer, layer);
    return copy_mask(source->layer, layer, error);
}

/* A picture is 16-bit grey. */
WpItem wp_layer_new_picture(const WpSource *source, const WpResult *result)
{
    WpRect size = {0, 0, result->image->width, result->image->height};
    WpDocument image = gimp_image_new_with_precision(size.width, size.height, GIMP_GRAY,
                                                     GIMP_PRECISION_U16_NON_LINEAR);
    g_autofree char *name = name_layer(source, result->recipe);
    WpItem layer = wp_layer_new_empty(image, name, size, false);
    wp_write_drawable(layer, result->image);
    wp_layer_keep_recipe(layer, result->recipe);
    gimp_image_undo_disable(image);
    gimp_image_insert_layer(image, layer, WP_NONE, 0);
    gimp_image_undo_enable(image);
    return layer;
}

bool wp_layer_insert(WpItem layer, WpDocument image, WpItem beside, bool below)
{
    if (beside != WP_NONE)
        return gimp_image_insert_layer(image, layer, (WpItem)gimp_item_get_parent(beside),
                                       gimp_image_get_item_position(image, beside) + below);
    g_autoptr(GArray) outermost = wp_pdb_layers(image, WP_NONE);
    return gimp_image_insert_layer(image, layer, WP_NONE, below ? (int)outermost->len : 0);
}

GArray *wp_layers_list(WpDocument image)
{
    GArray *layers = wp_pdb_layers(image, WP_NONE);
    for (guint i = 0; i < layers->len; i++) {
        WpItem layer = g_array_index(layers, WpItem, i);
        g_autoptr(GArray) members = gimp_item_is_group(layer) ? wp_pdb_layers(image, layer) : NULL;
        if (members)
            g_array_insert_vals(layers, i + 1, members->data, members->len);
    }
    return layers;
}

void wp_layer_keep_recipe(WpItem layer, const WpRecipe *recipe)
{
    g_autofree char *text = wp_recipe_to_stored(recipe);
    GimpParasite *parasite = gimp_parasite_new(RECIPE_PARASITE, GIMP_PARASITE_PERSISTENT,
                                               (guint32)strlen(text) + 1, text);
    gimp_item_attach_parasite(layer, parasite);
    gimp_parasite_free(parasite);
}

bool wp_item_is_locked(WpItem item)
{
    for (; item != WP_NONE; item = gimp_item_get_parent(item))
        if (gimp_item_get_lock_content(item))
            return true;
    return false;
}

bool wp_layer_covers_what_is_below(WpItem layer)
{
    GimpLayerMode mode = gimp_layer_get_mode(layer);
    return (mode == GIMP_LAYER_MODE_NORMAL || mode == GIMP_LAYER_MODE_NORMAL_LEGACY) &&
           gimp_layer_get_opacity(layer) >= 100 && !wp_pdb_has_live_filters(layer) &&
           (gimp_layer_get_mask(layer) == WP_NONE || !gimp_layer_get_apply_mask(layer));
}
