/* JPEG's pixels. */
#include "jpeg-codec.h"

#include <jerror.h>
#include <setjmp.h>

enum { USUAL_QUALITY = 92, FULL_CHROMA_FROM = 90 };

typedef struct {
    struct jpeg_error_mgr base;
    jmp_buf exit;
    bool is_lenient;
    char message[JMSG_LENGTH_MAX];
} Errors;

typedef struct {
    struct jpeg_decompress_struct jpeg;
    Errors errors;
} Decoder;

static void on_error(j_common_ptr jpeg)
{
    Errors *errors = (Errors *)jpeg->err;
    errors->base.format_message(jpeg, errors->message);
    longjmp(errors->exit, 1);
}

/* The other warnings are about padding, and fields that phones and webcams fill in wrongly. */
static void on_message(j_common_ptr jpeg, int level)
{
    int code = jpeg->err->msg_code;
    bool loses_pixels = code == JWRN_JPEG_EOF || code == JWRN_HIT_MARKER ||
                        code == JWRN_HUFF_BAD_CODE || code == JWRN_ARITH_BAD_CODE ||
                        code == JWRN_MUST_RESYNC || code == JWRN_BOGUS_PROGRESSION;
    if (level < 0 && loses_pixels && !((Errors *)jpeg->err)->is_lenient)
        on_error(jpeg);
}

static struct jpeg_error_mgr *start_errors(Errors *errors)
{
    jpeg_std_error(&errors->base);
    errors->base.error_exit = on_error;
    errors->base.emit_message = on_message;
    return &errors->base;
}

static bool recognises(WpSpan contents)
{
    return WP_SPAN_STARTS(contents, "\xff\xd8");
}

static bool open_picture(WpImageFile *image_file, GError **error)
{
    Decoder *decoder = image_file->codec_data = g_new0(Decoder, 1);
    j_decompress_ptr jpeg = &decoder->jpeg;
    jpeg->err = start_errors(&decoder->errors);
    if (setjmp(decoder->errors.exit)) {
        int code = jpeg->err->msg_code;
        if (code != JERR_BAD_PRECISION && code != JERR_SOF_UNSUPPORTED)
            return wp_codec_refuse_corruption(decoder->errors.message, error);
        return wp_refuse(error, _("Lossless JPEG, and JPEG beyond 8 bits, are not read"));
    }
    jpeg_create_decompress(jpeg);
    jpeg_mem_src(jpeg, wp_span_of(image_file->contents).data,
                 wp_span_of(image_file->contents).size);
    wp_jpeg_ask_for_segments(jpeg);
    jpeg_read_header(jpeg, TRUE);
    if (jpeg->out_color_space == JCS_CMYK)
        return wp_refuse(error, _("The image is CMYK; convert it to RGB first"));
    if (jpeg->out_color_space != JCS_GRAYSCALE && jpeg->out_color_space != JCS_RGB)
        return wp_refuse(error, _("The image is neither grey nor RGB; convert it to RGB first"));
    wp_codec_set_shape(image_file, jpeg->image_width, jpeg->image_height, WP_U8,
                       jpeg->num_components);
    wp_jpeg_read_segments(image_file, jpeg);
    return wp_codec_choose_page(image_file, 1, error) >= 0;
}

static bool read_pixels(WpImageFile *image_file, const WpImage *room, GError **error)
{
    Decoder *decoder = image_file->codec_data;
    j_decompress_ptr jpeg = &decoder->jpeg;
    decoder->errors.is_lenient = image_file->options.is_lenient;
    if (setjmp(decoder->errors.exit)) {
        if (jpeg->output_scanline < jpeg->image_height)
            return wp_codec_forgive_corruption(image_file, decoder->errors.message, error);
        wp_metadata_lose(&image_file->metadata, _("the data that follows its picture"));
        return true;
    }
    jpeg_start_decompress(jpeg);
    while (jpeg->output_scanline < jpeg->output_height)
        jpeg_read_scanlines(jpeg, (JSAMPROW[]){wp_image_at(room, 0, (int)jpeg->output_scanline)},
                            1);
    wp_jpeg_read_trailer(image_file, jpeg);
    return true;
}

