/* A flood through a mask in host memory. For a region of plain shape, one thread that visits only
 * that is faster than many that label everything. */
#pragma once

#include "core/algo/masks/mask.h"

/* The pixels of `open` that are connected to the points. It gives up on a maze, and then returns a
 * buffer without pixels. */
WpBuffer wp_spread_from(WpCanvas canvas, const WpBuffer *open, bool diagonal, const WpPoint *points,
                        int count);
