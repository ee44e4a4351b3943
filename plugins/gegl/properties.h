/* An operation's options as GEGL properties. `op` is NULL for the one that takes a whole recipe. */
#pragma once

#include <gegl.h>

#include "core/recipe/op.h"

#define WP_GEGL_RECIPE "recipe"
#define WP_GEGL_DEVICE "device"
#define WP_GEGL_ERROR "error"
#define WP_GEGL_REPORT "report"

/* A number cannot say auto, so a switch with this suffix stands before it. */
#define WP_GEGL_AUTO "-auto"

typedef enum { WP_GEGL_DEVICE_AUTO, WP_GEGL_DEVICE_CUDA, WP_GEGL_DEVICE_CPU } WpGeglDevice;

void wp_gegl_install_properties(GObjectClass *class, const WpOp *op);
