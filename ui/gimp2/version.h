/* libgimp 2.10 as the shared files know it. They call it by GIMP 3's names. */
#pragma once

#include <libgimp/gimp.h>

typedef gint32 WpDocument; /* what GIMP calls an image */
typedef gint32 WpItem;     /* a layer, mask, channel or path */

#define WP_NONE (-1)
#define WP_DIALOGS_MODULE "dialogs"

/* Its layer modes know only sRGB's curve. */
#define WP_BLENDS_AS_SRGB true

#define gimp_drawable_get_height gimp_drawable_height
#define gimp_drawable_get_offsets gimp_drawable_offsets
#define gimp_drawable_get_width gimp_drawable_width
#define gimp_image_get_base_type gimp_image_base_type
#define gimp_image_get_height gimp_image_height
#define gimp_image_get_id(image) (image)
#define gimp_image_get_width gimp_image_width
#define gimp_image_insert_path gimp_image_insert_vectors
#define gimp_item_get_by_id(id) (id)
#define gimp_item_get_id(item) (item)
#define gimp_path_new gimp_vectors_new
#define gimp_path_stroke_new_from_points gimp_vectors_stroke_new_from_points
#define GIMP_PATH_STROKE_TYPE_BEZIER GIMP_VECTORS_STROKE_TYPE_BEZIER
#define GIMP_PRECISION_U16_NON_LINEAR GIMP_PRECISION_U16_GAMMA

/* As a recipe holds a colour: 0xRRGGBBAA. */
static inline guint32 wp_color_bits(const GimpRGB *color)
{
    guchar red, green, blue, alpha;
    gimp_rgba_get_uchar(color, &red, &green, &blue, &alpha);
    return (guint32)red << 24 | green << 16 | blue << 8 | alpha;
}

static inline guint32 wp_foreground(void)
{
    GimpRGB color = {0};
    gimp_context_get_foreground(&color);
    return wp_color_bits(&color) | 0xff;
}

/* The profile of the values that the layers store; NULL for sRGB. */
static inline GimpColorProfile *wp_stored_profile(WpDocument image)
{
    return gimp_image_get_color_profile(image);
}
