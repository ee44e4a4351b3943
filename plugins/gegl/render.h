/* One run of a recipe, from a GEGL buffer into another. */
#pragma once

#include <gegl.h>

#include "core/recipe/recipe.h"

/* `source` is the format that comes in, or NULL. `recipe` is NULL where it has an error. */
const Babl *wp_gegl_output_format(const WpRecipe *recipe, const Babl *source);

/* Returns the report as JSON. After an error, `output` may hold a part of the result. */
char *wp_gegl_render(WpRecipe *recipe, GeglBuffer *input, GeglBuffer *output, GeglRectangle area,
                     GError **error);
