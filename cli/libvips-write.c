#include "libvips.h"

enum { USUAL_QUALITY = 92 };

/* Beyond this, a TIFF file's offsets might not fit 32 bits. */
#define BIG_TIFF_BYTES 3.5e9

typedef struct {
    const WpPicture *source;
    WpSaving saving;
} Writing;

static VipsInterpretation interpretation_of(WpFormat format)
{
    if (format.component == WP_U16)
        return format.colors == 1 ? VIPS_INTERPRETATION_GREY16 : VIPS_INTERPRETATION_RGB16;
    if (format.colors == 1)
        return VIPS_INTERPRETATION_B_W;
    return format.component >= WP_FLOAT ? VIPS_INTERPRETATION_scRGB : VIPS_INTERPRETATION_sRGB;
}

static VipsImage *dress(const WpImage *image, VipsImage *metadata)
{
    g_autoptr(WpVipsImage) dressed = wp_vips_wrap(image);
    if (!dressed)
        return NULL;
    int bands = dressed->Bands;
    VipsBandFormat type = dressed->BandFmt;
    if (metadata && vips_image_pipelinev(dressed, VIPS_DEMAND_STYLE_ANY, metadata, NULL) != 0)
        return NULL;
    const double usual = 72 / 25.4; /* pixels a millimetre */
    vips_image_init_fields(dressed, image->width, image->height, bands, type, VIPS_CODING_NONE,
                           interpretation_of(image->format), metadata ? metadata->Xres : usual,
                           metadata ? metadata->Yres : usual);
    return g_steal_pointer(&dressed);
}

static int save(const Writing *writing, VipsImage *image, VipsTarget *target)
{
    int quality = writing->source->options.quality;
    g_autoptr(WpVipsArea) paper = VIPS_AREA(vips_array_double_newv(1, (double)UINT8_MAX));
    switch (writing->saving.format - wp_file_formats) {
    case WP_FILE_PNG:
        return vips_pngsave_target(image, target, "filter", VIPS_FOREIGN_PNG_FILTER_UP, NULL);
    case WP_FILE_JPEG:
        return vips_jpegsave_target(image, target, "Q", quality ? quality : USUAL_QUALITY,
                                    "background", paper, NULL);
    case WP_FILE_WEBP:
        return vips_webpsave_target(image, target, "lossless", quality == 0, "Q",
                                    quality ? quality : USUAL_QUALITY, NULL);
    default:
        return vips_tiffsave_target(
            image, target, "compression",
            writing->source->is_uncompressed_tiff ? VIPS_FOREIGN_TIFF_COMPRESSION_NONE
                                                  : VIPS_FOREIGN_TIFF_COMPRESSION_DEFLATE,
            "predictor",
            writing->saving.precision >= WP_FLOAT ? VIPS_FOREIGN_TIFF_PREDICTOR_NONE
                                                  : VIPS_FOREIGN_TIFF_PREDICTOR_HORIZONTAL,
            "bigtiff", (double)wp_image_bytes(writing->saving.image) > BIG_TIFF_BYTES, NULL);
    }
}

static gint64 on_write(G_GNUC_UNUSED VipsTargetCustom *target, const void *bytes, gint64 count,
                       void *draft)
{
    return wp_draft_write(draft, bytes, count);
}

static gint64 on_read(G_GNUC_UNUSED VipsTargetCustom *target, void *bytes, gint64 count,
                      void *draft)
{
    return wp_draft_read(draft, bytes, count);
}

static gint64 on_seek(G_GNUC_UNUSED VipsTargetCustom *target, gint64 offset, int whence,
                      void *draft)
{
    return wp_draft_seek(draft, offset, whence);
}

static int encode(void *data)
{
    const Writing *writing = data;
    WpDraft *draft = writing->saving.draft;
    g_autoptr(WpVipsImage) image = dress(writing->saving.image, writing->source->vips_metadata);
    if (!image || wp_draft_seek(draft, 0, SEEK_SET) < 0)
        return -1;
    if (!writing->source->has_profile)
        vips_image_remove(image, VIPS_META_ICC_NAME);
    if (writing->source->has_stale_description)
        vips_image_remove(image, VIPS_META_IMAGEDESCRIPTION);
    g_autoptr(WpVipsTarget) target = VIPS_TARGET(vips_target_custom_new());
    g_object_connect(target, "signal::write", on_write, draft, "signal::read", on_read, draft,
                     "signal::seek", on_seek, draft, NULL);
    return save(writing, image, target);
}

bool wp_vips_write(const WpPicture *source, WpSaving saving, GError **error)
{
    return wp_vips_try(encode, &(Writing){source, saving}, _("The result cannot be encoded"),
                       error);
}
