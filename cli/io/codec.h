/* What each format's reader and writer provide, and what they share. Each calls the format's own
 * library, which alone tells a harmless warning from damage and passes metadata on unchanged. */
#pragma once

#include "picture.h"

/* What a writer gets. The metadata is true of the image, which has the saving's format and which
 * the writer may spoil. */
typedef struct {
    const WpPicture *source;
    const WpSaving *saving;
    const WpImage *image;
    const WpProfile *profile; /* may be NULL */
    WpAtomicFile *file;
} WpEncoding;

struct WpCodec {
    bool (*recognises)(WpSpan contents);
    bool (*open)(WpPicture *picture, GError **error);
    bool (*read)(WpPicture *picture, const WpImage *room, GError **error);
    bool (*write)(WpEncoding job, GError **error);

    /* These may be NULL. The first is for a result in the same format. */
    void (*update_metadata)(WpPicture *picture, const WpSaving *saving);
    void (*close)(WpPicture *picture);
};

extern const WpCodec wp_png_codec, wp_jpeg_codec, wp_tiff_codec, wp_webp_codec, wp_fits_codec;

/* Takes the number of pages, and returns the index to read, or -1. */
int wp_codec_choose_page(const WpPicture *picture, int pages, GError **error);

/* Sides that no image can have are left for wp_picture_open() to refuse. */
void wp_codec_set_shape(WpPicture *picture, guint64 width, guint64 height, WpComponent component,
                        int channels);

/* After the shape. */
void wp_codec_take_profile(WpPicture *picture, WpSpan icc);

/* For what follows the picture in its file, such as the film of a phone's live photo. */
void wp_codec_note_trailer(WpPicture *picture, WpSpan trailer);

/* These three are for a library's failure, in its own `words`. They blame the system where errno,
 * which was 0 as the codec was called, tells of a shortage. The second is for damage that
 * --lenient passes over, and returns whether it does. */
bool wp_codec_refuse_damage(const char *words, GError **error);
bool wp_codec_forgive_damage(const WpPicture *picture, const char *words, GError **error);
bool wp_codec_refuse_encoding(const char *words, GError **error);
