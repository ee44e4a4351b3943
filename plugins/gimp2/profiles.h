/* An image's colour profile, which GIMP 2.10 does not send with the pixels. */
#pragma once

#include <libgimp/gimp.h>

#include "core/image/profile.h"

#define WP_GAMMA_PARASITE "gamma"

/* NULL where it has none. */
WpProfile *wp_read_profile(gint32 image);

/* For one that has none: what its PNG file's gAMA says, which GIMP notes and otherwise ignores. */
WpProfile *wp_read_png_gamma(gint32 image);
