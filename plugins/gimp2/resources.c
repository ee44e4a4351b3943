#include "resources.h"

#include <glib/gi18n-lib.h>

#include "core/algo/kernel/kernel.h"
#include "core/base/error.h"
#include "reader.h"
#include "ui/color.h"

static WpImage *find_layer(const char *name, void *image, GError **error)
{
    gint32 layer = gimp_image_get_layer_by_name(*(gint32 *)image, name);
    if (layer < 0) {
        wp_refuse(error, _("the image has no such layer"));
        return NULL;
    }
    bool fits =
        wp_kernel_check_size(gimp_drawable_width(layer), gimp_drawable_height(layer), error);
    return fits ? wp_read_drawable(layer, error) : NULL;
}

static WpImage *find_pattern(const char *name, G_GNUC_UNUSED void *image, GError **error)
{
    int width = 0, height = 0, channels = 0, bytes = 0;
    g_autofree guint8 *pixels = NULL;
    if (!gimp_pattern_get_pixels(name, &width, &height, &channels, &bytes, &pixels) ||
        channels > 4 || bytes != width * height * channels) {
        wp_refuse(error, _("GIMP has no such pattern"));
        return NULL;
    }
    WpFormat format = {WP_U8, WP_PERCEPTUAL, channels >= 3 ? 3 : 1, channels % 2 == 0};
    return wp_image_crop(&(WpImage){pixels, width, height, format}, (WpRect){0, 0, width, height},
                         error);
}

WpFrontEnd wp_gimp_front_end(gint32 *image)
{
    return (WpFrontEnd){find_layer, find_pattern, image, wp_foreground()};
}
