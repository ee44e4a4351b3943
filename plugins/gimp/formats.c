#include "formats.h"

#include <glib/gi18n-lib.h>

#include "core/base/error.h"
#include "pdb.h"

bool wp_drawable_format(WpItem drawable, WpFormat *format, GError **error)
{
    static const char *const endings[] = {
        [WP_U8] = " u8",     [WP_U16] = " u16",     [WP_U32] = " u32",
        [WP_HALF] = " half", [WP_FLOAT] = " float", [WP_DOUBLE] = " double"};
    *format = (WpFormat){WP_U8, WP_PERCEPTUAL, gimp_drawable_is_rgb(drawable) ? 3 : 1,
                         gimp_drawable_has_alpha(drawable)};
    if (gimp_drawable_is_indexed(drawable))
        return true;

    g_autofree char *name = wp_pdb_encoding(drawable);
    format->space = strpbrk(name, "'~") ? WP_PERCEPTUAL : WP_LINEAR;
    for (format->component = WP_U8; format->component <= WP_DOUBLE; format->component++)
        if (g_str_has_suffix(name, endings[format->component]))
            return true;
    return wp_refuse(error, _("The pixel format \"%s\" is unknown"), name);
}

WpFormat wp_layer_format(WpDocument image)
{
    /* Precisions count in hundreds, with more added for a curve and a gap at 400. */
    GimpPrecision precision = gimp_image_get_precision(image);
    int component = (int)precision / 100 - (precision < GIMP_PRECISION_HALF_LINEAR ? 1 : 2);
    return (WpFormat){(WpComponent)component, precision % 100 ? WP_PERCEPTUAL : WP_LINEAR,
                      gimp_image_get_base_type(image) == GIMP_GRAY ? 1 : 3, true};
}
