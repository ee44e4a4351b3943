#include "ifd.h"
#include "tiff-codec.h"

enum { ROWS_A_STRIP = 128 };

static tmsize_t on_write(thandle_t file, void *bytes, tmsize_t count)
{
    return wp_atomic_file_write(file, bytes, count);
}

static toff_t on_seek(thandle_t file, toff_t offset, int whence)
{
    return wp_atomic_file_seek(file, (gint64)offset, whence);
}

/* A file of one page needs none of these three. */
static tmsize_t on_read(G_GNUC_UNUSED thandle_t file, G_GNUC_UNUSED void *bytes,
                        G_GNUC_UNUSED tmsize_t count)
{
    return 0;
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
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, job.image->width);
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, job.image->height);
    TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, channels);
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, (int)wp_format_bytes(format) / channels * CHAR_BIT);
    TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT, is_float ? SAMPLEFORMAT_IEEEFP : SAMPLEFORMAT_UINT);
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC,
                 format.colors == 3 ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK);
    TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    TIFFSetField(tiff, TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT);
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
    return TIFFWriteDirectory(tiff);
}

bool wp_tiff_write(WpEncoding job, GError **error)
{
    WpTiffLog log = {0};
    TIFFOpenOptions *options = wp_tiff_log_into(&log);
    bool is_big = (double)wp_image_bytes(job.image) > WP_BIG_TIFF_BYTES;
    bool has_exif = job.source->metadata.exif && !is_big;
    const char *mode = is_big                                                        ? "w8"
                       : wp_ifd_is_big_endian(wp_span_of(job.source->metadata.exif)) ? "wb"
                                                                                     : "wl";
    TIFF *tiff = TIFFClientOpenExt("", mode, job.file, on_read, on_write, on_seek, on_close,
                                   on_size, NULL, NULL, options);
    TIFFOpenOptionsFree(options);
    if (!tiff)
        return wp_codec_refuse_encoding(log.error, error);
    write_layout(job, tiff);
    if (has_exif)
        wp_tiff_write_exif(job, tiff);
    wp_tiff_write_tags(job, tiff);
    bool is_written = write_strips(job.image, tiff) || wp_codec_refuse_encoding(log.error, error);
    TIFFClose(tiff);
    return is_written;
}
