/* The GEGL operation of a step. */
#pragma once

#include "core/recipe/op.h"

/* `op` is NULL for warpaint:run, which takes a whole recipe. */
void wp_gegl_register(const WpOp *op);
