/* What reading and writing through libvips share. */
#pragma once

#include <vips/vips.h>

#include "picture.h"

/* By its content; NULL for any other. */
const WpFileFormat *wp_vips_find_format(const char *path);

/* Calls `attempt`, which returns 0 where it works, as libvips does. It may be called twice.
 * `what` is followed by the library's own words. */
bool wp_vips_try(int (*attempt)(void *data), void *data, const char *what, GError **error);

/* Borrows the pixels. */
VipsImage *wp_vips_wrap(const WpImage *image);

bool wp_vips_open(WpPicture *picture, GError **error);
bool wp_vips_read(WpPicture *picture, const WpImage *room, GError **error);
bool wp_vips_write(const WpPicture *source, WpSaving saving, GError **error);
