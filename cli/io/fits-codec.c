/* Opening a FITS file at one of its images. */
#include "fits-codec.h"

#include <errno.h>
#include <unistd.h>

enum { MAX_AXES = 9 };

const char *wp_fits_explain(int status)
{
    static _Thread_local char words[FLEN_STATUS];
    fits_get_errstatus(status, words);
    return status ? words : "";
}

/* CFITSIO unpacks gzip, compress and bzip2. */
static bool recognises(WpSpan contents)
{
    return WP_SPAN_STARTS(contents, "SIMPLE") || WP_SPAN_STARTS(contents, "\x1f\x8b") ||
           WP_SPAN_STARTS(contents, "\x1f\x9d") || WP_SPAN_STARTS(contents, "BZh");
}

static bool open_file(WpFitsFile *fits, const char *path, GError **error)
{
    /* CFITSIO would drop leading spaces, and expand a leading tilde. */
    g_autofree char *spelt = g_strconcat(g_path_is_absolute(path) ? "" : "./", path, NULL);
    int status = 0;
    if (fits_open_diskfile(&fits->file, spelt, READONLY, &status) == 0)
        fits->size = fits->file->Fptr->filesize;
    if (fits->size % WP_FITS_BLOCK || status == NO_BITPIX || status == NO_NAXIS ||
        status == NO_NAXES)
        status = wp_fits_open_mended(fits, path);
    if (status == FILE_NOT_OPENED && errno != 0 && errno != ENOMEM)
        return wp_refuse(error, _("The file cannot be read: %s"), g_strerror(errno));
    return status == 0 || wp_codec_refuse_corruption(wp_fits_explain(status), error);
}

/* Whether the keyword is there. */
static bool read_key(fitsfile *file, int type, const char *name, void *value)
{
    return fits_read_key(file, type, name, value, NULL, &(int){0}) == 0;
}

/* Some programs write the decimal comma of their locale, which CFITSIO passes over in silence. */
static bool read_scaling(fitsfile *file, const char *name, double *number, GError **error)
{
    char text[FLEN_VALUE] = "", *end = NULL;
    if (!read_key(file, TSTRING, name, text) || !*g_strstrip(text))
        return true;
    g_autofree char *plain = g_strdelimit(g_strdelimit(g_strdup(text), ",", '.'), "Dd", 'E');
    *number = g_ascii_strtod(plain, &end);
    if (!*end && isfinite(*number) && (*number != 0 || g_str_equal(name, "BZERO")))
        return true;
    return wp_refuse(error, _("%s is %s, so the file's values are unknown"), name, text);
}

static bool describe_values(WpImageFile *image_file, int bitpix, GError **error)
{
    WpFitsFile *fits = image_file->codec_data;
    fitsfile *file = fits->file;
    WpFitsStorage *storage = &fits->storage;
    *storage = (WpFitsStorage){bitpix, .scale = 1};
    if (!read_scaling(file, "BZERO", &storage->zero, error) ||
        !read_scaling(file, "BSCALE", &storage->scale, error))
        return false;
    if (!fits_is_compressed_image(file, &(int){0}))
        fits_set_bscale(file, storage->scale, storage->zero, &(int){0});
    storage->has_blank = bitpix > 0 && read_key(file, TLONGLONG, "BLANK", &storage->blank);

    if (bitpix > 0 && image_file->options.precision == WP_KEEP_PRECISION)
        image_file->ceiling =
            storage->zero +
            fabs(storage->scale) * (bitpix == BYTE_IMG ? UINT8_MAX : exp2(bitpix - 1) - 1);

    bool needs_double = bitpix > SHORT_IMG || bitpix == DOUBLE_IMG;
    image_file->precision = image_file->shape.format.component =
        needs_double ? WP_DOUBLE : WP_FLOAT;
    WpComponent small = bitpix == BYTE_IMG ? WP_U8 : WP_U16;
    double white = small == WP_U8 ? UINT8_MAX : UINT16_MAX;
    WpFitsStorage plain = wp_fits_unsigned(small, white);
    if (bitpix == plain.bitpix && storage->zero == plain.zero && storage->scale == 1) {
        image_file->precision = small;
        image_file->white = white;
    }
    return true;
}

static bool holds_image(fitsfile *file, int kind, int *status)
{
    LONGLONG sides[MAX_AXES] = {0};
    int axes = 0;
    if (kind == IMAGE_HDU)
        fits_get_img_paramll(file, MAX_AXES, &(int){0}, &axes, sides, status);
    for (int axis = 0; axis < MIN(axes, MAX_AXES); axis++)
        if (sides[axis] == 0) /* as with random groups */
            return false;
    return axes > 0;
}

