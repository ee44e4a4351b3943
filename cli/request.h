/* A recipe as it applies to files. */
#pragma once

#include "arguments.h"
#include "core/recipe/recipe.h"

/* Prepared, with the `target` and `report` that the arguments come to. */
WpRecipe *wp_request_recipe(const WpArguments *arguments, GError **error);

bool wp_request_check_format(const WpArguments *arguments, const WpFileFormat *format,
                             GError **error);

/* Adds the paths of the kernels and patterns that it has read. They stay the recipe's. */
void wp_request_list_files(const WpRecipe *recipe, GPtrArray *paths);

static inline bool wp_request_wants_findings(const WpArguments *arguments, const WpRecipe *recipe)
{
    return arguments->regions || recipe->job.values[WP_JOB_REPORT].text;
}

/* Whether a grey source becomes RGB: when asked to, or for the colours of another file. */
bool wp_request_needs_rgb(const WpRecipe *recipe);
