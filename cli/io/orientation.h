/* The eight ways in which EXIF and TIFF say that a picture lies. 1 is upright. */
#pragma once

#include "core/image/image.h"

static inline bool wp_orientation_transposes(int orientation)
{
    return orientation > 4;
}

/* `upright` has the format of `stored`, and its sides as the orientation leaves them. */
void wp_turn_upright(const WpImage *stored, int orientation, const WpImage *upright);
