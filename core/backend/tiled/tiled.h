/* A back end for images that exceed the GPU's memory.
 *
 * Its buffers are in host memory. Each primitive that looks only nearby sends them through the GPU
 * in tiles, so an operation makes the same plan as for a whole image and gets the same result.
 * Those that need all of an image at once, such as the labeller, run on the CPU. */
#pragma once

#include "core/backend/backend.h"

/* It borrows `gpu`. */
WpBackend *wp_tiled_new(WpBackend *gpu);
