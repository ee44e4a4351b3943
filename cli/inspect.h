/* What libvips does not tell about a file, and would misread without. */
#pragma once

#include "picture.h"

/* Returns the page to ask libvips for, or -1. */
int wp_inspect_tiff(WpPicture *picture, GError **error);

bool wp_inspect_png(const WpPicture *picture, GError **error);
