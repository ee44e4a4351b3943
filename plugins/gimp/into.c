#include "into.h"

#include "layers.h"
#include "pdb.h"
#include "writer.h"

WpItem wp_into_find(WpDocument image, const WpRecipe *recipe)
{
    const char *name = recipe->job.values[WP_JOB_INTO].text;
    return name ? gimp_image_get_layer_by_name(image, name) : WP_NONE;
}

static const char *find_obstacle(WpDocument image, WpItem layer)
{
    if (!wp_pdb_is_raster(layer))
        return _("a group or a text has no pixels of its own to paint on");
    if (wp_item_is_locked(layer) || gimp_layer_get_lock_alpha(layer))
        return _("its pixels or its alpha channel are locked; unlock them");
    if (gimp_image_get_base_type(image) == GIMP_INDEXED)
        return _("an indexed layer cannot hold the result; turn the image into RGB");
    return NULL;
}

bool wp_into_check(WpDocument image, const WpRecipe *recipe, guint sources, GError **error)
{
    const char *name = recipe->job.values[WP_JOB_INTO].text;
    WpItem layer = wp_into_find(image, recipe);
    const char *cause = name && sources > 1 ? _("one layer can take the result of only one source")
                        : layer != WP_NONE  ? find_obstacle(image, layer)
                                            : NULL;
    return !cause || wp_refuse(error, "into=%s: %s", name, cause);
}

WpLayer *wp_into_compose(const WpRecipe *recipe, const WpImage *result, WpRect area, GError **error)
{
    const WpLayer *before = wp_recipe_into(recipe);
    WpRect both = wp_rect_unite(wp_layer_area(before), area);
    WpLayer *after = wp_layer_new(wp_image_new(both.width, both.height, result->format, error),
                                  (WpPoint){both.x, both.y});
    if (after) {
        wp_layer_read(before, after->offset, after->image);
        wp_image_paste(after->image, result, area.x - both.x, area.y - both.y);
    }
    return after;
}

bool wp_into_fits(WpItem layer, const WpLayer *pixels)
{
    return gimp_drawable_has_alpha(layer) &&
           wp_rect_holds(wp_drawable_area(layer), wp_layer_area(pixels));
}

bool wp_into_reshape(WpItem layer, const WpLayer *pixels)
{
    WpRect old = wp_drawable_area(layer), area = wp_layer_area(pixels);
    return gimp_layer_add_alpha(layer) &&
           gimp_layer_resize(layer, area.width, area.height, old.x - area.x, old.y - area.y);
}

void wp_into_write(WpItem layer, const WpLayer *pixels, WpProgress progress)
{
    const WpImage *image = pixels->image;
    wp_write((WpWriting){layer, image, .area = {0, 0, image->width, image->height}, .shadow = true},
             progress);
}
