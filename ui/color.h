/* GIMP's colours as a recipe holds them: 0xRRGGBBAA. It needs no GTK. */
#pragma once

#include <libgimp/gimp.h>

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
