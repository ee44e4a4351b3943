#include "backdrop.h"

#include "core/backend/cpu/convert.h"
#include "into.h"
#include "layers.h"
#include "pdb.h"
#include "resources.h"

static bool is_alone(const WpSource *source, const WpRecipe *recipe)
{
    g_autoptr(GArray) layers = wp_pdb_layers(source->image, WP_NONE);
    bool alone = wp_into_find(source->image, recipe) == WP_NONE;
    for (guint i = 0; source->kind == WP_KIND_LAYER && i < layers->len; i++) {
        WpItem layer = g_array_index(layers, WpItem, i);
        alone &= layer == source->layer || !gimp_item_get_visible(layer);
    }
    return alone;
}

/* In a copy of the image: the layer that takes the paint, as large as the canvas and hidden. */
static WpItem prepare_copy(WpDocument copy, const WpSource *source, const WpRecipe *recipe)
{
    gimp_image_undo_disable(copy);
    gimp_selection_none(copy);
    WpItem lines =
        source->kind == WP_KIND_LAYER ? gimp_image_get_layer_by_name(copy, source->name) : WP_NONE;
    if (lines != WP_NONE)
        gimp_item_set_visible(lines, TRUE);
    WpItem paint = wp_into_find(copy, recipe);
    if (paint == WP_NONE) {
        paint = wp_layer_new_empty(copy, "paint", source->area, true);
        wp_layer_insert(paint, copy, lines,
                        wp_options_int(&recipe->job, WP_JOB_PLACE) == WP_PLACE_BELOW);
    }
    gimp_item_set_lock_position(paint, FALSE);
    gimp_layer_resize_to_image_size(paint);
    gimp_item_set_visible(paint, FALSE);
    return paint;
}

static WpLayer *read_visible(WpDocument image, GError **error)
{
    WpItem visible = gimp_layer_new_from_visible(image, image, "visible");
    g_autoptr(WpImage) pixels = wp_read_drawable(visible, error);
    gimp_item_delete(visible);
    return wp_layer_new(!pixels || pixels->format.component == WP_U8
                            ? g_steal_pointer(&pixels)
                            : wp_image_convert(pixels, WP_SCREEN_FORMAT, NULL, error),
                        (WpPoint){0, 0});
}

bool wp_backdrop_read(const WpSource *source, const WpRecipe *recipe, WpBackdrop *backdrop,
                      GError **error)
{
    WpDocument image = source->image;
    if (is_alone(source, recipe) || gimp_image_get_base_type(image) == GIMP_INDEXED ||
        gimp_image_get_floating_sel(image) != WP_NONE)
        return true;
    g_autoptr(WpRecipe) loaded = wp_recipe_copy(recipe);
    WpFrontEnd front_end = wp_gimp_front_end(&image);
    if (!wp_options_load_if_there(&loaded->job, WP_JOB_INTO, &front_end, error))
        return false;

    WpDocument copy = gimp_image_duplicate(image);
    WpItem paint = prepare_copy(copy, source, recipe);
    g_autoptr(WpLayer) without = read_visible(copy, error);
    gimp_item_set_visible(paint, TRUE);
    gimp_drawable_fill(paint, GIMP_FILL_WHITE);
    g_autoptr(WpLayer) white = without ? read_visible(copy, error) : NULL;
    gimp_context_push();
    gimp_context_set_default_colors();
    gimp_drawable_fill(paint, GIMP_FILL_FOREGROUND);
    gimp_context_pop();
    g_autoptr(WpLayer) black = white ? read_visible(copy, error) : NULL;
    gimp_image_delete(copy);
    if (black)
        wp_backdrop_set(backdrop, (WpBackdrop){{without, black, white}, wp_recipe_into(loaded)});
    return black != NULL;
}
