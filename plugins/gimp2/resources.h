/* What a recipe gets from GIMP: layers, patterns and the foreground. */
#pragma once

#include <libgimp/gimp.h>

#include "core/algo/front-end.h"

/* It keeps the pointer. */
WpFrontEnd wp_gimp_front_end(gint32 *image);
