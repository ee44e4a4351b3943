/* An image's ICC profile, read by Little CMS. Wherever one is taken, NULL stands for sRGB. */
#pragma once

#include "core/maths/pixel/curve-table.h"
#include "image.h"

typedef struct WpProfile WpProfile;

/* NULL unless it is a sound profile for grey or RGB. */
WpProfile *wp_profile_new(const void *icc, size_t bytes);

typedef struct {
    double white[2], red[2], green[2], blue[2]; /* CIE x and y */
} WpPrimaries;

extern const WpPrimaries wp_srgb_primaries;

/* For files that state these in place of a profile. A `gamma` of 0 stands for sRGB's curve. */
WpProfile *wp_profile_new_from_gamma(int colors, double gamma, const WpPrimaries *primaries);

/* From gAMA's number, or 0, and cHRM's. NULL where they come to sRGB. */
WpProfile *wp_profile_new_from_png(int colors, double exponent, const WpPrimaries *primaries);

/* The one under which RGB pixels look as the same values do under this one. */
WpProfile *wp_profile_for_rgb(const WpProfile *profile);

void wp_profile_free(WpProfile *profile);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WpProfile, wp_profile_free)

GBytes *wp_profile_icc(const WpProfile *profile);
int wp_profile_colors(const WpProfile *profile);
bool wp_profile_equals(const WpProfile *a, const WpProfile *b);
bool wp_profile_is_linear(const WpProfile *profile);

/* Whether it only restates sRGB, to within half a level of 8 bits. */
bool wp_profile_is_srgb(const WpProfile *profile);

/* NULL where they are sRGB's. */
const WpCurves *wp_profile_curves(const WpProfile *profile);

/* Turns sRGB colours into the values that pixels of this format store for them. */
void wp_profile_from_srgb(const WpProfile *profile, WpFormat format, WpPixel *pixels, size_t count);

/* From the values that an RGB profile describes. They are not clipped. */
void wp_profile_to_srgb(const WpProfile *profile, WpPixel *pixels, size_t count);
