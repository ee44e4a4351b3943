/* FITS goes through CFITSIO, as it does in libvips, but without that in between: libvips reads
 * BLANK as a value, sees only a file's first image, drops HIERARCH cards and overlooks a full disk.
 */
#pragma once

#include <fitsio.h>

#include "picture.h"

/* A physical value is `zero` and `scale` times the stored one. */
typedef struct {
    int bitpix;
    double zero, scale;
    bool has_blank;
    long long blank;
} WpFitsStorage;

struct WpFitsHeader {
    fitsfile *file;
    WpFitsStorage storage;
    GPtrArray *cards;         /* those that still hold for a result */
    GPtrArray *primary_cards; /* where the image is an extension of a header without one */
};

/* Of WP_U8 or WP_U16, as FITS stores them. */
static inline WpFitsStorage wp_fits_unsigned(WpComponent precision, double white)
{
    enum { HALF_RANGE = 32768 };
    double scale = white / (precision == WP_U8 ? UINT8_MAX : UINT16_MAX);
    return precision == WP_U8 ? (WpFitsStorage){BYTE_IMG, 0, .scale = scale}
                              : (WpFitsStorage){SHORT_IMG, HALF_RANGE * scale, .scale = scale};
}

/* The index of a row's first value in the image, whose top row is the file's last. */
static inline size_t wp_fits_row_start(const WpImage *image, int plane, int row)
{
    return (size_t)(image->height - 1 - row) * image->width * image->format.colors + plane;
}

/* Whether CFITSIO's `status` is good. */
bool wp_fits_check(int status, const char *what, GError **error);

bool wp_fits_write(const WpPicture *source, WpSaving saving, GError **error);
