/* What each format's reader and writer provide, and what they share. Each calls the format's own
 * library, which alone tells a harmless warning from damage and passes metadata on unchanged. */
#pragma once

#include "image-file.h"

/* What a writer gets. The metadata is true of the image, which has the saving's format and which
 * the writer may spoil. */
typedef struct {
    const WpImageFile *source;
    const WpSaving *saving;
    const WpImage *image;
    const WpProfile *profile; /* may be NULL */
    WpAtomicFile *file;
} WpEncoding;

struct WpCodec {
    bool (*recognises)(WpSpan contents);
    bool (*open)(WpImageFile *image_file, GError **error);
    bool (*read)(WpImageFile *image_file, const WpImage *room, GError **error);
    bool (*write)(WpEncoding job, GError **error);

    /* These may be NULL. The first is for a result in the same format. */
    void (*update_metadata)(WpImageFile *image_file, const WpSaving *saving);
    void (*close)(WpImageFile *image_file);
};

extern const WpCodec wp_png_codec, wp_jpeg_codec, wp_tiff_codec, wp_webp_codec, wp_fits_codec;

/* Takes the number of pages, and returns the index to read, or -1. */
int wp_codec_choose_page(WpImageFile *image_file, int pages, GError **error);

/* Sides that no image can have are left for wp_image_file_open() to refuse. */
void wp_codec_set_shape(WpImageFile *image_file, guint64 width, guint64 height,
                        WpComponent component, int channels);

/* A row of a bilevel saving, with the first pixel in the top bit, and 1 for white. */
void wp_codec_pack_bits(const WpImage *image, int y, guint8 *bits);

/* After the shape. */
void wp_codec_take_profile(WpImageFile *image_file, WpSpan icc);

/* For what follows the picture in its file, such as the film of a phone's live photo. */
void wp_codec_note_trailer(WpImageFile *image_file, WpSpan trailer);

/* These three are for a library's failure, in its own `words`. They blame the system where errno,
 * which was 0 as the codec was called, tells of a shortage. The second is for damage that
 * --lenient passes over, and returns whether it does. */
bool wp_codec_refuse_corruption(const char *words, GError **error);
bool wp_codec_forgive_corruption(const WpImageFile *image_file, const char *words, GError **error);
bool wp_codec_refuse_encoding(const char *words, GError **error);
