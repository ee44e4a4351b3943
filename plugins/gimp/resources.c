#include "resources.h"

#include <glib/gi18n-lib.h>

#include "core/algo/kernel/kernel.h"
#include "core/base/error.h"
#include "pdb.h"
#include "reader.h"

static WpImage *find_layer(const char *name, void *image, GError **error)
{
    WpItem layer = gimp_image_get_layer_by_name(*(WpDocument *)image, name);
    if (layer == WP_NONE) {
        wp_refuse(error, _("the image has no such layer"));
        return NULL;
    }
    bool fits = wp_kernel_check_size(gimp_drawable_get_width(layer),
                                     gimp_drawable_get_height(layer), error);
    return fits ? wp_read_drawable(layer, error) : NULL;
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
    return (WpFrontEnd){find_layer, find_pattern, image, wp_foreground()};
}
