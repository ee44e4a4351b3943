/* What a fill's options mean, to a host that would rather not read the whole source. */
#pragma once

#include "core/algo/fill/bounds.h"
#include "core/recipe/recipe.h"

bool wp_fill_is_seeded(const WpOptions *options);

/* Whether a prepared recipe is one that can do with less than its whole source. */
bool wp_fill_has_bounds(const WpRecipe *recipe);

/* Runs wp_bounds_read() for such a recipe. */
WpImage *wp_fill_read_bounds(const WpRecipe *recipe, WpTileSource source, WpRect *area,
                             GError **error);
