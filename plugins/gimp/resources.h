/* What a recipe gets from GIMP: layers, patterns and the foreground. */
#pragma once

#include "core/algo/front-end.h"
#include "version.h"

/* It keeps the pointer. */
WpFrontEnd wp_gimp_front_end(WpDocument *image);
