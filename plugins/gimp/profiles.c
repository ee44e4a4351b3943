#include "profiles.h"

WpProfile *wp_read_profile(WpDocument image)
{
    g_autoptr(GObject) profile = (GObject *)wp_stored_profile(image);
    gsize bytes = 0;
    const guint8 *icc =
        profile ? gimp_color_profile_get_icc_profile(GIMP_COLOR_PROFILE(profile), &bytes) : NULL;
    return icc ? wp_profile_new(icc, bytes) : NULL;
}

WpProfile *wp_read_png_gamma(WpDocument image)
{
    GimpParasite *note = gimp_image_get_parasite(image, WP_GAMMA_PARASITE);
    if (!note)
        return NULL;
    g_autofree char *text = g_strndup(note->data, note->size);
    gimp_parasite_free(note);
    return wp_profile_new_from_png(gimp_image_get_base_type(image) == GIMP_GRAY ? 1 : 3,
                                   g_ascii_strtod(text ? text : "", NULL), &wp_srgb_primaries);
}
