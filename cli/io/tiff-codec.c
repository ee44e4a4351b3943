/* Opening a TIFF file at one of its pages. */
#include "tiff-codec.h"

static int on_error(G_GNUC_UNUSED TIFF *tiff, void *data, G_GNUC_UNUSED const char *module,
                    const char *format, va_list values)
{
    WpTiffLog *log = data;
    if (!*log->error)
        g_vsnprintf(log->error, sizeof log->error, format, values);
    return TRUE;
}

/* libtiff's warnings have no codes. A private tag that leads nowhere is common in whole files. */
static int on_warning(G_GNUC_UNUSED TIFF *tiff, void *data, G_GNUC_UNUSED const char *module,
                      const char *format, va_list values)
{
    WpTiffLog *log = data;
    g_autofree char *text = g_strdup_vprintf(format, values);
    log->lacks_extra_samples |= strstr(text, "Defining non-color channels as ExtraSamples") != NULL;
    if (strstr(text, "remature end") || strstr(text, "Premature EOF") ||
        (strstr(text, "IO error during reading") && !strstr(text, "\"Tag "))) {
        log->has_lost_data = true;
        g_strlcpy(log->error, text, sizeof log->error);
    }
    return TRUE;
}

TIFFOpenOptions *wp_tiff_log_into(WpTiffLog *log)
{
    TIFFOpenOptions *options = TIFFOpenOptionsAlloc();
    TIFFOpenOptionsSetErrorHandlerExtR(options, on_error, log);
    TIFFOpenOptionsSetWarningHandlerExtR(options, on_warning, log);
    return options;
}

static bool recognises(WpSpan contents)
{
    guint32 version = wp_span_number(contents, 2, 2, WP_SPAN_STARTS(contents, "MM"));
    return (WP_SPAN_STARTS(contents, "II") || WP_SPAN_STARTS(contents, "MM")) &&
           (version == TIFF_VERSION_CLASSIC || version == TIFF_VERSION_BIG);
}

/* Thumbnails, overviews and masks are no pages. Returns whether the chain of them is whole. */
static bool find_pages(WpImageFile *image_file, TIFF *tiff, GArray *pages)
{
    for (;;) {
        guint32 kind = 0;
        TIFFGetFieldDefaulted(tiff, TIFFTAG_SUBFILETYPE, &kind);
        if (!(kind & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)))
            g_array_append_vals(pages, &(guint64){TIFFCurrentDirOffset(tiff)}, 1);
        else if (!(kind & FILETYPE_REDUCEDIMAGE))
            wp_metadata_lose(&image_file->metadata, _("its further images"));
        if (TIFFLastDirectory(tiff))
            return true;
        if (!TIFFReadDirectory(tiff))
            return false;
    }
}

static bool turn_to_page(WpImageFile *image_file, WpTiffFile *file, const char *imagej,
                         GError **error)
{
    WpBook *book = image_file->options.book;
    bool is_known = book && book->places;
    g_autoptr(GArray) pages =
        is_known ? g_array_ref(book->places) : g_array_new(FALSE, FALSE, sizeof(guint64));
    bool is_whole = is_known || find_pages(image_file, file->tiff, pages);
    if (book && !is_known)
        book->places = g_array_ref(pages);
    if (pages->len == 0)
        return is_whole ? wp_refuse(error,
                                    _("The file holds only a preview, as a camera's raw file does"))
                        : wp_codec_refuse_corruption(file->log.error, error);
    if (!is_whole && !wp_codec_forgive_corruption(image_file, file->log.error, error))
        return false;
    int page = wp_codec_choose_page(image_file, (int)pages->len, error);
    if (page < 0)
        return false;
    file->log = (WpTiffLog){0};
    if (!TIFFSetSubDirectory(file->tiff, g_array_index(pages, guint64, page)))
        return wp_codec_refuse_corruption(file->log.error, error);

    int described = pages->len == 1 ? wp_imagej_count_images(imagej) : 0;
    image_file->is_unpacked = pages->len > 1 || described > 1;
    return described <= 1 || (image_file->options.page == 1 && !book) ||
           wp_refuse(
               error,
               _("The file is an ImageJ stack without pages; --page 1 takes its first image"));
}

static bool open_picture(WpImageFile *image_file, GError **error)
{
    WpTiffFile *file = image_file->codec_data = g_new0(WpTiffFile, 1);
    TIFFOpenOptions *options = wp_tiff_log_into(&file->log);
    file->tiff = TIFFOpenExt(image_file->path, "rm", options);
    TIFFOpenOptionsFree(options);
    if (!file->tiff &&
        strstr(file->log.error, "td_samplesperpixel")) /* libtiff's only objection to it */
        return wp_refuse(error, _("YCbCr is read only with 8 bits and without alpha"));
    if (!file->tiff)
        return wp_codec_refuse_corruption(file->log.error, error);
    g_autofree char *imagej = wp_tiff_imagej_description(file->tiff);
    if (!turn_to_page(image_file, file, imagej, error) || !wp_tiff_read_layout(image_file, error))
        return false;
    file->is_uncompressed = wp_tiff_short(file->tiff, TIFFTAG_COMPRESSION) == COMPRESSION_NONE;
    wp_tiff_read_tags(image_file);
    wp_tiff_read_exif(image_file, file->tiff);
    g_clear_pointer(&image_file->contents, g_bytes_unref); /* only a page of it is wanted */
    /* Only a stack's first page has the unit of them all. */
    if (imagej && !wp_metadata_find_block(&image_file->metadata, TIFFTAG_IMAGEDESCRIPTION))
        wp_metadata_add_block(&image_file->metadata, TIFFTAG_IMAGEDESCRIPTION, TIFF_ASCII,
                              (WpSpan){(const guint8 *)imagej, strlen(imagej) + 1}, 0);
    return true;
}

static void close_picture(WpImageFile *image_file)
{
    WpTiffFile *file = image_file->codec_data;
    g_clear_pointer(&file->tiff, TIFFClose);
    g_free(file);
}

const WpCodec wp_tiff_codec = {
    recognises,   open_picture, wp_tiff_read_pixels, wp_tiff_write, wp_tiff_update_description,
    close_picture};
