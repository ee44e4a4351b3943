/* What the files for TIFF share. */
#pragma once

#include <tiffio.h>

#include "codec.h"

enum { WP_TIFF_MESSAGE_BYTES = 200 };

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
bool wp_tiff_read_layout(WpPicture *picture, GError **error);
bool wp_tiff_read_pixels(WpPicture *picture, const WpImage *room, GError **error);

void wp_tiff_read_tags(WpPicture *picture);
void wp_tiff_write_tags(WpEncoding job, TIFF *tiff);

/* How many images ImageJ's description tells of, or 0. */
int wp_tiff_count_described_images(TIFF *tiff);
void wp_tiff_update_description(WpPicture *picture, const WpSaving *saving);

bool wp_tiff_write(WpEncoding job, GError **error);
