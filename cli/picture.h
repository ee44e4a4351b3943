/* An image file: its pixels as the core takes them, and all that its result keeps of it. */
#pragma once

#include <glib/gi18n-lib.h>

#include "draft.h"
#include "error.h"
#include "file-format.h"
#include "image.h"

enum { WP_KEEP_PRECISION = -1 };

typedef struct {
    int page; /* from 1; with 0, a file must have just one */
    gboolean is_linear, is_lenient;
    int precision; /* a WpComponent, or WP_KEEP_PRECISION */
    int quality;   /* 0 for the format's default */
} WpFileOptions;

typedef struct WpFitsHeader WpFitsHeader;

typedef struct {
    const char *path; /* borrowed; NULL for a picture that comes from no file */
    const WpFileFormat *format;
    WpFileOptions options;
    int page_index; /* as its library counts */

    WpImage shape;         /* upright, with no pixels */
    WpComponent precision; /* what holds the file's values */
    double white;          /* the file's value for 1, where it has units of its own; else 1 */
    bool has_profile, is_uncompressed_tiff, has_stale_description;

    void *vips_pixels, *vips_metadata; /* VipsImages */
    WpFitsHeader *fits;
} WpPicture;

/* What to write, and where. */
typedef struct {
    const WpImage *image;
    WpComponent precision; /* the image's own, but for FITS */
    const WpFileFormat *format;
    WpDraft *draft;
} WpSaving;

struct WpCodec {
    bool (*open)(WpPicture *picture, GError **error);
    bool (*read)(WpPicture *picture, const WpImage *room, GError **error);
    bool (*write)(const WpPicture *source, WpSaving saving, GError **error);
    void (*close)(WpPicture *picture);
};

extern const WpCodec wp_vips_codec, wp_fits_codec;

bool wp_pictures_start(const char *program, GError **error);

/* It reads only the header. */
WpPicture *wp_picture_open(const char *path, WpFileOptions options, GError **error);
void wp_picture_free(WpPicture *picture);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WpPicture, wp_picture_free)

/* `room` has the picture's shape. */
bool wp_picture_read(WpPicture *picture, const WpImage *room, GError **error);

/* How a result with these channels is best handed over for a file of that format. */
WpFormat wp_picture_saved_format(const WpPicture *source, WpFormat result,
                                 const WpFileFormat *format);

/* With the source's metadata. It may change the pixels of `image`. */
bool wp_picture_write(const WpPicture *source, WpImage *image, const WpFileFormat *format,
                      WpDraft *draft, GError **error);

/* For the codecs. The first takes the number of pages, and returns the index to read, or -1. */
int wp_picture_choose_page(const WpPicture *picture, int pages, GError **error);
bool wp_picture_refuse(GError **error, const char *cause);
