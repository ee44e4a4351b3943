/* An image file: its pixels as the core takes them, and all that its result keeps of it. */
#pragma once

#include "core/base/error.h"
#include "core/files/atomic-file.h"
#include "core/image/profile.h"
#include "file-format.h"
#include "metadata.h"

enum { WP_KEEP_PRECISION = -1 };

/* What the pages of one file share, where all are read and written in turn. */
typedef struct {
    GArray *places; /* of the pages in the source, as its codec notes them; NULL at first */
    void *writer;   /* the result's codec's, from the first page to the last */
    GDestroyNotify close_writer;
} WpBook;

typedef struct {
    int page;     /* from 1; with 0, a file must have just one */
    WpBook *book; /* NULL unless all pages are taken */
    gboolean is_linear, is_lenient;
    int precision;   /* a WpComponent, or WP_KEEP_PRECISION */
    bool is_bilevel; /* with WP_U8: one bit is to be saved */
    int quality;     /* 0 for the format's default */
} WpFileOptions;

typedef struct {
    const char *path; /* borrowed; NULL for a picture that comes from no file */
    const WpFileFormat *format;
    WpFileOptions options;

    WpImage shape;         /* with no pixels; a codec gives it as stored, and gets it so */
    int orientation;       /* as stored; `shape` is upright */
    int pages;             /* that the file has */
    bool is_bilevel;       /* it holds one bit a pixel, for black and white */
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
    bool is_bilevel;       /* the pixels are grey bytes, of which only the top bit is saved */
    const char *recipe;    /* that made it, or NULL */
} WpSaving;

static inline void wp_book_clear(WpBook *book)
{
    g_clear_pointer(&book->places, g_array_unref);
    if (book->writer)
        book->close_writer(g_steal_pointer(&book->writer));
}

/* The pages of its result, and which of those it is, from 0. */
static inline int wp_image_file_count_results(const WpImageFile *source)
{
    return source->options.book ? source->pages : 1;
}

static inline int wp_image_file_result_index(const WpImageFile *source)
{
    return source->options.book ? source->options.page - 1 : 0;
}

/* Once, before any thread works on a file. */
void wp_image_files_start(void);

/* It reads only the header. */
WpImageFile *wp_image_file_open(const char *path, WpFileOptions options, GError **error);
void wp_image_file_free(WpImageFile *image_file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WpImageFile, wp_image_file_free)

/* `room` has the picture's shape. */
bool wp_image_file_read(WpImageFile *image_file, const WpImage *room, GError **error);

/* How a result like `result` goes into a file of that format. `changes` are those that only the
 * caller knows: WP_REPLACED, WP_MIXED and WP_TURNED. */
WpSaving wp_saving_plan(const WpImageFile *source, WpImage result, const WpFileFormat *format,
                        unsigned changes);

/* Whether the format can hold it. */
bool wp_saving_check(const WpImageFile *source, const WpSaving *saving, GError **error);

/* Makes the source's metadata the result's, once it has been read. It then names any loss. */
void wp_image_file_update_metadata(WpImageFile *source, const WpSaving *saving);

/* It may change the pixels of `image`. */
bool wp_image_file_write(const WpImageFile *source, const WpSaving *saving, WpImage *image,
                         WpAtomicFile *file, GError **error);

/* Appends the file's own bytes. */
bool wp_image_file_copy(const char *path, WpAtomicFile *file, GError **error);

/* Turns pixels' coordinates into right ascension and declination, in place. Without a WCS for that
 * they become NaN. It fails where the file has one that cannot be used. */
bool wp_image_file_locate(const WpImageFile *image_file, double (*places)[2], guint count,
                          GError **error);
