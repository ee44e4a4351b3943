/* Numbers for a blur's kernel, so that GIMP shows sliders. They count while `kernel` is empty. */
#pragma once

#include "core/recipe/param.h"

extern const WpParam wp_gegl_blur_params[];

/* As the `kernel` option spells it. */
char *wp_gegl_blur_to_text(const WpOptions *blur);
