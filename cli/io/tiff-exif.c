/* EXIF in a TIFF file, where its directories hang from the page's own. */
#include "ifd.h"
#include "tiff-codec.h"

enum { MOST_BYTES = 1 << 20, MOST_DEPTH = 2 };

/* What EXIF's first directory shares with a page. */
static const guint16 texts[] = {TIFFTAG_IMAGEDESCRIPTION, TIFFTAG_MAKE,     TIFFTAG_MODEL,
                                TIFFTAG_SOFTWARE,         TIFFTAG_DATETIME, TIFFTAG_ARTIST,
                                TIFFTAG_COPYRIGHT};

static bool leads_to_directory(guint32 tag)
{
    return tag == TIFFTAG_EXIFIFD || tag == TIFFTAG_GPSIFD || tag == TIFFTAG_INTEROPERABILITYIFD;
}

/* A description is left to the rules of its own. */
static bool is_shared(guint32 tag)
{
    for (size_t i = 1; i < G_N_ELEMENTS(texts); i++)
        if (tag == texts[i])
            return true;
    return leads_to_directory(tag) || tag == TIFFTAG_XRESOLUTION || tag == TIFFTAG_YRESOLUTION ||
           tag == TIFFTAG_RESOLUTIONUNIT;
}

static WpSpan value_of(WpSpan file, size_t entry)
{
    size_t size = (size_t)wp_ifd_number(file, entry + AT_COUNT, LONG) *
                  TIFFDataWidth((TIFFDataType)wp_ifd_number(file, entry + AT_TYPE, SHORT));
    return wp_span_part(
        file, size > LONG ? wp_ifd_number(file, entry + AT_VALUE, LONG) : entry + AT_VALUE, size);
}

static size_t append(GByteArray *exif, WpSpan bytes)
{
    size_t start = exif->len;
    g_byte_array_append(g_byte_array_append(exif, bytes.data, bytes.size), (const guint8 *)"",
                        bytes.size % 2);
    return start;
}

static void put(GByteArray *exif, size_t at, size_t size, size_t number)
{
    wp_ifd_put((WpSpan){exif->data, exif->len}, at, size, (guint32)number);
}

/* Returns its new offset. A maker's note cannot move, since it holds offsets of its own. */
/* NOLINTNEXTLINE(misc-no-recursion): to MOST_DEPTH */
static size_t copy_directory(WpMetadata *metadata, WpSpan file, size_t directory, int depth,
                             GByteArray *exif)
{
    static const guint8 zeros[LONG] = {0};
    g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(size_t));
    size_t start = append(exif, (WpSpan){zeros, SHORT});
    for (size_t at = directory + SHORT; at < wp_ifd_end(file, directory); at += ENTRY) {
        guint32 tag = wp_ifd_number(file, at, SHORT);
        if (depth == 0 ? !is_shared(tag) : depth == MOST_DEPTH && leads_to_directory(tag))
            continue;
        if (tag == EXIFTAG_MAKERNOTE) {
            wp_metadata_lose(metadata, _("its camera maker's notes"));
        } else {
            append(exif, wp_span_part(file, at, ENTRY));
            g_array_append_val(entries, at);
        }
    }
    append(exif, (WpSpan){zeros, LONG});
    put(exif, start, SHORT, entries->len);
    for (size_t i = 0; i < entries->len && exif->len <= MOST_BYTES; i++) {
        size_t entry = g_array_index(entries, size_t, i),
               value = start + SHORT + i * ENTRY + AT_VALUE;
        if (leads_to_directory(wp_ifd_number(file, entry, SHORT)))
            put(exif, value, LONG,
                copy_directory(metadata, file, wp_ifd_value(file, entry, 0), depth + 1, exif));
        else if (value_of(file, entry).size > LONG)
            put(exif, value, LONG,
                append(exif, wp_span_part(value_of(file, entry), 0, MOST_BYTES)));
    }
    return start;
}

void wp_tiff_read_exif(WpImageFile *image_file, TIFF *tiff)
{
    if (!TIFFGetField(tiff, TIFFTAG_EXIFIFD, &(guint64){0}) &&
        !TIFFGetField(tiff, TIFFTAG_GPSIFD, &(guint64){0}))
        return;
    WpSpan file = wp_span_of(image_file->contents);
    g_autoptr(GByteArray) exif = g_byte_array_new();
    append(exif, wp_span_part(file, 0, HEADER));
    if (!TIFFIsBigTIFF(tiff))
        put(exif, LONG, LONG,
            copy_directory(&image_file->metadata, file, TIFFCurrentDirOffset(tiff), 0, exif));
    if (wp_image_file_result_index(image_file) > 0)
        wp_metadata_lose(&image_file->metadata, _("the EXIF of its later pages"));
    else if (TIFFIsBigTIFF(tiff) || exif->len > MOST_BYTES ||
             (double)wp_image_bytes(&image_file->shape) * wp_image_file_count_results(image_file) >
                 WP_BIG_TIFF_BYTES)
        wp_metadata_lose(&image_file->metadata, _("its %s, which cannot be read"), "EXIF");
    else
        image_file->metadata.exif = g_byte_array_free_to_bytes(g_steal_pointer(&exif));
}

/* It takes the place after the file's header, so that all its offsets still hold. */
void wp_tiff_write_exif(WpEncoding job, TIFF *tiff)
{
    WpSpan exif = wp_span_of(job.source->metadata.exif), body = wp_span_after(exif, HEADER);
    wp_atomic_file_seek(job.file, HEADER, SEEK_SET);
    wp_atomic_file_write(job.file, body.data, (gint64)body.size);
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        size_t entry = wp_ifd_find(exif, wp_ifd_first(exif), texts[i]);
        g_autofree char *text =
            entry ? g_strndup((const char *)value_of(exif, entry).data, value_of(exif, entry).size)
                  : NULL;
        if (text)
            TIFFSetField(tiff, texts[i], text);
    }
    const guint32 links[] = {TIFFTAG_EXIFIFD, TIFFTAG_GPSIFD};
    for (size_t i = 0; i < G_N_ELEMENTS(links); i++) {
        guint64 directory = wp_ifd_get(exif, wp_ifd_first(exif), links[i]);
        if (wp_ifd_end(exif, directory))
            TIFFSetField(tiff, links[i], directory);
    }
}
