/* Results that go onto a layer that is there already. */
#pragma once

#include "sources.h"

/* The one that the recipe names, or WP_NONE. */
WpItem wp_into_find(WpDocument image, const WpRecipe *recipe);

bool wp_into_check(WpDocument image, const WpRecipe *recipe, guint sources, GError **error);

/* All of the layer as it is to be: large enough for `result`, which lies at `area`. */
WpLayer *wp_into_compose(const WpRecipe *recipe, const WpImage *result, WpRect area,
                         GError **error);

/* Whether the layer can take those pixels without a change that the user would see. */
bool wp_into_fits(WpItem layer, const WpLayer *pixels);

/* It makes them fit. */
bool wp_into_reshape(WpItem layer, const WpLayer *pixels);

/* To its shadow buffer. */
void wp_into_write(WpItem layer, const WpLayer *pixels, WpProgress progress);
