/* PNG's pixels. */
#include "png-codec.h"

#include <png.h>

enum { MESSAGE_BYTES = 200 };

typedef struct {
    png_struct *png;
    png_info *info;
    WpSpan unread;
    int passes;
    char message[MESSAGE_BYTES];
} Decoder;

static void on_error(png_struct *png, const char *message)
{
    g_strlcpy(png_get_error_ptr(png), message, MESSAGE_BYTES);
    png_longjmp(png, 1);
}

static void on_warning(G_GNUC_UNUSED png_struct *png, G_GNUC_UNUSED const char *message)
{
}

static void on_read(png_struct *png, png_byte *bytes, size_t count)
{
    WpSpan *unread = png_get_io_ptr(png);
    if (count > unread->size)
        png_error(png, "");
    memcpy(bytes, unread->data, count);
    *unread = wp_span_after(*unread, count);
}

static bool recognises(WpSpan contents)
{
    return WP_SPAN_STARTS(contents, WP_PNG_SIGNATURE);
}

static bool read_header(Decoder *decoder, WpImageFile *image_file)
{
    png_struct *png = decoder->png;
    png_info *info = decoder->info;
    if (setjmp(png_jmpbuf(png)))
        return false;
    png_set_read_fn(png, &decoder->unread, on_read);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1); /* all but tRNS */
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    if (image_file->options.is_lenient)
        png_set_crc_action(png, PNG_CRC_QUIET_USE, PNG_CRC_QUIET_USE);
    png_read_info(png, info);
    image_file->is_unpacked = png_get_bit_depth(png, info) < 8 ||
                              png_get_valid(png, info, PNG_INFO_tRNS) ||
                              png_get_color_type(png, info) == PNG_COLOR_TYPE_PALETTE;
    image_file->is_bilevel =
        png_get_bit_depth(png, info) == 1 && png_get_color_type(png, info) == PNG_COLOR_TYPE_GRAY;
    png_set_expand(png);
    if (G_BYTE_ORDER == G_LITTLE_ENDIAN)
        png_set_swap(png);
    decoder->passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    wp_codec_set_shape(image_file, png_get_image_width(png, info), png_get_image_height(png, info),
                       png_get_bit_depth(png, info) > 8 ? WP_U16 : WP_U8,
                       png_get_channels(png, info));
    return true;
}

static bool open_picture(WpImageFile *image_file, GError **error)
{
    Decoder *decoder = image_file->codec_data = g_new0(Decoder, 1);
    decoder->unread = wp_span_of(image_file->contents);
    decoder->png =
        png_create_read_struct(PNG_LIBPNG_VER_STRING, decoder->message, on_error, on_warning);
    decoder->info = png_create_info_struct(decoder->png);
    if (!decoder->info || !read_header(decoder, image_file))
        return wp_codec_refuse_corruption(decoder->message, error);
    return wp_png_read_chunks(image_file, error);
}

static bool read_pixels(WpImageFile *image_file, const WpImage *room, GError **error)
{
    Decoder *decoder = image_file->codec_data;
    if (setjmp(png_jmpbuf(decoder->png)))
        return wp_codec_forgive_corruption(image_file, decoder->message, error);
    /* As a display row, a pass of an interlaced file also fills the gaps that it leaves. */
    for (int pass = 0; pass < decoder->passes; pass++)
        for (int y = 0; y < room->height; y++)
            png_read_row(decoder->png, NULL, wp_image_at(room, 0, y));
    return true;
}

static void close_picture(WpImageFile *image_file)
{
    Decoder *decoder = image_file->codec_data;
    png_destroy_read_struct(&decoder->png, &decoder->info, NULL);
    g_free(decoder);
}

/* The file remembers a failure. */
static void on_write(png_struct *png, png_byte *bytes, size_t count)
{
    wp_atomic_file_write(png_get_io_ptr(png), bytes, (gint64)count);
}

static void on_flush(G_GNUC_UNUSED png_struct *png)
{
}

static void write_chunk(const char *type, WpSpan data, void *png)
{
    png_write_chunk(png, (const png_byte *)type, data.data, data.size);
}

/* `bits` has room for a row where the saving is bilevel, and else is NULL. */
static bool encode(png_struct *png, png_info *info, WpEncoding job, guint8 *bits)
{
    if (setjmp(png_jmpbuf(png)))
        return false;
    WpFormat format = job.image->format;
    png_set_write_fn(png, job.file, on_write, on_flush);
    png_set_IHDR(png, info, job.image->width, job.image->height,
                 bits                         ? 1
                 : format.component == WP_U16 ? 16
                                              : 8,
                 (format.colors == 3 ? PNG_COLOR_MASK_COLOR : 0) |
                     (format.has_alpha ? PNG_COLOR_MASK_ALPHA : 0),
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_filter(png, PNG_FILTER_TYPE_DEFAULT, PNG_FILTER_UP);
    png_write_info(png, info);
    wp_png_write_chunks(job, write_chunk, png);
    if (G_BYTE_ORDER == G_LITTLE_ENDIAN)
        png_set_swap(png);
    for (int y = 0; y < job.image->height; y++) {
        if (bits)
            wp_codec_pack_bits(job.image, y, bits);
        png_write_row(png, bits ? bits : wp_image_at(job.image, 0, y));
    }
    png_write_end(png, NULL);
    return true;
}

static bool write_picture(WpEncoding job, GError **error)
{
    char message[MESSAGE_BYTES] = "";
    png_struct *png = png_create_write_struct(PNG_LIBPNG_VER_STRING, message, on_error, on_warning);
    png_info *info = png_create_info_struct(png);
    g_autofree guint8 *bits = job.saving->is_bilevel ? g_malloc(job.image->width) : NULL;
    bool is_written =
        (info && encode(png, info, job, bits)) || wp_codec_refuse_encoding(message, error);
    png_destroy_write_struct(&png, &info);
    return is_written;
}

const WpCodec wp_png_codec = {recognises, open_picture, read_pixels, write_picture,
                              .close = close_picture};
