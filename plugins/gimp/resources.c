#include "resources.h"

#include <glib/gi18n-lib.h>

#include "core/algo/kernel/kernel.h"
#include "core/base/error.h"
#include "pdb.h"
#include "reader.h"

static WpItem find_named(WpDocument image, const char *name, GError **error)
{
    WpItem layer = gimp_image_get_layer_by_name(image, name);
    if (layer == WP_NONE)
        g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                            _("the image has no such layer"));
    return layer;
}

static WpImage *find_kernel(const char *name, void *image, GError **error)
{
    WpItem layer = find_named(*(WpDocument *)image, name, error);
    bool fits = layer != WP_NONE && wp_kernel_check_size(gimp_drawable_get_width(layer),
                                                         gimp_drawable_get_height(layer), error);
    return fits ? wp_read_drawable(layer, error) : NULL;
}

static WpLayer *find_selection(WpDocument image, GError **error)
{
    if (gimp_selection_is_empty(image)) {
        wp_refuse(error, _("nothing is selected"));
        return NULL;
    }
    WpRect canvas = {0, 0, gimp_image_get_width(image), gimp_image_get_height(image)};
    return wp_layer_new(wp_read_selection(image, canvas, error), (WpPoint){0, 0});
}

static WpLayer *find_layer(const char *name, void *image, GError **error)
{
    if (!name)
        return find_selection(*(WpDocument *)image, error);
    WpItem layer = find_named(*(WpDocument *)image, name, error);
    if (layer == WP_NONE)
        return NULL;
    WpRect area = wp_drawable_area(layer);
    return wp_layer_new(wp_read_drawable(layer, error), (WpPoint){area.x, area.y});
}

static WpImage *find_pattern(const char *name, G_GNUC_UNUSED void *image, GError **error)
{
    GError *fault = NULL;
    WpImage *pattern = wp_pdb_pattern(name, &fault);
    if (fault)
        g_propagate_error(error, fault);
    else if (!pattern)
        wp_refuse(error, _("GIMP has no such pattern"));
    return pattern;
}

WpFrontEnd wp_gimp_front_end(WpDocument *image)
{
    return (WpFrontEnd){find_kernel, find_pattern, find_layer, image, wp_foreground()};
}
