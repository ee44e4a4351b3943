/* An image in another format. */
#pragma once

#include "core/image/profile.h"

/* Where the space changes, it does so by the profile's curves. */
WpImage *wp_image_convert(const WpImage *image, WpFormat format, const WpProfile *profile,
                          GError **error);

/* One pixel, with the sRGB curve where the space changes. */
WpPixel wp_image_pixel(const WpImage *image, WpPoint at, WpSpace space);
