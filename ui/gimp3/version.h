/* libgimp 3 as the shared files know it. */
#pragma once

#include <libgimp/gimp.h>

#include "ui/gegl-color.h"

typedef GimpImage *WpDocument; /* what GIMP calls an image */
typedef void *WpItem;          /* a layer, mask, channel or path, which passes without a cast */

#define WP_NONE NULL
#define WP_DIALOGS_MODULE "dialogs-gimp3"
#define WP_BLENDS_AS_SRGB false

static inline guint32 wp_foreground(void)
{
    g_autoptr(WpGeglColor) color = gimp_context_get_foreground();
    return wp_gegl_color_bits(color) | 0xff;
}

/* The profile of the values that the layers store; NULL for sRGB. The precisions that GIMP calls
 * perceptual have sRGB's curve, whatever the image's profile says. */
static inline GimpColorProfile *wp_stored_profile(WpDocument image)
{
    g_autoptr(GimpColorProfile) profile = gimp_image_get_color_profile(image);
    if (profile && gimp_image_get_precision(image) % 100 == GIMP_PRECISION_U8_PERCEPTUAL % 100)
        return gimp_color_profile_new_srgb_trc_from_color_profile(profile);
    return g_steal_pointer(&profile);
}
