/* Which of TIFF's layouts are read, and as what. */
#include "tiff-codec.h"

static const char *find_fault_of_samples(TIFF *tiff, int bits)
{
    switch (wp_tiff_short(tiff, TIFFTAG_SAMPLEFORMAT)) {
    case SAMPLEFORMAT_UINT:
    case SAMPLEFORMAT_VOID:
        return bits <= 32 ? NULL : _("Integers beyond 32 bits are not read; save them as float");
    case SAMPLEFORMAT_IEEEFP:
        return bits == 16 || bits == 32 || bits == 64
                   ? NULL
                   : _("Floats are read only with 16, 32 or 64 bits");
    default:
        return _("The image has signed or complex values; convert it to float first");
    }
}

/* Some writers fill in only the low byte. A palette of greys gives a grey image. */
static int read_palette(TIFF *tiff, WpTiffLayout *layout)
{
    guint16 **palette = layout->palette;
    if (layout->bits > 16 ||
        !TIFFGetField(tiff, TIFFTAG_COLORMAP, &palette[0], &palette[1], &palette[2]))
        return 0;
    bool is_gray = true;
    for (int i = 0; i < 1 << layout->bits; i++) {
        is_gray &= palette[0][i] == palette[1][i] && palette[0][i] == palette[2][i];
        if ((palette[0][i] | palette[1][i] | palette[2][i]) > UINT8_MAX)
            layout->palette_shift = 8;
    }
    return is_gray ? 1 : 3;
}

/* Returns the picture's colours, or 0. It may have the codec convert them. */
static int read_colors(TIFF *tiff, guint16 photometric, WpTiffLayout *layout)
{
    bool is_jpeg = wp_tiff_short(tiff, TIFFTAG_COMPRESSION) == COMPRESSION_JPEG;
    switch (photometric) {
    case PHOTOMETRIC_MINISWHITE:
        layout->is_inverted = true;
        return 1;
    case PHOTOMETRIC_MINISBLACK:
        return 1;
    case PHOTOMETRIC_RGB:
        return 3;
    case PHOTOMETRIC_PALETTE:
        return read_palette(tiff, layout);
    case PHOTOMETRIC_YCBCR:
        layout->is_ycbcr = !is_jpeg || layout->is_planar ||
                           !TIFFSetField(tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
        return 3;
    case PHOTOMETRIC_LOGLUV: /* in which OpenCV saves RGB floats */
        layout->is_xyz = true;
        return TIFFSetField(tiff, TIFFTAG_SGILOGDATAFMT, SGILOGDATAFMT_FLOAT) ? 3 : 0;
    default:
        return 0;
    }
}

/* OpenCV writes alpha without the tag that says what the sample is. */
static const char *read_alpha(WpTiffFile *file, int extra_samples)
{
    WpTiffLayout *layout = &file->layout;
    guint16 count = 0, *kinds = NULL;
    TIFFGetFieldDefaulted(file->tiff, TIFFTAG_EXTRASAMPLES, &count, &kinds);
    int kind = count > 0 && !file->log.lacks_extra_samples ? *kinds : EXTRASAMPLE_UNASSALPHA;
    if (extra_samples > 1 || (extra_samples == 1 && kind == EXTRASAMPLE_UNSPECIFIED))
        return _("The image has channels beyond its colours and alpha");
    layout->is_premultiplied = extra_samples == 1 && kind == EXTRASAMPLE_ASSOCALPHA;
    if (layout->is_premultiplied && (layout->is_inverted || layout->palette[0]))
        return _("Premultiplied alpha is not read with a palette, or with 0 for white");
    return NULL;
}

static const char *find_fault(WpTiffFile *file, int *channels)
{
    TIFF *tiff = file->tiff;
    WpTiffLayout *layout = &file->layout;
    layout->bits = wp_tiff_short(tiff, TIFFTAG_BITSPERSAMPLE);
    layout->samples = wp_tiff_short(tiff, TIFFTAG_SAMPLESPERPIXEL);
    layout->is_planar =
        layout->samples > 1 && wp_tiff_short(tiff, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
    guint16 photometric = layout->samples >= 3 ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK;
    guint32 depth = 1;
    TIFFGetField(tiff, TIFFTAG_PHOTOMETRIC, &photometric);
    TIFFGetField(tiff, TIFFTAG_IMAGEDEPTH, &depth);
    if (photometric == PHOTOMETRIC_SEPARATED)
        return _("The image is CMYK; convert it to RGB first");
    if (depth > 1)
        return _("The image is a data cube; only one plane, or three for RGB, are read");

    int colors = read_colors(tiff, photometric, layout);
    int extra_samples = layout->samples - (layout->palette[0] ? 1 : colors);
    layout->bits = wp_tiff_short(tiff, TIFFTAG_BITSPERSAMPLE); /* as the codec now gives them */
    *channels = colors + extra_samples;
    bool is_float = wp_tiff_short(tiff, TIFFTAG_SAMPLEFORMAT) == SAMPLEFORMAT_IEEEFP;
    const char *cause = find_fault_of_samples(tiff, layout->bits);
    if (colors == 0 || extra_samples < 0 || (layout->palette[0] && is_float))
        return _("The image is neither grey nor RGB; convert it to RGB first");
    if (layout->is_inverted && is_float)
        return _("Floats with 0 for white are not read, since nothing says what is black");
    if (!cause && photometric == PHOTOMETRIC_YCBCR && (layout->bits != 8 || extra_samples > 0))
        return _("YCbCr is read only with 8 bits and without alpha");
    return cause ? cause : read_alpha(file, extra_samples);
}

static WpComponent component_of(TIFF *tiff, const WpTiffLayout *layout)
{
    int bits = layout->bits;
    if (wp_tiff_short(tiff, TIFFTAG_SAMPLEFORMAT) == SAMPLEFORMAT_IEEEFP)
        return bits == 16 ? WP_HALF : bits == 32 ? WP_FLOAT : WP_DOUBLE;
    return bits <= 8 || layout->palette[0] ? WP_U8 : bits <= 16 ? WP_U16 : WP_U32;
}

static bool is_black_and_white(const WpTiffLayout *layout)
{
    return abs(layout->palette[0][0] - layout->palette[0][1]) >> layout->palette_shift == UINT8_MAX;
}

bool wp_tiff_read_layout(WpImageFile *image_file, GError **error)
{
    WpTiffFile *file = image_file->codec_data;
    const WpTiffLayout *layout = &file->layout;
    guint16 compression = wp_tiff_short(file->tiff, TIFFTAG_COMPRESSION);
    if (!TIFFIsCODECConfigured(compression))
        return wp_refuse(error,
                         _("TIFF's compression number %d is not read; save it with LZW or Deflate"),
                         compression);
    int channels = 0;
    const char *cause = find_fault(file, &channels);
    if (cause)
        return wp_refuse(error, _("%s (a %d-bit TIFF)"), cause, layout->bits);
    guint32 width = 0, height = 0;
    TIFFGetField(file->tiff, TIFFTAG_IMAGEWIDTH, &width);
    TIFFGetField(file->tiff, TIFFTAG_IMAGELENGTH, &height);
    wp_codec_set_shape(image_file, width, height, component_of(file->tiff, layout), channels);
    image_file->is_bilevel =
        layout->bits == 1 && channels == 1 && (!layout->palette[0] || is_black_and_white(layout));
    image_file->is_unpacked |=
        layout->is_planar || layout->is_inverted || layout->palette[0] ||
        (size_t)layout->bits * channels != wp_format_bytes(image_file->shape.format) * CHAR_BIT;
    return true;
}
