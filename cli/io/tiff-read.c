/* TIFF's strips and tiles, unpacked into pixels. */
#include <stdlib.h>

#include "core/backend/cpu/cpu.h"
#include "core/backend/primitives/pointwise.h"
#include "tiff-codec.h"

/* A strip or a tile, of all samples or of one. */
typedef struct {
    WpRect area; /* as far as it lies in the image */
    int plane;
    const guint8 *bytes;
    size_t pitch;
} Piece;

static size_t component_bytes(const WpImage *image)
{
    return wp_format_bytes(image->format) / wp_format_channels(image->format);
}

/* libtiff puts whole bytes into the machine's order, and leaves other depths as a row of bits. */
static guint32 sample_at(const guint8 *row, size_t index, int bits)
{
    size_t first = index * bits / CHAR_BIT, end = ((index + 1) * bits + CHAR_BIT - 1) / CHAR_BIT;
    if (bits % CHAR_BIT == 0)
        return wp_span_number((WpSpan){row, end}, first, end - first, G_BYTE_ORDER == G_BIG_ENDIAN);
    guint64 window = 0;
    for (size_t at = first; at < end; at++)
        window = window << CHAR_BIT | row[at];
    return (guint32)(window >> (end * CHAR_BIT - (index + 1) * bits) & ((1ULL << bits) - 1));
}

/* A depth that the image does not have is stretched, so that white stays white. */
static void unpack_row(const WpTiffLayout *layout, const guint8 *in, int sample, int count,
                       const WpImage *room, guint8 *out)
{
    size_t size = component_bytes(room), step = wp_format_bytes(room->format);
    size_t stride = layout->is_planar ? 1 : layout->samples, index = layout->is_planar ? 0 : sample;
    bool is_index = layout->palette[0] && sample == 0;
    double stretch = (exp2(CHAR_BIT * (double)size) - 1) / (exp2(layout->bits) - 1);
    out += layout->palette[0] && sample > 0 ? (size_t)room->format.colors : sample * size;
    for (int x = 0; x < count; x++, index += stride, out += step) {
        if (is_index)
            for (int color = 0; color < room->format.colors; color++)
                out[color] = layout->palette[color][sample_at(in, index, layout->bits)] >>
                             layout->palette_shift;
        else if ((size_t)layout->bits == CHAR_BIT * size)
            memcpy(out, in + index * size, size);
        else
            wp_put_number(out, size, G_BYTE_ORDER == G_BIG_ENDIAN,
                          (guint32)llrint(sample_at(in, index, layout->bits) * stretch));
    }
}

/* For scans, which are large. The product puts each bit at the top of a byte of its own. */
static void unpack_bits(const guint8 *in, int count, guint8 *out)
{
    for (int x = 0; x < count; x += CHAR_BIT) {
        guint64 bytes =
            GUINT64_TO_LE((*in++ * 0x8040201008040201U >> 7 & 0x0101010101010101) * UINT8_MAX);
        if (x + CHAR_BIT <= count)
            memcpy(out + x, &bytes, CHAR_BIT);
        else
            memcpy(out + x, &bytes, count - x);
    }
}

static bool has_plain_rows(const WpTiffLayout *layout, const WpImage *room)
{
    return !layout->is_planar && !layout->palette[0] &&
           (size_t)layout->bits == CHAR_BIT * component_bytes(room);
}

static void unpack(const WpTiffLayout *layout, Piece piece, const WpImage *room)
{
    int end = layout->is_planar ? piece.plane + 1 : layout->samples;
    for (int y = 0; y < piece.area.height; y++) {
        const guint8 *in = piece.bytes + y * piece.pitch;
        guint8 *out = wp_image_at(room, piece.area.x, piece.area.y + y);
        if (has_plain_rows(layout, room))
            memcpy(out, in, piece.area.width * wp_format_bytes(room->format));
        else if (layout->bits == 1 && layout->samples == 1 && !layout->palette[0])
            unpack_bits(in, piece.area.width, out);
        else
            for (int sample = piece.plane; sample < end; sample++)
                unpack_row(layout, in, sample, piece.area.width, room, out);
    }
}

/* `buffer` is NULL for strips that go straight into the room. */
static bool read_piece(WpTiffFile *file, Piece piece, guint8 *buffer, const WpImage *room)
{
    TIFF *tiff = file->tiff;
    WpRect area = piece.area;
    tmsize_t size = TIFFIsTiled(tiff) ? TIFFTileSize(tiff) : (tmsize_t)piece.pitch * area.height;
    guint8 *bytes = buffer ? buffer : wp_image_at(room, 0, area.y);
    if (buffer) /* for what a damaged one lacks */
        memset(buffer, 0, size);
    tmsize_t read =
        TIFFIsTiled(tiff)
            ? TIFFReadEncodedTile(tiff, TIFFComputeTile(tiff, area.x, area.y, 0, piece.plane),
                                  bytes, size)
            : TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, area.y, piece.plane), bytes, size);
    if (buffer)
        unpack(&file->layout, piece, room);
    return read == size && !file->log.has_lost_data;
}

