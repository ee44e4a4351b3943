/* A recipe as the Script-Fu call that runs it. */
#pragma once

#include "core/recipe/recipe.h"

#define WP_PROCEDURE_PREFIX "plug-in-warpaint-"

/* It names the variables `image` and `drawable`. */
char *wp_recipe_to_script(const WpRecipe *recipe, int gimp_version);
