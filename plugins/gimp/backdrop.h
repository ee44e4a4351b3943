/* The image around a layer of paint, for a preview of the whole stack. */
#pragma once

#include "core/run/preview.h"
#include "sources.h"

/* For paint from this source, which goes where the recipe's job says. It has no views where the
 * source is all that shows. */
bool wp_backdrop_read(const WpSource *source, const WpRecipe *recipe, WpBackdrop *backdrop,
                      GError **error);
