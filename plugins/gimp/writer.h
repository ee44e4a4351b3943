/* Pixels to GIMP. */
#pragma once

#include "core/image/row-stream.h"
#include "core/maths/masks/mask.h"
#include "progress.h"
#include "tiles.h"

typedef struct {
    WpItem drawable;
    const WpImage *image; /* in the drawable's precision; grey fills all colours of RGB */
    WpPoint origin;       /* of the image in the drawable, also where that is outside */
    WpRect area;          /* of the drawable: the tiles that it touches are written */
    bool shadow;
    /* The image's, or NULL. Where it tells of uniform tiles, the drawable must be all zeros. */
    WpRowStream *stream;
} WpWriting;

/* What the image leaves of a tile becomes zeros. It stops where the stream's run ends early. */
void wp_write(WpWriting writing, WpProgress progress);

/* `image` has the drawable's size. */
void wp_write_drawable(WpItem drawable, const WpImage *image);
