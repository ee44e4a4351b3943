/* The kinds of file that the command reads and writes. */
#pragma once

#include <glib.h>

#include "core/maths/pixel/format.h"

typedef struct WpCodec WpCodec; /* codec.h */

typedef struct {
    const char *name;
    const char *suffixes[4]; /* the usual one first */
    const WpCodec *codec;
    WpComponent deepest;
    int longest_side;
    int scratch_bytes; /* a pixel, that its library may take beside the image */
    bool holds_bits, holds_pages;
} WpFileFormat;

enum { WP_FILE_PNG, WP_FILE_JPEG, WP_FILE_TIFF, WP_FILE_WEBP, WP_FILE_FITS, WP_FILE_FORMATS };

extern const WpFileFormat wp_file_formats[WP_FILE_FORMATS];

/* These return NULL where there is none. Case does not matter, and a suffix has no dot. */
const WpFileFormat *wp_file_format_of_suffix(const char *suffix);
const WpFileFormat *wp_file_format_of_name(const char *path);

/* What follows the last dot of the file's name; NULL where that has none. */
const char *wp_path_suffix(const char *path);

/* The file's name, where a.fits.gz and a.fits.fz count as a.fits. */
char *wp_path_unpacked_name(const char *path);
