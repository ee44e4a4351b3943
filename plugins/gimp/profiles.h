/* An image's colour profile, which does not come with the tiles. */
#pragma once

#include "core/image/profile.h"
#include "version.h"

#define WP_GAMMA_PARASITE "gamma"

/* NULL where it has none. */
WpProfile *wp_read_profile(WpDocument image);

/* For one that has none: what its PNG file's gAMA says, which GIMP 2.10 notes and otherwise
 * ignores. */
WpProfile *wp_read_png_gamma(WpDocument image);
