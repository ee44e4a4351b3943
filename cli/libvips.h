/* What reading and writing through libvips share. */
#pragma once

#include <vips/vips.h>

#include "picture.h"

/* Under names of our own, since libvips may come to declare these itself. */
typedef VipsArea WpVipsArea;
typedef VipsImage WpVipsImage;
typedef VipsSource WpVipsSource;
typedef VipsTarget WpVipsTarget;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WpVipsArea, vips_area_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WpVipsImage, g_object_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WpVipsSource, g_object_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WpVipsTarget, g_object_unref)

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
