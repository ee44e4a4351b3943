#include "inspect.h"

#include <tiffio.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TIFF, TIFFClose)

static guint16 read_short(TIFF *tiff, guint32 tag)
{
    guint16 value = 0;
    TIFFGetFieldDefaulted(tiff, tag, &value);
    return value;
}

static const char *find_fault_of_samples(TIFF *tiff)
{
    if (read_short(tiff, TIFFTAG_BITSPERSAMPLE) > 32)
        return _("A 64-bit TIFF is not read; save it as 32-bit float, or as FITS");
    guint16 count = 0, *kinds = NULL;
    TIFFGetFieldDefaulted(tiff, TIFFTAG_EXTRASAMPLES, &count, &kinds);
    if (count > 1 || (count == 1 && *kinds == EXTRASAMPLE_UNSPECIFIED))
        return _("The image has channels beyond its colours and alpha");
    if (count == 1 && *kinds == EXTRASAMPLE_ASSOCALPHA &&
        read_short(tiff, TIFFTAG_BITSPERSAMPLE) > 16)
        return _(
            "Premultiplied alpha is not read beyond 16 bits; save the image with straight alpha");
    return NULL;
}

/* tifffile, ImageJ and OME keep the file's layout there, and would misread one that differs. */
static bool describes_layout(TIFF *tiff)
{
    const char *text = NULL;
    return TIFFGetField(tiff, TIFFTAG_IMAGEDESCRIPTION, &text) &&
           (strstr(text, "\"shape\":") || g_str_has_prefix(text, "ImageJ=") ||
            strstr(text, "<OME"));
}

/* Thumbnails, overviews and masks are no pages. */
static GArray *find_pages(TIFF *tiff, bool *is_whole)
{
    GArray *pages = g_array_new(FALSE, FALSE, sizeof(int));
    for (int index = 0; *is_whole; index++) {
        guint32 kind = 0;
        TIFFGetFieldDefaulted(tiff, TIFFTAG_SUBFILETYPE, &kind);
        if (!(kind & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)))
            g_array_append_val(pages, index);
        if (TIFFLastDirectory(tiff))
            break;
        *is_whole = TIFFReadDirectory(tiff);
    }
    return pages;
}

int wp_inspect_tiff(WpPicture *picture, GError **error)
{
    g_autoptr(TIFF) tiff = TIFFOpen(picture->path, "rm");
    bool is_whole = tiff != NULL;
    g_autoptr(GArray) pages = find_pages(tiff, &is_whole);
    if (!is_whole || pages->len == 0) {
        wp_picture_refuse(error,
                          is_whole ? _("The file holds only a preview, as a camera's raw file does")
                                   : _("The file is cut short or damaged"));
        return -1;
    }
    int page = wp_picture_choose_page(picture, (int)pages->len, error);
    if (page < 0)
        return -1;
    int index = g_array_index(pages, int, page);
    const char *cause = TIFFSetDirectory(tiff, index) ? find_fault_of_samples(tiff)
                                                      : _("The file is cut short or damaged");
    picture->is_uncompressed_tiff = read_short(tiff, TIFFTAG_COMPRESSION) == COMPRESSION_NONE;
    bool is_planar = read_short(tiff, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
    picture->has_stale_description = (is_planar || pages->len > 1) && describes_layout(tiff);
    return !cause || wp_picture_refuse(error, cause) ? index : -1;
}

/* After the signature, a chunk is its length, type, data and checksum. */
bool wp_inspect_png(const WpPicture *picture, GError **error)
{
    enum { SIGNATURE = 8, FIELD = 4, FRAME = 3 * FIELD };
    g_autoptr(GMappedFile) file = g_mapped_file_new(picture->path, FALSE, error);
    if (!file)
        return false;
    const char *bytes = g_mapped_file_get_contents(file);
    for (size_t at = SIGNATURE; at + FRAME <= g_mapped_file_get_length(file);) {
        if (memcmp(bytes + at + FIELD, "acTL", FIELD) == 0 && picture->options.page != 1)
            return wp_picture_refuse(
                error, _("The file is an animated PNG; --page 1 takes its first image"));
        if (memcmp(bytes + at + FIELD, "IDAT", FIELD) == 0)
            break;
        guint32 length = 0;
        memcpy(&length, bytes + at, FIELD);
        at += FRAME + (size_t)GUINT32_FROM_BE(length);
    }
    return true;
}
