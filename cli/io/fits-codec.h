/* What the files for FITS share. */
#pragma once

#include <fitsio.h>

#include "codec.h"

/* A physical value is `zero` and `scale` times the stored one. */
typedef struct {
    int bitpix;
    double zero, scale;
    bool has_blank;
    long long blank;
} WpFitsStorage;

enum { WP_FITS_BLOCK = 2880 };

typedef struct {
    fitsfile *file;
    int copy;      /* the descriptor of a mended one, or -1 */
    LONGLONG size; /* as it was, unpacked */
    WpFitsStorage storage;
    GPtrArray *cards;         /* those that still hold for a result */
    GPtrArray *primary_cards; /* where the image is an extension of a header without one */
} WpFitsFile;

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

/* CFITSIO's words for a status, until this thread asks again. */
const char *wp_fits_explain(int status);

/* Returns CFITSIO's status. */
int wp_fits_open_mended(WpFitsFile *fits, const char *path);

/* Of the current unit, without those that say how its values are stored. */
GPtrArray *wp_fits_read_cards(fitsfile *file, int *status);
void wp_fits_update_cards(WpImageFile *image_file, const WpSaving *saving);
void wp_fits_write_history(fitsfile *file, const char *recipe, int *status);

bool wp_fits_read_pixels(WpImageFile *image_file, const WpImage *room, GError **error);
bool wp_fits_write(WpEncoding job, GError **error);
