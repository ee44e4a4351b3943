/* Photoshop's image resources, without those that a change makes untrue. */
#include "metadata.h"

enum { FIRST_PATH = 2000, LAST_PATH = 2999 };

static unsigned voided_by(guint32 id)
{
    switch (id) {
    case 1033: /* thumbnails */
    case 1036:
    case 1058: /* copies of EXIF, XMP and the profile */
    case 1059:
    case 1060:
    case 1039:
    case 1030: /* the JPEG quality */
        return WP_ALWAYS;
    case 1005: /* the resolution */
        return WP_TRANSPOSED;
    case 1032: /* guides and slices */
    case 1050:
        return WP_TURNED;
    case 1006: /* the names and looks of further channels */
    case 1045:
    case 1053:
    case 1077:
        return WP_RECODED;
    default:
        return id >= FIRST_PATH && id <= LAST_PATH ? WP_TURNED : 0;
    }
}

static size_t to_even(size_t size)
{
    return size + size % 2;
}

/* A resource is "8BIM", its number, a counted name, a size and the data. */
void wp_photoshop_update(WpMetadata *metadata, unsigned changes)
{
    enum { AT_ID = 4, AT_NAME = 6, SIZE = 4 };
    g_autoptr(GBytes) old = g_steal_pointer(&metadata->photoshop);
    g_autoptr(GByteArray) kept = g_byte_array_new();
    for (WpSpan rest = wp_span_of(old); WP_SPAN_STARTS(rest, "8BIM");) {
        guint32 id = wp_span_number(rest, AT_ID, 2, true);
        size_t at_size = AT_NAME + to_even(1 + wp_span_number(rest, AT_NAME, 1, true));
        WpSpan resource = wp_span_part(
            rest, 0, at_size + SIZE + to_even(wp_span_number(rest, at_size, SIZE, true)));
        if (!(voided_by(id) & changes))
            g_byte_array_append(kept, resource.data, resource.size);
        else if (id >= FIRST_PATH)
            wp_metadata_lose(metadata, _("coordinates that turning it upright makes wrong"));
        rest = wp_span_after(rest, resource.size);
    }
    if (kept->len > 0)
        metadata->photoshop = g_byte_array_free_to_bytes(g_steal_pointer(&kept));
}
