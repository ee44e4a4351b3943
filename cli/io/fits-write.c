#include "fits-codec.h"
#include "values.h"

enum { EXACT_DIGITS = -17 };

typedef struct {
    fitsfile *file;
    WpFitsStorage storage;
    double white;
    int status;
} Writer;

static void choose_storage(Writer *writer, WpEncoding job, const WpFitsFile *original)
{
    WpComponent precision = job.saving->precision;
    bool is_light = !(job.saving->changes & WP_REPLACED);
    writer->white = is_light ? job.source->white : 1;
    if (original && is_light && job.source->options.precision == WP_KEEP_PRECISION) {
        writer->storage = original->storage;
    } else if (precision <= WP_U16) {
        if (writer->white == 1)
            writer->white = precision == WP_U8 ? UINT8_MAX : UINT16_MAX;
        writer->storage = wp_fits_unsigned(precision, writer->white);
    } else {
        writer->storage =
            (WpFitsStorage){precision == WP_DOUBLE ? DOUBLE_IMG : FLOAT_IMG, .scale = 1};
    }
}

static void write_cards(Writer *writer, const GPtrArray *cards)
{
    for (guint i = 0; cards && i < cards->len; i++)
        fits_write_record(writer->file, cards->pdata[i], &writer->status);
}

static void write_header(Writer *writer, WpEncoding job, const WpFitsFile *original)
{
    const WpImage *image = job.image;
    fitsfile *file = writer->file;
    WpFitsStorage storage = writer->storage;
    int *status = &writer->status;
    bool has_primary = original && original->primary_cards && original->primary_cards->len > 0;
    if (has_primary || wp_image_file_result_index(job.source) > 0) {
        fits_create_img(file, BYTE_IMG, 0, NULL, status);
        write_cards(writer, has_primary ? original->primary_cards : NULL);
    }
    long sides[] = {image->width, image->height, image->format.colors};
    fits_create_img(file, storage.bitpix, image->format.colors == 1 ? 2 : 3, sides, status);
    if (storage.zero != 0 || storage.scale != 1) {
        fits_write_key_dbl(file, "BSCALE", storage.scale, EXACT_DIGITS, NULL, status);
        fits_write_key_dbl(file, "BZERO", storage.zero, EXACT_DIGITS, NULL, status);
    }
    if (storage.has_blank)
        fits_write_key_lng(file, "BLANK", storage.blank, NULL, status);
    write_cards(writer, original ? original->cards : NULL);
    wp_fits_write_history(file, job.saving->recipe, status);
    fits_set_hdustruc(file, status);
    fits_set_bscale(file, 1, 0, status); /* the rows come as they are stored */
}

static double to_stored(const WpFitsStorage *storage, double lowest, double highest,
                        double physical)
{
    double stored = (physical - storage->zero) / storage->scale;
    if (storage->bitpix < 0)
        return stored;
    double blank = (double)storage->blank;
    if (isnan(stored))
        return storage->has_blank ? blank : lowest;
    stored = CLAMP(rint(stored), lowest, highest);
    return storage->has_blank && stored == blank ? stored + (blank < highest ? 1 : -1) : stored;
}

static void write_pixels(Writer *writer, const WpImage *image)
{
    int bits = writer->storage.bitpix;
    double lowest = bits == BYTE_IMG ? 0 : -exp2(bits - 1);
    double highest = bits == BYTE_IMG ? UINT8_MAX : floor(nextafter(-lowest, 0));
    g_autofree double *values = g_new(double, image->width);
    for (int plane = 0; plane < image->format.colors; plane++) {
        for (int row = 0; row < image->height; row++) {
            size_t at = wp_fits_row_start(image, plane, row);
            for (int x = 0; x < image->width; x++, at += image->format.colors)
                values[x] = to_stored(&writer->storage, lowest, highest,
                                      wp_image_get(image, at) * writer->white);
            LONGLONG first = 1 + ((LONGLONG)plane * image->height + row) * image->width;
            fits_write_img(writer->file, TDOUBLE, first, image->width, values, &writer->status);
        }
    }
}

bool wp_fits_write(WpEncoding job, GError **error)
{
    const WpFitsFile *original =
        job.source->format == job.saving->format ? job.source->codec_data : NULL;
    Writer writer = {0};
    choose_storage(&writer, job, original);

    size_t room = WP_FITS_BLOCK, growth = wp_image_bytes(job.image) / 4 + WP_FITS_BLOCK;
    g_autofree void *bytes = g_malloc0(room);
    if (fits_create_memfile(&writer.file, &bytes, &room, growth, realloc, &writer.status))
        return wp_codec_refuse_encoding(wp_fits_explain(writer.status), error);
    write_header(&writer, job, original);
    write_pixels(&writer, job.image);
    LONGLONG start = 0, end = 0;
    fits_get_hduaddrll(writer.file, &start, NULL, &end, &writer.status);
    fits_close_file(writer.file, &writer.status);
    if (writer.status)
        return wp_codec_refuse_encoding(wp_fits_explain(writer.status), error);
    if (wp_image_file_result_index(job.source) == 0) /* a later page adds only its own unit */
        start = 0;
    wp_atomic_file_write(job.file, (char *)bytes + start, end - start);
    return true;
}
