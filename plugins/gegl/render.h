/* One run of a recipe, from a GEGL buffer into another. */
#pragma once

#include "regions.h"

/* `source` is the format that comes in, or NULL. `plan` is NULL where the input passes through. */
const Babl *wp_gegl_output_format(const WpPlan *plan, const Babl *source);

/* For an input of `shape`'s size, whose format it sets. Both are borrowed. */
WpPlan *wp_gegl_plan(const WpRecipe *recipe, const Babl *source, bool is_merge, WpImage *shape);

/* Whether an operation can run the recipe on this input. */
bool wp_gegl_check(const WpRecipe *recipe, GeglRectangle whole, GError **error);

/* Returns the report as JSON. After an error, `output` may hold a part of the result. */
char *wp_gegl_render(WpGeglScope scope, GeglBuffer *input, GeglBuffer *output, GeglRectangle wanted,
                     GError **error);
