/* Colour hints, as a brush leaves them. */
#pragma once

#include "core/image/layer.h"

/* Leaves 8-bit RGBA, with the strokes' middles opaque and all else zero. The colours that soft
 * edges have mixed or rounded are gone. */
bool wp_strokes_refine(WpLayer *layer, GError **error);
