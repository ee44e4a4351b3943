/* The formats in which an operation takes and gives pixels. */
#pragma once

#include "core/recipe/recipe.h"
#include "plugins/common/babl-format.h"

/* The source's own where the core has it, and else floats. `source` may be NULL. */
WpFormat wp_gegl_input_format(const Babl *source);

/* Of a filter's result, which the next operation gets unrounded. */
WpFormat wp_gegl_filtered_format(const WpRecipe *recipe, const Babl *source);

/* NULL for sRGB. */
WpProfile *wp_gegl_profile(const Babl *source);

/* In the colour space of `source`, which may be NULL. */
const Babl *wp_gegl_babl_format(WpFormat format, const Babl *source);