static bool read_pieces(WpImageFile *image_file, const WpImage *room, GError **error)
{
    WpTiffFile *file = image_file->codec_data;
    TIFF *tiff = file->tiff;
    bool is_tiled = TIFFIsTiled(tiff);
    guint32 width = room->width, height = room->height;
    TIFFGetField(tiff, is_tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, &height);
    TIFFGetField(tiff, TIFFTAG_TILEWIDTH, &width);
    int step_x = (int)CLAMP(width, 1, (guint32)room->width),
        step_y = (int)CLAMP(height, 1, (guint32)room->height);
    size_t pitch = is_tiled ? TIFFTileRowSize(tiff) : TIFFScanlineSize(tiff);
    size_t samples = (size_t)step_x * (file->layout.is_planar ? 1 : file->layout.samples);
    size_t bytes = is_tiled ? (size_t)TIFFTileSize(tiff) : pitch * step_y;
    if (pitch * CHAR_BIT < samples * file->layout.bits || bytes < pitch * step_y)
        return wp_codec_refuse_corruption(file->log.error, error);

    bool is_direct = !is_tiled && has_plain_rows(&file->layout, room) &&
                     pitch == room->width * wp_format_bytes(room->format);
    g_autofree guint8 *buffer = is_direct ? NULL : wp_pixels_alloc(bytes, error);
    if (!is_direct && !buffer)
        return false;
    for (int plane = 0; plane < (file->layout.is_planar ? file->layout.samples : 1); plane++) {
        for (int y = 0; y < room->height; y += step_y) {
            for (int x = 0; x < room->width; x += step_x) {
                WpRect area = {x, y, MIN(step_x, room->width - x), MIN(step_y, room->height - y)};
                if (!read_piece(file, (Piece){area, plane, buffer, pitch}, buffer, room) &&
                    !wp_codec_forgive_corruption(image_file, file->log.error, error))
                    return false;
            }
        }
    }
    return true;
}

/* Asked for the file's own orientation, libtiff turns nothing. */
static bool read_ycbcr(WpImageFile *image_file, const WpImage *room, GError **error)
{
    WpTiffFile *file = image_file->codec_data;
    char reason[1024] = "";
    TIFFRGBAImage reader;
    if (!TIFFRGBAImageBegin(&reader, file->tiff, !image_file->options.is_lenient, reason))
        return wp_refuse(error, _("This kind of YCbCr is not read; convert it to RGB first"));
    reader.req_orientation = reader.orientation;
    /* libtiff takes the size of its own buffer, which it rounds up, for that of a plain tile. */
    tmsize_t tile_bytes =
        file->is_uncompressed && TIFFIsTiled(file->tiff) ? TIFFTileSize(file->tiff) : 0;
    g_autofree void *tile = g_try_malloc(tile_bytes);
    if (tile)
        TIFFReadBufferSetup(file->tiff, tile, tile_bytes);
    size_t count = (size_t)room->width * room->height;
    g_autofree guint32 *raster = wp_pixels_alloc(count * sizeof *raster, error);
    if (raster)
        memset(raster, 0, count * sizeof *raster);
    bool is_read = raster && ((TIFFRGBAImageGet(&reader, raster, room->width, room->height) &&
                               !file->log.has_lost_data) ||
                              wp_codec_forgive_corruption(image_file, file->log.error, error));
    TIFFRGBAImageEnd(&reader);
    for (size_t i = 0; is_read && i < count; i++)
        wp_put_number(room->pixels + 3 * i, 3, false, raster[i]);
    return is_read;
}

/* To sRGB's primaries. */
static void convert_xyz(const WpImage *room)
{
    for (float *p = (float *)room->pixels; p < (float *)(room->pixels + wp_image_bytes(room));
         p += wp_format_channels(room->format)) {
        float x = p[0], y = p[1], z = p[2];
        p[0] = 3.240479f * x - 1.537150f * y - 0.498535f * z;
        p[1] = -0.969256f * x + 1.875991f * y + 0.041556f * z;
        p[2] = 0.055648f * x - 0.204043f * y + 1.057311f * z;
    }
}

static void invert_levels(const WpImage *room)
{
    size_t size = component_bytes(room), step = wp_format_bytes(room->format),
           end = wp_image_bytes(room);
    guint8 *bytes = room->pixels;
    for (size_t at = 0; at < end; at++)
        bytes[at] ^= UINT8_MAX;
    for (size_t byte = size; byte < step; byte++) /* alpha goes back */
        for (size_t at = byte; at < end; at += step)
            bytes[at] ^= UINT8_MAX;
}

/* In place, and on the stored values. */
static bool unpremultiply(const WpImage *room, GError **error)
{
    g_autoptr(WpBackend) cpu = wp_cpu_new(wp_cpu_best_kernels(), 1);
    WpView view = wp_image_view(room);
    wp_pointwise(cpu, (WpPointwise){.kind = WP_POINTWISE_COPY}, &view, 1,
                 (WpView[]){wp_view_premultiplied(view)});
    return wp_backend_finish(cpu, error);
}

bool wp_tiff_read_pixels(WpImageFile *image_file, const WpImage *room, GError **error)
{
    const WpTiffLayout *layout = &((WpTiffFile *)image_file->codec_data)->layout;
    if (layout->is_ycbcr)
        return read_ycbcr(image_file, room, error);
    if (!read_pieces(image_file, room, error))
        return false;
    if (layout->is_xyz)
        convert_xyz(room);
    if (layout->is_inverted)
        invert_levels(room);
    return !layout->is_premultiplied || unpremultiply(room, error);
}
