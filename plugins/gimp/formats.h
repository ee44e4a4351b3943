/* The formats in which GIMP keeps pixels. */
#pragma once

#include "core/image/image.h"
#include "version.h"

/* Of an indexed drawable, that is the format of its indices. */
bool wp_drawable_format(WpItem drawable, WpFormat *format, GError **error);

/* That of the image's layers with alpha; for an indexed image, what they become in RGB. */
WpFormat wp_layer_format(WpDocument image);
