/* What the files for TIFF share. */
#pragma once

#include <tiffio.h>

#include "codec.h"

enum { WP_TIFF_MESSAGE_BYTES = 200 };

/* Beyond this, a file's offsets might not fit 32 bits. */
#define WP_BIG_TIFF_BYTES 3.5e9

/* What libtiff has said about one file. */
typedef struct {
    char error[WP_TIFF_MESSAGE_BYTES]; /* the first */
    bool has_lost_data;                /* by a warning; the others are harmless */
    bool lacks_extra_samples;          /* the tag, which libtiff then makes up */
} WpTiffLog;

/* How the page's samples are stored. */
typedef struct {
    int bits, samples;
    bool is_planar, is_inverted, is_premultiplied;
    bool is_ycbcr, is_xyz; /* which libtiff's codec does not turn into RGB */
    guint16 *palette[3];   /* libtiff's; NULL where there is none */
    int palette_shift;     /* to 8 bits */
} WpTiffLayout;

typedef struct {
    TIFF *tiff;
    WpTiffLog log;
    WpTiffLayout layout;
    bool is_uncompressed;
} WpTiffFile;

/* Free them with TIFFOpenOptionsFree(). */
TIFFOpenOptions *wp_tiff_log_into(WpTiffLog *log);

static inline guint16 wp_tiff_short(TIFF *tiff, guint32 tag)
{
    guint16 value = 0;
    TIFFGetFieldDefaulted(tiff, tag, &value);
    return value;
}

/* Sets the layout and the picture's shape, or refuses them by name. */
bool wp_tiff_read_layout(WpImageFile *file, GError **error);
bool wp_tiff_read_pixels(WpImageFile *file, const WpImage *room, GError **error);

void wp_tiff_read_tags(WpImageFile *file);
void wp_tiff_write_tags(WpEncoding job, TIFF *tiff);

void wp_tiff_read_exif(WpImageFile *file, TIFF *tiff);

/* Before any strip, into a classic TIFF of the EXIF's byte order. */
void wp_tiff_write_exif(WpEncoding job, TIFF *tiff);

/* Of the current page; NULL where it has another, or none. The second takes NULL too. */
char *wp_tiff_imagej_description(TIFF *tiff);
int wp_imagej_count_images(const char *description);

void wp_tiff_update_description(WpImageFile *file, const WpSaving *saving);

bool wp_tiff_write(WpEncoding job, GError **error);
