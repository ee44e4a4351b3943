/* JPEG's comments and application segments. */
#include <stdlib.h>

#include "exif.h"
#include "jpeg-codec.h"

#define EXIF_NAME "Exif\0\0"
#define XMP_NAME "http://ns.adobe.com/xap/1.0/\0"
#define PHOTOSHOP_NAME "Photoshop 3.0\0"
#define INDEX_NAME "MPF\0"

enum { APP_KINDS = 16, MOST_BYTES = 65533 };
enum { APP_EXIF = JPEG_APP0 + 1, APP_PHOTOSHOP = JPEG_APP0 + 13 };

void wp_jpeg_ask_for_segments(j_decompress_ptr jpeg)
{
    jpeg_save_markers(jpeg, JPEG_COM, UINT16_MAX);
    for (int kind = 0; kind < APP_KINDS; kind++)
        jpeg_save_markers(jpeg, JPEG_APP0 + kind, UINT16_MAX);
}

/* They are read elsewhere, or are about the old pixels. Ducky's shortest has only the quality. */
static bool is_outdated(WpSpan data)
{
    enum { SHORTEST_DUCKY = 15 };
    return WP_SPAN_STARTS(data, "JFIF") || WP_SPAN_STARTS(data, "JFXX") ||
           WP_SPAN_STARTS(data, "AVI1") || WP_SPAN_STARTS(data, "Adobe") ||
           WP_SPAN_STARTS(data, "ICC_PROFILE") || WP_SPAN_STARTS(data, INDEX_NAME) ||
           (WP_SPAN_STARTS(data, "Ducky") && data.size <= SHORTEST_DUCKY) ||
           wp_span_is_padding(data);
}

static void take_segment(WpMetadata *metadata, int marker, WpSpan data, GByteArray *photoshop)
{
    if (marker == JPEG_COM)
        wp_metadata_add_block(metadata, marker, 0, data, 0);
    else if (!metadata->exif && WP_SPAN_TAKE(&data, "Exif\0"))
        wp_exif_take(metadata, wp_span_after(data, 1));
    else if (!metadata->xmp && WP_SPAN_TAKE(&data, XMP_NAME))
        metadata->xmp = wp_span_copy(data);
    else if (WP_SPAN_TAKE(&data, PHOTOSHOP_NAME))
        g_byte_array_append(photoshop, data.data, data.size);
    else if (!is_outdated(data))
        wp_metadata_lose(metadata, _("its JPEG segment APP%d"), marker - JPEG_APP0);
}

void wp_jpeg_read_segments(WpImageFile *image_file, j_decompress_ptr jpeg)
{
    WpMetadata *metadata = &image_file->metadata;
    GByteArray *photoshop = g_byte_array_new();
    for (jpeg_saved_marker_ptr each = jpeg->marker_list; each; each = each->next)
        take_segment(metadata, each->marker, (WpSpan){each->data, each->data_length}, photoshop);
    metadata->photoshop = g_byte_array_free_to_bytes(photoshop);

    bool is_stated = jpeg->density_unit > 0 || jpeg->X_density != jpeg->Y_density;
    if (jpeg->saw_JFIF_marker && is_stated && jpeg->Y_density > 0 &&
        jpeg->density_unit < WP_UNIT_CM)
        metadata->resolution = (WpResolution){jpeg->X_density, jpeg->Y_density,
                                              (WpUnit)(WP_UNIT_NONE + jpeg->density_unit)};
    JOCTET *icc = NULL;
    unsigned size = 0;
    if (jpeg_read_icc_profile(jpeg, &icc, &size))
        wp_codec_take_profile(image_file, (WpSpan){icc, size});
    free(icc);
}

