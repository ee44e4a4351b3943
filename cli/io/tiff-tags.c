/* TIFF's tags, beyond those of its layout. */
#include "tiff-codec.h"

enum { GDAL_NO_DATA = 42113, PHOTOSHOP_LAYERS = 37724 };

static const struct {
    guint32 tag;
    unsigned voided_by;
} kept[] = {
    {TIFFTAG_IMAGEDESCRIPTION, 0},
    {TIFFTAG_DOCUMENTNAME, 0},
    {TIFFTAG_PAGENAME, 0},
    {TIFFTAG_MAKE, 0},
    {TIFFTAG_MODEL, 0},
    {TIFFTAG_SOFTWARE, 0},
    {TIFFTAG_DATETIME, 0},
    {TIFFTAG_ARTIST, 0},
    {TIFFTAG_HOSTCOMPUTER, 0},
    {TIFFTAG_COPYRIGHT, 0},
    {TIFFTAG_RICHTIFFIPTC, 0},
    {GDAL_NO_DATA, WP_RECODED | WP_RECOLORED},
    {33550, WP_TURNED}, /* GeoTIFF's scale, tie points, matrix and keys */
    {33922, WP_TURNED},
    {34264, WP_TURNED},
    {34735, WP_TURNED},
    {34736, WP_TURNED},
    {34737, WP_TURNED},
    {50844, WP_TURNED}, /* a satellite's camera model */
};

/* They are about how the old pixels were stored. */
static bool is_outdated(guint32 tag)
{
    return tag == TIFFTAG_WHITEPOINT || tag == TIFFTAG_PRIMARYCHROMATICITIES ||
           tag == TIFFTAG_YCBCRCOEFFICIENTS || tag == TIFFTAG_GRAYRESPONSEUNIT ||
           tag == TIFFTAG_STONITS ||
           (tag >= TIFFTAG_GROUP3OPTIONS && tag <= TIFFTAG_GROUP4OPTIONS) ||
           (tag >= TIFFTAG_BADFAXLINES && tag <= TIFFTAG_CONSECUTIVEBADFAXLINES) ||
           (tag >= TIFFTAG_JPEGPROC && tag <= TIFFTAG_REFERENCEBLACKWHITE);
}

/* Of a text or an array. How libtiff counts those depends on the tag, and on its own version. */
static WpSpan read_field(TIFF *tiff, const TIFFField *field)
{
    guint32 tag = TIFFFieldTag(field), count = 0;
    guint16 short_count = 0;
    void *data = NULL;
    if (TIFFFieldPassCount(field) && TIFFFieldReadCount(field) == TIFF_VARIABLE2)
        TIFFGetField(tiff, tag, &count, &data);
    else if (TIFFFieldPassCount(field))
        count = TIFFGetField(tiff, tag, &short_count, &data) ? short_count : 0;
    else if (TIFFFieldDataType(field) == TIFF_ASCII && TIFFGetField(tiff, tag, &data))
        count = strlen(data) + 1;
    return (WpSpan){data, data ? (size_t)count * TIFFFieldSetGetSize(field) : 0};
}

static void take_field(WpImageFile *file, TIFF *tiff, const TIFFField *field)
{
    WpMetadata *metadata = &file->metadata;
    guint32 tag = TIFFFieldTag(field);
    for (size_t i = 0; i < G_N_ELEMENTS(kept); i++)
        if (tag == kept[i].tag)
            return wp_metadata_add_block(metadata, tag, TIFFFieldDataType(field),
                                         read_field(tiff, field), kept[i].voided_by);
    if (tag == TIFFTAG_ICCPROFILE)
        wp_codec_take_profile(file, read_field(tiff, field));
    else if (tag == TIFFTAG_XMLPACKET)
        metadata->xmp = wp_span_copy(read_field(tiff, field));
    else if (tag == TIFFTAG_PHOTOSHOP)
        metadata->photoshop = wp_span_copy(read_field(tiff, field));
    else if (tag == PHOTOSHOP_LAYERS)
        wp_metadata_lose(metadata, _("its Photoshop layers"));
    else if (tag != TIFFTAG_EXIFIFD && tag != TIFFTAG_GPSIFD && !is_outdated(tag))
        wp_metadata_lose(metadata, _("its TIFF tag %u"), tag);
}

void wp_tiff_read_tags(WpImageFile *file)
{
    TIFF *tiff = ((WpTiffFile *)file->codec_data)->tiff;
    for (int i = 0; i < TIFFGetTagListCount(tiff); i++) {
        const TIFFField *field = TIFFFindField(tiff, TIFFGetTagListEntry(tiff, i), TIFF_ANY);
        if (field)
            take_field(file, tiff, field);
    }
    for (guint32 tag = TIFFTAG_XPOSITION; tag <= TIFFTAG_YPOSITION; tag++) {
        float position = 0;
        if (TIFFGetField(tiff, tag, &position) && position != 0)
            wp_metadata_lose(&file->metadata, _("its TIFF tag %u"), tag);
    }
    float x = 0, y = 0;
    int unit = wp_tiff_short(tiff, TIFFTAG_RESOLUTIONUNIT);
    if (TIFFGetField(tiff, TIFFTAG_XRESOLUTION, &x) &&
        TIFFGetField(tiff, TIFFTAG_YRESOLUTION, &y) && y > 0)
        file->metadata.resolution = (WpResolution){x, y, (WpUnit)unit};
    file->orientation = wp_tiff_short(tiff, TIFFTAG_ORIENTATION);
}

static void write_field(TIFF *tiff, guint32 tag, TIFFDataType type, WpSpan bytes)
{
    if (!TIFFFindField(tiff, tag, TIFF_ANY))
        TIFFMergeFieldInfo(tiff,
                           &(TIFFFieldInfo){tag, TIFF_VARIABLE2, TIFF_VARIABLE2, type, FIELD_CUSTOM,
                                            TRUE, TRUE, "kept"},
                           1);
    const TIFFField *field = bytes.size > 0 ? TIFFFindField(tiff, tag, TIFF_ANY) : NULL;
    if (field && TIFFFieldPassCount(field))
        TIFFSetField(tiff, tag, (guint32)(bytes.size / MAX(TIFFFieldSetGetSize(field), 1)),
                     bytes.data);
    else if (field)
        TIFFSetField(tiff, tag, bytes.data);
}

void wp_tiff_write_tags(WpEncoding job, TIFF *tiff)
{
    const WpMetadata *metadata = &job.source->metadata;
    for (guint i = 0; i < wp_metadata_count_blocks(metadata); i++) {
        const WpBlock *block = wp_metadata_block(metadata, i);
        write_field(tiff, block->id, (TIFFDataType)block->type, wp_span_of(block->bytes));
    }
    write_field(tiff, TIFFTAG_ICCPROFILE, TIFF_UNDEFINED, wp_span_of(wp_profile_icc(job.profile)));
    write_field(tiff, TIFFTAG_XMLPACKET, TIFF_BYTE, wp_span_of(metadata->xmp));
    write_field(tiff, TIFFTAG_PHOTOSHOP, TIFF_BYTE, wp_span_of(metadata->photoshop));
    if (metadata->resolution.x > 0) {
        TIFFSetField(tiff, TIFFTAG_XRESOLUTION, metadata->resolution.x);
        TIFFSetField(tiff, TIFFTAG_YRESOLUTION, metadata->resolution.y);
        TIFFSetField(tiff, TIFFTAG_RESOLUTIONUNIT, metadata->resolution.unit);
    }
}
