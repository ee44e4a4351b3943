#include "fits-codec.h"
#include "values.h"

/* A power of two, so that dividing by it loses nothing. */
static double white_above(double largest)
{
    return largest > 1 ? exp2(ceil(log2(largest))) : 1;
}

/* CFITSIO unpacks a whole tile for any part of it. */
static int rows_a_band(fitsfile *file, int height)
{
    bool is_packed = fits_is_compressed_image(file, &(int){0}) && file->Fptr->zndim > 1;
    return is_packed ? (int)CLAMP(file->Fptr->tilesize[1], 1, height) : 1;
}

/* Whether these rows, counted through all planes, are not in the file but only in its padding. */
static bool is_cut_off(const WpFitsFile *fits, LONGLONG end_row, int width)
{
    LONGLONG end =
        fits->file->Fptr->datastart + end_row * width * abs(fits->storage.bitpix) / CHAR_BIT;
    return !fits_is_compressed_image(fits->file, &(int){0}) && end > fits->size;
}

/* Returns the largest magnitude. */
static double store_row(const double *values, double white, const WpImage *room, size_t at)
{
    double largest = 0;
    for (int x = 0; x < room->width; x++, at += room->format.colors) {
        wp_image_set(room, at, values[x] / white);
        if (fabs(values[x]) > largest && !wp_is_unbounded((float)values[x]))
            largest = fabs(values[x]);
    }
    return largest;
}

bool wp_fits_read_pixels(WpImageFile *image_file, const WpImage *room, GError **error)
{
    const WpFitsFile *fits = image_file->codec_data;
    /* Asked to look for blanks in plain floats, CFITSIO would count infinities among them. */
    bool has_blanks = fits->storage.has_blank || fits_is_compressed_image(fits->file, &(int){0});
    int band = rows_a_band(fits->file, room->height);
    g_autofree double *values = wp_pixels_alloc(sizeof *values * band * room->width, error);
    double largest = 0, blank = NAN;
    for (int plane = 0; values && plane < room->format.colors; plane++) {
        for (int top = 0; top < room->height; top += band) {
            LONGLONG before = (LONGLONG)plane * room->height + top,
                     rows = MIN(band, room->height - top);
            int status = is_cut_off(fits, before + rows, room->width) ? END_OF_FILE : 0;
            fits_read_img(fits->file, TDOUBLE, 1 + before * room->width, rows * room->width,
                          has_blanks ? &blank : NULL, values, &(int){0}, &status);
            if (status && !wp_codec_forgive_corruption(image_file, wp_fits_explain(status), error))
                return false;
            for (int row = 0; !status && row < rows; row++)
                largest =
                    fmax(largest, store_row(values + (size_t)row * room->width, image_file->white,
                                            room, wp_fits_row_start(room, plane, top + row)));
        }
    }
    if (values && image_file->precision >= WP_FLOAT) {
        image_file->white = white_above(largest);
        wp_image_scale(room, 1 / image_file->white);
    }
    return values != NULL;
}
