/* EXIF, and the index of a JPEG file's images, which is laid out alike. It is changed where it
 * lies: makers' notes hold offsets that break when a library writes the whole anew. */
#pragma once

#include "metadata.h"

/* Keeps the first that is offered, with or without "Exif" before it. */
void wp_exif_take(WpMetadata *metadata, WpSpan bytes);

/* These three take NULL too. The orientation runs from 1, for upright, to 8. */
int wp_exif_orientation(GBytes *exif);
WpResolution wp_exif_resolution(GBytes *bytes);
bool wp_exif_says_adobe_rgb(GBytes *bytes); /* as cameras do, with no profile */

/* For a format that has no other place for it. */
GBytes *wp_exif_for_resolution(WpResolution resolution);

void wp_exif_update(WpMetadata *metadata, const WpImage *result, unsigned changes);

/* Where the last image ends that the index lists as a preview, counted from the index; or 0. */
size_t wp_mpf_end_of_previews(WpSpan index, bool *lists_others);
