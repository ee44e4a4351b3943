/* A recipe of filters, run on the part of an image that a window shows. */
#pragma once

#include "input.h"
#include "look.h"

/* As wp_look() gives it. A filter without a reach may differ a little from its result on the whole.
 * NULL without an error means that the part would save too little, or that the recipe draws. */
WpImage *wp_sketch(WpBackend *backend, const WpRecipe *recipe, WpInput input, WpViewport viewport,
                   GError **error);
