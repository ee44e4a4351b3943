#include "ifd.h"
#include "tiff-codec.h"

enum { ROWS_A_STRIP = 128 };

typedef struct {
    TIFF *tiff;
    WpTiffLog log;
} Writer;

static tmsize_t on_write(thandle_t file, void *bytes, tmsize_t count)
{
    return wp_atomic_file_write(file, bytes, count);
}

static toff_t on_seek(thandle_t file, toff_t offset, int whence)
{
    return wp_atomic_file_seek(file, (gint64)offset, whence);
}

/* libtiff reads a page's directory back to link the next one to it. */
static tmsize_t on_read(thandle_t file, void *bytes, tmsize_t count)
{
    return wp_atomic_file_read(file, bytes, count);
}

static toff_t on_size(G_GNUC_UNUSED thandle_t file)
{
    return 0;
}

static int on_close(G_GNUC_UNUSED thandle_t file)
{
    return 0;
}

static void write_layout(WpEncoding job, TIFF *tiff)
{
    WpFormat format = job.image->format;
    int channels = wp_format_channels(format);
    bool is_float = format.component >= WP_HALF;
    TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, channels);
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, (int)wp_format_bytes(format) / channels * CHAR_BIT);
    TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT, is_float ? SAMPLEFORMAT_IEEEFP : SAMPLEFORMAT_UINT);
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC,
                 format.colors == 3 ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK);
    TIFFSetField(tiff, TIFFTAG_ROWSPERSTRIP, ROWS_A_STRIP);
    if (format.has_alpha)
        TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 1, &(guint16){EXTRASAMPLE_UNASSALPHA});

    const WpTiffFile *source =
        job.source->format == job.saving->format ? job.source->codec_data : NULL;
    if (source && source->is_uncompressed)
        return;
    TIFFSetField(tiff, TIFFTAG_COMPRESSION, COMPRESSION_ADOBE_DEFLATE);
    if (!is_float)
        TIFFSetField(tiff, TIFFTAG_PREDICTOR, PREDICTOR_HORIZONTAL);
}

static bool write_strips(const WpImage *image, TIFF *tiff)
{
    for (int y = 0; y < image->height; y += ROWS_A_STRIP)
        if (TIFFWriteEncodedStrip(tiff, y / ROWS_A_STRIP, wp_image_at(image, 0, y),
                                  TIFFVStripSize(tiff, MIN(ROWS_A_STRIP, image->height - y))) < 0)
            return false;
    return true;
}

/* As a fax is: Group 4 in one strip, with 0 for white, which its codes favour. */
static void write_bilevel_layout(const WpImage *image, TIFF *tiff)
{
    TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, 1);
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, 1);
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISWHITE);
    TIFFSetField(tiff, TIFFTAG_ROWSPERSTRIP, image->height);
    TIFFSetField(tiff, TIFFTAG_COMPRESSION, COMPRESSION_CCITTFAX4);
}

static bool write_bits(const WpImage *image, TIFF *tiff)
{
    int count = wp_divide_up(image->width, CHAR_BIT);
    g_autofree guint8 *bits = g_malloc(count);
    for (int y = 0; y < image->height; y++) {
        wp_codec_pack_bits(image, y, bits);
        for (int i = 0; i < count; i++)
            bits[i] ^= UINT8_MAX;
        if (TIFFWriteScanline(tiff, bits, y, 0) < 0)
            return false;
    }
    return true;
}

static void close_writer(void *data)
{
    Writer *writer = data;
    g_clear_pointer(&writer->tiff, TIFFClose);
    g_free(writer);
}

/* The later pages are taken to be like the first. */
static bool is_big(WpEncoding job)
{
    double bytes = (double)wp_image_bytes(job.image) / (job.saving->is_bilevel ? CHAR_BIT : 1);
    return bytes * wp_image_file_count_results(job.source) > WP_BIG_TIFF_BYTES;
}

static Writer *open_writer(WpEncoding job)
{
    Writer *writer = g_new0(Writer, 1);
    TIFFOpenOptions *options = wp_tiff_log_into(&writer->log);
    const char *mode = is_big(job)                                                   ? "w8"
                       : wp_ifd_is_big_endian(wp_span_of(job.source->metadata.exif)) ? "wb"
                                                                                     : "wl";
    writer->tiff = TIFFClientOpenExt("", mode, job.file, on_read, on_write, on_seek, on_close,
                                     on_size, NULL, NULL, options);
    TIFFOpenOptionsFree(options);
    return writer;
}

static bool write_page(WpEncoding job, TIFF *tiff)
{
    int pages = wp_image_file_count_results(job.source),
        index = wp_image_file_result_index(job.source);
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, job.image->width);
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, job.image->height);
    TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    TIFFSetField(tiff, TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT);
    if (pages > 1) {
        TIFFSetField(tiff, TIFFTAG_SUBFILETYPE, FILETYPE_PAGE);
        TIFFSetField(tiff, TIFFTAG_PAGENUMBER, index, pages);
    }
    if (job.saving->is_bilevel)
        write_bilevel_layout(job.image, tiff);
    else
        write_layout(job, tiff);
    if (job.source->metadata.exif && index == 0 && !is_big(job))
        wp_tiff_write_exif(job, tiff);
    wp_tiff_write_tags(job, tiff);
    return (job.saving->is_bilevel ? write_bits : write_strips)(job.image, tiff) &&
           TIFFWriteDirectory(tiff);
}

bool wp_tiff_write(WpEncoding job, GError **error)
{
    WpBook single = {0}, *book = job.source->options.book ? job.source->options.book : &single;
    Writer *writer = book->writer = book->writer ? book->writer : open_writer(job);
    book->close_writer = close_writer;
    bool is_written = (writer->tiff && write_page(job, writer->tiff)) ||
                      wp_codec_refuse_encoding(writer->log.error, error);
    wp_book_clear(&single);
    return is_written;
}
