/* What a script spells as key=value, in the words of the dialogs. */
#pragma once

#include "core/recipe/recipe.h"

/* "Size: 4, Border: Mirror": the options that were given, and else the first one's default. */
char *wp_describe_values_of(const WpStep *step);

/* A message of the core, with labels for the options of `recipe` that it names. */
char *wp_in_plain_words(const char *message, const WpRecipe *recipe);
