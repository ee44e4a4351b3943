/* The options of a step and of the job, as a procedure's named arguments. `op` is NULL for the one
 * that takes a whole recipe. */
#pragma once

#include "core/recipe/recipe.h"
#include "version.h"

void wp_arguments_add(GimpProcedure *procedure, const WpOp *op);

/* Whether every one has its default, as in a call from the menu. */
bool wp_arguments_are_bare(GimpProcedureConfig *config, const WpOp *op);

WpRecipe *wp_arguments_to_recipe(GimpProcedureConfig *config, const WpOp *op, GError **error);
