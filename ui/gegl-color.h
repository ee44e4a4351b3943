/* GEGL's colours as a recipe holds them: 0xRRGGBBAA, in sRGB. */
#pragma once

#include <gegl.h>

/* Not every GEGL has a g_autoptr for them. */
typedef GeglColor WpGeglColor;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WpGeglColor, g_object_unref)

static inline guint32 wp_gegl_color_bits(GeglColor *color)
{
    guint32 bytes = 0;
    if (color)
        gegl_color_get_pixel(color, babl_format("R'G'B'A u8"), &bytes);
    return GUINT32_FROM_BE(bytes);
}

static inline GeglColor *wp_gegl_color_new(guint32 bits)
{
    GeglColor *color = gegl_color_new(NULL);
    gegl_color_set_pixel(color, babl_format("R'G'B'A u8"), &(guint32){GUINT32_TO_BE(bits)});
    return color;
}
