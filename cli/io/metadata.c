#include "metadata.h"

#include "exif.h"

#define CM_AN_INCH 2.54

void wp_metadata_clear(WpMetadata *metadata)
{
    g_bytes_unref(metadata->exif);
    g_bytes_unref(metadata->xmp);
    g_bytes_unref(metadata->photoshop);
    g_clear_pointer(&metadata->blocks, g_array_unref);
    g_free(metadata->loss);
    *metadata = (WpMetadata){0};
}

static void clear_block(void *block)
{
    g_bytes_unref(((WpBlock *)block)->bytes);
}

void wp_metadata_add_block(WpMetadata *metadata, guint32 id, int type, WpSpan bytes,
                           unsigned voided_by)
{
    if (!metadata->blocks) {
        metadata->blocks = g_array_new(FALSE, FALSE, sizeof(WpBlock));
        g_array_set_clear_func(metadata->blocks, clear_block);
    }
    g_array_append_vals(metadata->blocks, &(WpBlock){id, type, wp_span_copy(bytes), voided_by}, 1);
}

WpBlock *wp_metadata_find_block(const WpMetadata *metadata, guint32 id)
{
    for (guint i = 0; i < wp_metadata_count_blocks(metadata); i++)
        if (wp_metadata_block(metadata, i)->id == id)
            return wp_metadata_block(metadata, i);
    return NULL;
}

void wp_metadata_lose(WpMetadata *metadata, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    if (!metadata->loss)
        metadata->loss = g_strdup_vprintf(format, values);
    va_end(values);
}

void wp_metadata_update(WpMetadata *metadata, const WpImage *result, unsigned changes)
{
    changes |= WP_ALWAYS;
    WpResolution old = metadata->resolution;
    if (changes & WP_TRANSPOSED)
        metadata->resolution = (WpResolution){old.y, old.x, old.unit};
    for (guint i = wp_metadata_count_blocks(metadata); i-- > 0;) {
        unsigned voided_by = wp_metadata_block(metadata, i)->voided_by;
        if (voided_by == WP_TURNED && changes & WP_TURNED)
            wp_metadata_lose(metadata, _("coordinates that turning it makes wrong"));
        if (voided_by & changes)
            g_array_remove_index(metadata->blocks, i);
    }
    wp_exif_update(metadata, result, changes);
    wp_xmp_update(metadata, changes);
    wp_photoshop_update(metadata, changes);
}

WpResolution wp_resolution_in(WpResolution resolution, WpUnit unit)
{
    if (resolution.unit == WP_UNIT_NONE || resolution.unit == unit)
        return resolution;
    double factor = unit == WP_UNIT_INCH ? CM_AN_INCH : 1 / CM_AN_INCH;
    return (WpResolution){resolution.x * factor, resolution.y * factor, unit};
}