/* Lists the units that hold one, and returns whether the last unit is whole. */
static bool find_images(WpImageFile *image_file, GArray *units)
{
    WpFitsFile *fits = image_file->codec_data;
    int status = 0, kind = 0;
    LONGLONG end = 0;
    for (int unit = 1; fits_movabs_hdu(fits->file, unit, &kind, &status) == 0; unit++) {
        const FITSfile *place = fits->file->Fptr;
        char name[FLEN_VALUE] = "";
        read_key(fits->file, TSTRING, "EXTNAME", name);
        if (holds_image(fits->file, kind, &status))
            g_array_append_val(units, unit);
        else if (unit > 1)
            wp_metadata_lose(&image_file->metadata, _("its FITS table or extension %d %s"),
                             unit - 1, name);
        if (place->datastart + place->rowlength * place->numrows + place->heapsize > fits->size)
            return false;
        fits_get_hduaddrll(fits->file, NULL, NULL, &end, &status);
    }
    WpSpan contents = wp_span_of(image_file->contents);
    if (!WP_SPAN_STARTS(contents, "SIMPLE"))
        return status == END_OF_FILE || status == UNKNOWN_REC;
    WpSpan trailer = wp_span_after(contents, end);
    wp_codec_note_trailer(image_file, trailer);
    return trailer.size == 0 ||
           memcmp(trailer.data, "XTENSION", MIN(trailer.size, strlen("XTENSION"))) != 0;
}

static bool describe(WpImageFile *image_file, fitsfile *file, int *status, GError **error)
{
    LONGLONG sides[MAX_AXES] = {1, 1, 1, 1, 1, 1, 1, 1, 1};
    int bitpix = 0, axes = 0;
    if (fits_get_img_paramll(file, MAX_AXES, &bitpix, &axes, sides, status))
        return wp_codec_refuse_corruption(wp_fits_explain(*status), error);
    bool is_flat = axes <= MAX_AXES && (sides[2] == 1 || sides[2] == 3);
    for (int axis = 3; axis < MAX_AXES; axis++)
        is_flat &= sides[axis] == 1;
    if (!is_flat)
        return wp_refuse(error,
                         _("The image is a data cube; only one plane, or three for RGB, are read"));
    wp_codec_set_shape(image_file, sides[0], sides[1], WP_FLOAT, (int)sides[2]);
    return describe_values(image_file, bitpix, error);
}

static bool open_picture(WpImageFile *image_file, GError **error)
{
    WpFitsFile *fits = image_file->codec_data = g_new0(WpFitsFile, 1);
    fits->copy = -1;
    g_autoptr(GArray) units = g_array_new(FALSE, FALSE, sizeof(int));
    if (!open_file(fits, image_file->path, error))
        return false;
    bool is_whole = find_images(image_file, units);
    g_clear_pointer(&image_file->contents, g_bytes_unref);
    if (units->len == 0)
        return is_whole ? wp_refuse(error, _("The file holds no image"))
                        : wp_codec_refuse_corruption(NULL, error);
    if (!is_whole && !wp_codec_forgive_corruption(image_file, NULL, error))
        return false;
    int page = wp_codec_choose_page(image_file, (int)units->len, error), status = 0;
    if (page < 0)
        return false;

    if (g_array_index(units, int, 0) > 1 && fits_movabs_hdu(fits->file, 1, NULL, &status) == 0)
        fits->primary_cards = wp_fits_read_cards(fits->file, &status);
    fits_movabs_hdu(fits->file, g_array_index(units, int, page), NULL, &status);
    fits->cards = wp_fits_read_cards(fits->file, &status);
    return describe(image_file, fits->file, &status, error);
}

static void close_picture(WpImageFile *image_file)
{
    WpFitsFile *fits = image_file->codec_data;
    if (fits->file)
        fits_close_file(fits->file, &(int){0});
    if (fits->copy >= 0)
        close(fits->copy);
    g_clear_pointer(&fits->cards, g_ptr_array_unref);
    g_clear_pointer(&fits->primary_cards, g_ptr_array_unref);
    g_free(fits);
}

const WpCodec wp_fits_codec = {recognises,    open_picture,         wp_fits_read_pixels,
                               wp_fits_write, wp_fits_update_cards, close_picture};