/* Returns where the previews end in the file, or 0. The index counts from its own place. */
static size_t read_index(WpImageFile *image_file, j_decompress_ptr jpeg)
{
    WpSpan file = wp_span_of(image_file->contents);
    for (jpeg_saved_marker_ptr each = jpeg->marker_list; each; each = each->next) {
        WpSpan index = {each->data, each->data_length};
        if (!file.data || !WP_SPAN_TAKE(&index, INDEX_NAME))
            continue;
        bool lists_others = false;
        size_t end = wp_mpf_end_of_previews(index, &lists_others);
        if (lists_others)
            wp_metadata_lose(&image_file->metadata, _("its further images"));
        const guint8 *place = memmem(file.data, file.size, index.data, index.size);
        return end > 0 && place ? place - file.data + end : 0;
    }
    return 0;
}

void wp_jpeg_read_trailer(WpImageFile *image_file, j_decompress_ptr jpeg)
{
    WpSpan file = wp_span_of(image_file->contents);
    size_t end_of_previews = read_index(image_file, jpeg);
    jpeg_finish_decompress(jpeg);
    wp_codec_note_trailer(
        image_file,
        wp_span_after(file, MAX(end_of_previews, file.size - jpeg->src->bytes_in_buffer)));
}

static bool fits_segment(GBytes *bytes, size_t name_size)
{
    return name_size + wp_span_of(bytes).size <= MOST_BYTES;
}

void wp_jpeg_update_metadata(WpImageFile *image_file, G_GNUC_UNUSED const WpSaving *saving)
{
    if (!fits_segment(image_file->metadata.xmp, sizeof XMP_NAME - 1))
        wp_metadata_lose(&image_file->metadata, "XMP");
}

static bool is_whole(WpResolution resolution)
{
    return resolution.x == round(resolution.x) && resolution.y == round(resolution.y);
}

void wp_jpeg_set_resolution(WpResolution resolution, j_compress_ptr jpeg)
{
    if (!is_whole(resolution))
        resolution = wp_resolution_in(resolution, WP_UNIT_INCH);
    double x = round(resolution.x), y = round(resolution.y);
    if (!(MIN(x, y) >= 1 && MAX(x, y) <= UINT16_MAX))
        return;
    jpeg->density_unit = resolution.unit - WP_UNIT_NONE;
    jpeg->X_density = (UINT16)x;
    jpeg->Y_density = (UINT16)y;
}

/* In as many segments as it takes. */
static void write_named(j_compress_ptr jpeg, int marker, const char *name, size_t name_size,
                        GBytes *bytes)
{
    for (WpSpan rest = wp_span_of(bytes); rest.size > 0;) {
        WpSpan part = wp_span_part(rest, 0, MOST_BYTES - name_size);
        jpeg_write_m_header(jpeg, marker, name_size + part.size);
        for (size_t at = 0; at < name_size + part.size; at++)
            jpeg_write_m_byte(jpeg, at < name_size ? name[at] : part.data[at - name_size]);
        rest = wp_span_after(rest, part.size);
    }
}

void wp_jpeg_write_segments(WpEncoding job, j_compress_ptr jpeg)
{
    const WpMetadata *metadata = &job.source->metadata;
    if (fits_segment(metadata->exif, sizeof EXIF_NAME - 1))
        write_named(jpeg, APP_EXIF, EXIF_NAME, sizeof EXIF_NAME - 1, metadata->exif);
    if (fits_segment(metadata->xmp, sizeof XMP_NAME - 1))
        write_named(jpeg, APP_EXIF, XMP_NAME, sizeof XMP_NAME - 1, metadata->xmp);
    WpSpan icc = wp_span_of(wp_profile_icc(job.profile));
    if (icc.size > 0)
        jpeg_write_icc_profile(jpeg, icc.data, icc.size);
    write_named(jpeg, APP_PHOTOSHOP, PHOTOSHOP_NAME, sizeof PHOTOSHOP_NAME - 1,
                metadata->photoshop);
    for (guint i = 0; i < wp_metadata_count_blocks(metadata); i++)
        write_named(jpeg, JPEG_COM, "", 0, wp_metadata_block(metadata, i)->bytes);
}
