/* A list of stars in the terms of the file that they come from. */
#pragma once

#include "cli/io/image-file.h"
#include "core/run/result.h"

/* Fills in the columns of a FITS file. Returns a warning, or NULL. */
char *wp_star_list_locate(const WpResult *result, const WpImageFile *source);

/* Circles of the stars' apertures, for DS9. `height` is the image's. */
bool wp_star_list_save_regions(const WpResult *result, int height, const char *path,
                               GError **error);
