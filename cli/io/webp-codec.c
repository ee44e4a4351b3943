/* WebP, with its chunks. */
#include <errno.h>
#include <webp/demux.h>
#include <webp/encode.h>
#include <webp/mux.h>

#include "codec.h"
#include "exif.h"

enum { FIELD = 4, HEAD = 2 * FIELD, LOSSLESS_EFFORT = 92 };

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WebPDemuxer, WebPDemuxDelete)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WebPAnimDecoder, WebPAnimDecoderDelete)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WebPMux, WebPMuxDelete)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WebPPicture, WebPPictureFree)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WebPMemoryWriter, WebPMemoryWriterClear)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WebPData, WebPDataClear)

static bool recognises(WpSpan contents)
{
    return WP_SPAN_STARTS(contents, "RIFF") &&
           WP_SPAN_STARTS(wp_span_after(contents, HEAD), "WEBP");
}

static WebPData data_of(GBytes *bytes)
{
    return (WebPData){wp_span_of(bytes).data, wp_span_of(bytes).size};
}

/* The file is a chunk too: a type, a length, and data of an even size. */
static WpSpan chunk_data(WpSpan chunk)
{
    return wp_span_part(chunk, HEAD, wp_span_number(chunk, FIELD, FIELD, false));
}

static void read_chunks(WpImageFile *image_file)
{
    static const char *const pixels[] = {"VP8 ", "VP8L", "VP8X", "ALPH", "ANIM", "ANMF", NULL};
    WpMetadata *metadata = &image_file->metadata;
    WpSpan file = wp_span_of(image_file->contents);
    for (WpSpan rest = wp_span_after(chunk_data(file), FIELD); rest.size >= HEAD;) {
        g_autofree char *type = g_strndup((const char *)rest.data, FIELD);
        WpSpan data = chunk_data(rest);
        if (g_str_equal(type, "ICCP"))
            wp_codec_take_profile(image_file, data);
        else if (g_str_equal(type, "EXIF"))
            wp_exif_take(metadata, data);
        else if (g_str_equal(type, "XMP ") && !metadata->xmp)
            metadata->xmp = wp_span_copy(data);
        else if (!g_strv_contains(pixels, type))
            wp_metadata_lose(metadata, _("its WebP chunk %s"), type);
        rest = wp_span_after(rest, HEAD + data.size + data.size % 2);
    }
    wp_codec_note_trailer(image_file, wp_span_after(file, HEAD + chunk_data(file).size));
}

static bool open_picture(WpImageFile *image_file, GError **error)
{
    WebPData file = data_of(image_file->contents);
    g_autoptr(WebPDemuxer) demuxer = WebPDemux(&file);
    WebPBitstreamFeatures features;
    if (!demuxer || WebPGetFeatures(file.bytes, file.size, &features) != VP8_STATUS_OK)
        return wp_codec_refuse_corruption(NULL, error);
    wp_codec_set_shape(image_file, features.width, features.height, WP_U8,
                       features.has_alpha ? 4 : 3);
    read_chunks(image_file);
    return wp_codec_choose_page(image_file, (int)WebPDemuxGetI(demuxer, WEBP_FF_FRAME_COUNT),
                                error) >= 0;
}

/* Each frame is drawn over those before it. */
static bool read_frame(const WpImageFile *image_file, const WpImage *room)
{
    WebPData file = data_of(image_file->contents);
    g_autoptr(WebPAnimDecoder) decoder = WebPAnimDecoderNew(&file, NULL);
    uint8_t *canvas = NULL;
    for (int frame = 0; frame < MAX(image_file->options.page, 1); frame++)
        if (!decoder || !WebPAnimDecoderGetNext(decoder, &canvas, &(int){0}))
            return false;
    size_t channels = wp_format_channels(room->format);
    for (size_t i = 0; canvas && i < (size_t)room->width * room->height; i++)
        memcpy(room->pixels + i * channels, canvas + i * 4, channels);
    return true;
}

static bool read_pixels(WpImageFile *image_file, const WpImage *room, GError **error)
{
    WebPData file = data_of(image_file->contents);
    int pitch = room->width * wp_format_channels(room->format);
    /* That refuses an animation. */
    return (room->format.has_alpha ? WebPDecodeRGBAInto : WebPDecodeRGBInto)(
               file.bytes, file.size, room->pixels, wp_image_bytes(room), pitch) ||
           read_frame(image_file, room) || wp_codec_refuse_corruption(NULL, error);
}

static bool encode_pixels(const WpImage *image, int quality, WebPMemoryWriter *writer)
{
    WebPConfig config;
    g_auto(WebPPicture) image_file = {0};
    if (!WebPConfigInit(&config) || !WebPPictureInit(&image_file))
        return false;
    config.lossless = config.exact = image_file.use_argb = quality == 0;
    config.quality = (float)(quality ? quality : LOSSLESS_EFFORT);
    image_file.width = image->width;
    image_file.height = image->height;
    image_file.writer = WebPMemoryWrite;
    image_file.custom_ptr = writer;
    int pitch = image->width * wp_format_channels(image->format);
    if ((image->format.has_alpha ? WebPPictureImportRGBA
                                 : WebPPictureImportRGB)(&image_file, image->pixels, pitch) &&
        WebPEncode(&config, &image_file))
        return true;
    if (image_file.error_code == VP8_ENC_ERROR_OUT_OF_MEMORY)
        errno = ENOMEM;
    return false;
}

static bool add_chunk(WebPMux *mux, const char *type, GBytes *bytes)
{
    return !bytes || WebPMuxSetChunk(mux, type, (WebPData[]){data_of(bytes)}, FALSE) == WEBP_MUX_OK;
}

static bool write_picture(WpEncoding job, GError **error)
{
    const WpMetadata *metadata = &job.source->metadata;
    g_autoptr(GBytes) resolution = !metadata->exif && metadata->resolution.x > 0
                                       ? wp_exif_for_resolution(metadata->resolution)
                                       : NULL;
    g_auto(WebPMemoryWriter) pixels = {0};
    g_autoptr(WebPMux) mux = encode_pixels(job.image, job.source->options.quality, &pixels)
                                 ? WebPMuxCreate(&(WebPData){pixels.mem, pixels.size}, FALSE)
                                 : NULL;
    g_auto(WebPData) whole = {0};
    if (!mux || !add_chunk(mux, "ICCP", wp_profile_icc(job.profile)) ||
        !add_chunk(mux, "EXIF", resolution ? resolution : metadata->exif) ||
        !add_chunk(mux, "XMP ", metadata->xmp) || WebPMuxAssemble(mux, &whole) != WEBP_MUX_OK)
        return wp_codec_refuse_encoding(NULL, error);
    wp_atomic_file_write(job.file, whole.bytes, (gint64)whole.size);
    return true;
}

const WpCodec wp_webp_codec = {recognises, open_picture, read_pixels, write_picture, NULL, NULL};
