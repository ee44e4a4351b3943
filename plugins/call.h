/* One call of a procedure, from reading its sources to the undo step. */
#pragma once

#include "runner.h"

/* Returns the JSON report, and sets `layer` to the first new layer or -1. After an error the image
 * is as it was. */
char *wp_call(WpEngine *engine, gint32 image, gint32 drawable, const WpRecipe *recipe,
              gint32 *layer, GError **error);
