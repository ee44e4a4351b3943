/* GIMP 3 saves an operation's properties in the XCF file, and runs it when anyone opens that. */
#pragma once

#include <gegl.h>

#include "core/recipe/recipe.h"

/* Whether this process is such a GIMP. */
bool wp_gegl_is_in_documents(void);

/* There and in its plug-ins no property may lead to another file; elsewhere these two do nothing.
 * The pixels do not depend on a report, so that recipe can still run: the first returns what to
 * tell, or NULL. */
const char *wp_gegl_drop_report_file(WpRecipe *recipe);
bool wp_gegl_check_kernel_files(const WpRecipe *recipe, GError **error);

/* Whether that GIMP is merging the node's filter into a layer of this format. */
bool wp_gegl_is_being_merged(GeglNode *node, const Babl *format);
