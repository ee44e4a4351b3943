/* An image file: its pixels as the core takes them, and all that its result keeps of it. */
#pragma once

#include "core/base/error.h"
#include "core/files/atomic-file.h"
#include "core/image/profile.h"
#include "file-format.h"
#include "metadata.h"

enum { WP_KEEP_PRECISION = -1 };

typedef struct {
    int page; /* from 1; with 0, a file must have just one */
    gboolean is_linear, is_lenient;
    int precision; /* a WpComponent, or WP_KEEP_PRECISION */
    int quality;   /* 0 for the format's default */
} WpFileOptions;

typedef struct {
    const char *path; /* borrowed; NULL for a picture that comes from no file */
    const WpFileFormat *format;
    WpFileOptions options;

    WpImage shape;         /* with no pixels; a codec gives it as stored, and gets it so */
    int orientation;       /* as stored; `shape` is upright */
    WpComponent precision; /* what holds the file's values */
    double white;          /* the file's value for 1, where it has units of its own; else 1 */
    double ceiling;        /* in the same unit: the most that its kind of integer holds, or 0 */
    bool is_unpacked;      /* the file has a palette, odd depth or layout that no result has */
    WpProfile *profile;    /* may be NULL */
    WpMetadata metadata;

    GBytes *contents; /* mapped */
    void *codec_data;
} WpImageFile;

/* What a result is, beside its source. */
typedef struct {
    const WpFileFormat *format;
    WpComponent precision; /* of the file's values */
    WpImage shape;         /* in which the codec takes the pixels */
    unsigned changes;      /* WpChanges */
    const char *recipe;    /* that made it, or NULL */
} WpSaving;

/* Once, before any thread works on a file. */
void wp_image_files_start(void);

/* It reads only the header. */
WpImageFile *wp_image_file_open(const char *path, WpFileOptions options, GError **error);
void wp_image_file_free(WpImageFile *image_file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WpImageFile, wp_image_file_free)

/* `room` has the picture's shape. */
bool wp_image_file_read(WpImageFile *image_file, const WpImage *room, GError **error);

/* How a result like `result` goes into a file of that format. `changes` are those that only the
 * caller knows: WP_REPLACED and WP_MIXED. */
WpSaving wp_saving_plan(const WpImageFile *source, WpImage result, const WpFileFormat *format,
                        unsigned changes);

/* Whether the format can hold it. */
bool wp_saving_check(const WpSaving *saving, GError **error);

/* Makes the source's metadata the result's, once it has been read. It then names any loss. */
void wp_image_file_update_metadata(WpImageFile *source, const WpSaving *saving);

/* It may change the pixels of `image`. */
bool wp_image_file_write(const WpImageFile *source, const WpSaving *saving, WpImage *image,
                         WpAtomicFile *file, GError **error);
