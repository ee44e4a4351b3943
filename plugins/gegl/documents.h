/* GIMP 3 saves an operation's properties in the XCF file, and runs it when anyone opens that. So
 * there, no property may lead to another file. Elsewhere these two do nothing. */
#pragma once

#include "core/recipe/recipe.h"

/* The pixels do not depend on it, so the recipe can still run. Returns what to tell, or NULL. */
const char *wp_gegl_drop_report_file(WpRecipe *recipe);

bool wp_gegl_check_kernel_files(const WpRecipe *recipe, GError **error);
