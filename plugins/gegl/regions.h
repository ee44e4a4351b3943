/* Which pixels of an input and of its result have to do with each other. */
#pragma once

#include <gegl.h>

#include "core/run/plan.h"

/* `plan` is for all of `whole`, the input's area. It is NULL where the input only passes through.
 */
typedef struct {
    const WpPlan *plan;
    GeglRectangle whole;
} WpGeglScope;

/* What the result in `part` depends on; and what a change of the input in `part` spoils. */
GeglRectangle wp_gegl_surroundings(WpGeglScope scope, GeglRectangle part);

/* What is worth computing when `wanted` is asked for. GEGL keeps it until something changes.
 * With `all_follows`, the rest will be asked for next. */
GeglRectangle wp_gegl_worth_computing(WpGeglScope scope, GeglRectangle wanted, bool all_follows);

/* What of `wanted` the operation's cache lacks. After a stroke GIMP redraws in wide strips, and
 * GEGL asks again for all of one that the stroke has touched. */
GeglRectangle wp_gegl_still_missing(GeglBuffer *output, GeglRectangle wanted);
