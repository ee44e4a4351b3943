#include "convert.h"
#include "fits.h"
#include "maths/pixel.h"

enum { MAX_AXES = 9 };

bool wp_fits_check(int status, const char *what, GError **error)
{
    char words[FLEN_STATUS];
    fits_get_errstatus(status, words);
    if (status)
        g_set_error(error, WP_ERROR, WP_ERROR_INPUT, "%s (%s)", what, words);
    return !status;
}

/* The numbers of the units that hold one. A cut in a later header counts as damage. */
static GArray *find_images(fitsfile *file, int *status)
{
    GArray *units = g_array_new(FALSE, FALSE, sizeof(int));
    for (int unit = 1, kind = 0; fits_movabs_hdu(file, unit, &kind, status) == 0; unit++) {
        int axes = 0;
        if (kind == IMAGE_HDU && fits_get_img_dim(file, &axes, status) == 0 && axes > 0)
            g_array_append_val(units, unit);
    }
    if (*status == END_OF_FILE)
        *status = 0;
    return units;
}

/* Without those that describe the stored values. */
static GPtrArray *read_cards(fitsfile *file, int *status)
{
    GPtrArray *cards = g_ptr_array_new_with_free_func(g_free);
    char *header = NULL;
    int count = 0;
    fits_convert_hdr2str(file, FALSE, NULL, 0, &header, &count, status);
    for (int i = 0; *status == 0 && i < count; i++) {
        g_autofree char *card = g_strndup(header + (size_t)i * (FLEN_CARD - 1), FLEN_CARD - 1);
        int class = fits_get_keyclass(card);
        if (class > TYP_NULL_KEY && class != TYP_RANG_KEY && class != TYP_CKSUM_KEY)
            g_ptr_array_add(cards, g_steal_pointer(&card));
    }
    fits_free_memory(header, &(int){0});
    return cards;
}

/* Whether the keyword is there. */
static bool read_key(fitsfile *file, int type, const char *name, void *value)
{
    return fits_read_key(file, type, name, value, NULL, &(int){0}) == 0;
}

static void describe_values(WpPicture *picture, int bitpix)
{
    fitsfile *file = picture->fits->file;
    WpFitsStorage *storage = &picture->fits->storage;
    *storage = (WpFitsStorage){bitpix, .scale = 1};
    read_key(file, TDOUBLE, "BZERO", &storage->zero);
    read_key(file, TDOUBLE, "BSCALE", &storage->scale);
    storage->has_blank = bitpix > 0 && read_key(file, TLONGLONG, "BLANK", &storage->blank);

    bool needs_double = bitpix > SHORT_IMG || bitpix == DOUBLE_IMG;
    picture->precision = picture->shape.format.component = needs_double ? WP_DOUBLE : WP_FLOAT;
    WpComponent small = bitpix == BYTE_IMG ? WP_U8 : WP_U16;
    double white = small == WP_U8 ? UINT8_MAX : UINT16_MAX;
    WpFitsStorage plain = wp_fits_unsigned(small, white);
    if (bitpix == plain.bitpix && storage->zero == plain.zero && storage->scale == 1) {
        picture->precision = small;
        picture->white = white;
    }
}

static bool describe(WpPicture *picture, int *status, GError **error)
{
    LONGLONG sides[MAX_AXES] = {1, 1, 1, 1, 1, 1, 1, 1, 1};
    int bitpix = 0, axes = 0;
    fits_get_img_paramll(picture->fits->file, MAX_AXES, &bitpix, &axes, sides, status);
    bool is_flat = axes <= MAX_AXES && (sides[2] == 1 || sides[2] == 3);
    for (int axis = 3; axis < MAX_AXES; axis++)
        is_flat &= sides[axis] == 1;
    if (!is_flat)
        return wp_picture_refuse(
            error, _("The image is a data cube; only one plane, or three for RGB, are read"));
    picture->shape = (WpImage){NULL,
                               (int)MIN(sides[0], INT_MAX),
                               (int)MIN(sides[1], INT_MAX),
                               {WP_FLOAT, WP_LINEAR, (int)sides[2], false}};
    describe_values(picture, bitpix);
    return true;
}

static bool open_picture(WpPicture *picture, GError **error)
{
    const char *failure = _("The file is cut short or damaged");
    WpFitsHeader *fits = picture->fits = g_new0(WpFitsHeader, 1);
    /* CFITSIO would drop leading spaces, and expand a leading tilde. */
    g_autofree char *path =
        g_strconcat(g_path_is_absolute(picture->path) ? "" : "./", picture->path, NULL);
    int status = 0;
    fits_open_diskfile(&fits->file, path, READONLY, &status);
    g_autoptr(GArray) units = status ? NULL : find_images(fits->file, &status);
    if (!wp_fits_check(status, failure, error) || !units)
        return false;
    if (units->len == 0)
        return wp_picture_refuse(error, _("The file holds no image"));
    int page = wp_picture_choose_page(picture, (int)units->len, error);
    if (page < 0)
        return false;

    if (g_array_index(units, int, 0) > 1 && fits_movabs_hdu(fits->file, 1, NULL, &status) == 0)
        fits->primary_cards = read_cards(fits->file, &status);
    fits_movabs_hdu(fits->file, g_array_index(units, int, page), NULL, &status);
    fits->cards = read_cards(fits->file, &status);
    return describe(picture, &status, error) && wp_fits_check(status, failure, error);
}

/* A power of two, so that dividing by it loses nothing. */
static double white_above(double largest)
{
    return largest > 1 ? exp2(ceil(log2(largest))) : 1;
}

static bool read_pixels(WpPicture *picture, const WpImage *room, GError **error)
{
    fitsfile *file = picture->fits->file;
    int status = 0;
    /* Asked to look for blanks in plain floats, CFITSIO would count infinities among them. */
    bool has_blanks = picture->fits->storage.has_blank || fits_is_compressed_image(file, &status);
    g_autofree double *values = g_new(double, room->width);
    double largest = 0, blank = NAN;
    for (int plane = 0; plane < room->format.colors; plane++) {
        for (int row = 0; row < room->height; row++) {
            LONGLONG first = 1 + ((LONGLONG)plane * room->height + row) * room->width;
            if (fits_read_img(file, TDOUBLE, first, room->width, has_blanks ? &blank : NULL, values,
                              &(int){0}, &status))
                return wp_fits_check(status, _("The file is cut short or damaged"), error);
            size_t at = wp_fits_row_start(room, plane, row);
            for (int x = 0; x < room->width; x++, at += room->format.colors) {
                wp_image_set(room, at, values[x] / picture->white);
                if (fabs(values[x]) > largest && !wp_is_wild((float)values[x]))
                    largest = fabs(values[x]);
            }
        }
    }
    if (picture->precision >= WP_FLOAT) {
        picture->white = white_above(largest);
        wp_image_scale(room, 1 / picture->white);
    }
    return true;
}

static void close_picture(WpPicture *picture)
{
    WpFitsHeader *fits = picture->fits;
    if (fits->file)
        fits_close_file(fits->file, &(int){0});
    g_clear_pointer(&fits->cards, g_ptr_array_unref);
    g_clear_pointer(&fits->primary_cards, g_ptr_array_unref);
    g_free(fits);
}

const WpCodec wp_fits_codec = {open_picture, read_pixels, wp_fits_write, close_picture};
