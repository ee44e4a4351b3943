/* Painting a sheet. Each function fills all of it. A colour is 0xRRGGBBAA in sRGB, as a pattern is,
 * and becomes its luminance on a grey sheet. `profile` is the sheet's, or NULL. */
#pragma once

#include "core/backend/buffer.h"
#include "core/backend/primitives/draw-shapes.h"
#include "core/image/profile.h"

static inline WpPixel wp_pixel_of_color(guint32 color)
{
    float parts[4];
    for (int i = 0; i < 4; i++)
        parts[i] = (float)(color >> (24 - 8 * i) & 0xff) / UINT8_MAX;
    return wp_pixel(parts[0], parts[1], parts[2], parts[3]);
}

/* `shapes` holds WpShapes. */
void wp_overlay_draw(WpBackend *backend, WpView sheet, guint32 color, const WpProfile *profile,
                     const GArray *shapes, double width);

void wp_overlay_paint(WpBackend *backend, WpView sheet, WpView coverage, guint32 color,
                      const WpProfile *profile, float opacity);

/* `pattern` repeats from a corner that lies `origin` before the sheet's. */
void wp_overlay_pattern(WpBackend *backend, WpView sheet, WpView coverage, const WpImage *pattern,
                        const WpProfile *profile, WpPoint origin, float opacity);