static void close_picture(WpImageFile *image_file)
{
    jpeg_destroy_decompress(image_file->codec_data);
    g_free(image_file->codec_data);
}

typedef struct {
    struct jpeg_destination_mgr base;
    WpAtomicFile *file;
    JOCTET bytes[BUFSIZ];
} Destination;

static void start_buffer(j_compress_ptr jpeg)
{
    Destination *to = (Destination *)jpeg->dest;
    to->base.next_output_byte = to->bytes;
    to->base.free_in_buffer = sizeof to->bytes;
}

/* The file remembers a failure. */
static void write_buffer(j_compress_ptr jpeg)
{
    Destination *to = (Destination *)jpeg->dest;
    wp_atomic_file_write(to->file, to->bytes, (gint64)(sizeof to->bytes - to->base.free_in_buffer));
}

static boolean write_full_buffer(j_compress_ptr jpeg)
{
    jpeg->dest->free_in_buffer = 0;
    write_buffer(jpeg);
    start_buffer(jpeg);
    return TRUE;
}

static JSAMPROW over_white(const WpImage *image, int y, guint8 *row)
{
    guint8 *in = wp_image_at(image, 0, y), *out = row;
    int colors = image->format.colors;
    for (int x = 0; image->format.has_alpha && x < image->width; x++, in += colors + 1)
        for (int color = 0; color < colors; color++)
            *out++ = (in[color] * in[colors] + UINT8_MAX * (UINT8_MAX - in[colors])) / UINT8_MAX;
    return image->format.has_alpha ? row : in;
}

static bool encode(j_compress_ptr jpeg, Destination *to, WpEncoding job, guint8 *row)
{
    if (setjmp(((Errors *)jpeg->err)->exit))
        return false;
    int quality = job.source->options.quality ? job.source->options.quality : USUAL_QUALITY;
    jpeg_create_compress(jpeg);
    jpeg->dest = &to->base;
    jpeg->image_width = job.image->width;
    jpeg->image_height = job.image->height;
    jpeg->input_components = job.image->format.colors;
    jpeg->in_color_space = job.image->format.colors == 1 ? JCS_GRAYSCALE : JCS_RGB;
    jpeg_set_defaults(jpeg);
    jpeg_set_quality(jpeg, quality, TRUE);
    if (quality >= FULL_CHROMA_FROM)
        jpeg->comp_info->h_samp_factor = jpeg->comp_info->v_samp_factor = 1;
    wp_jpeg_set_resolution(job.source->metadata.resolution, jpeg);
    jpeg_start_compress(jpeg, TRUE);
    wp_jpeg_write_segments(job, jpeg);
    for (int y = 0; y < job.image->height; y++)
        jpeg_write_scanlines(jpeg, (JSAMPROW[]){over_white(job.image, y, row)}, 1);
    jpeg_finish_compress(jpeg);
    return true;
}

static bool write_picture(WpEncoding job, GError **error)
{
    Errors errors = {0};
    struct jpeg_compress_struct jpeg = {.err = start_errors(&errors)};
    Destination to = {{NULL, 0, start_buffer, write_full_buffer, write_buffer}, .file = job.file};
    g_autofree guint8 *row = g_malloc_n(job.image->width, job.image->format.colors);
    bool is_written =
        encode(&jpeg, &to, job, row) || wp_codec_refuse_encoding(errors.message, error);
    jpeg_destroy_compress(&jpeg);
    return is_written;
}

const WpCodec wp_jpeg_codec = {
    recognises, open_picture, read_pixels, write_picture, wp_jpeg_update_metadata, close_picture};
