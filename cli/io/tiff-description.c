/* ImageJ, tifffile, OME and Aperio keep a file's layout in its description, and trust that more
 * than its tags. */
#include <json-glib/json-glib.h>

#include "core/report/report.h"
#include "tiff-codec.h"

#define IMAGEJ "ImageJ="
#define IMAGEJ_COUNT "\nimages="

char *wp_tiff_imagej_description(TIFF *tiff)
{
    const char *text = NULL;
    return TIFFGetField(tiff, TIFFTAG_IMAGEDESCRIPTION, &text) && g_str_has_prefix(text, IMAGEJ)
               ? g_strdup(text)
               : NULL;
}

int wp_imagej_count_images(const char *description)
{
    const char *count = description ? strstr(description, IMAGEJ_COUNT) : NULL;
    return count ? (int)MIN(g_ascii_strtoull(count + strlen(IMAGEJ_COUNT), NULL, 10), INT_MAX) : 0;
}

/* Its unit gives the resolution its meaning. */
static char *keep_imagej_unit(const char *text)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    GString *kept = g_string_new(NULL);
    for (char **line = lines; *line; line++)
        if (line == lines || g_str_has_prefix(*line, "unit="))
            g_string_append_printf(kept, "%s\n", *line);
    return g_string_free(kept, FALSE);
}

/* Its other members are the user's. */
static char *correct_shape(JsonObject *object, const WpImage *shape)
{
    int channels = wp_format_channels(shape->format);
    JsonArray *sides = json_array_new();
    json_array_add_int_element(sides, shape->height);
    json_array_add_int_element(sides, shape->width);
    if (channels > 1)
        json_array_add_int_element(sides, channels);
    json_object_set_array_member(object, "shape", sides);
    if (json_object_has_member(object, "axes"))
        json_object_set_string_member(object, "axes", channels > 1 ? "YXS" : "YX");
    json_object_remove_member(object, "truncated");
    return wp_json_to_text(object);
}

static char *correct(WpImageFile *file, const char *text, const WpSaving *saving)
{
    WpMetadata *metadata = &file->metadata;
    bool is_stack = wp_image_file_count_results(file) > 1;
    bool is_reshaped = saving->changes & (WP_TURNED | WP_RECODED | WP_RECOLORED);
    bool is_ome = strstr(text, "<OME");
    /* A reader follows OME's file names back to the input. */
    if ((is_ome && (is_reshaped || strstr(text, "FileName="))) ||
        (is_stack && strstr(text, "\"shape\":")) || g_str_has_prefix(text, "Aperio ")) {
        wp_metadata_lose(metadata, _("its description, which would no longer be true"));
        return NULL;
    }
    if (!is_reshaped)
        return g_strdup(text);
    if (is_stack && g_str_has_prefix(text, IMAGEJ))
        wp_metadata_lose(metadata, _("its description, which would no longer be true"));
    if (g_str_has_prefix(text, IMAGEJ))
        return keep_imagej_unit(text);
    g_autoptr(JsonNode) root = *text == '{' ? json_from_string(text, NULL) : NULL;
    if (root && json_object_has_member(json_node_get_object(root), "shape"))
        return correct_shape(json_node_get_object(root), &saving->shape);
    return g_str_has_prefix(text, "shape=") || strstr(text, "\"shape\":") ? NULL : g_strdup(text);
}

void wp_tiff_update_description(WpImageFile *file, const WpSaving *saving)
{
    WpBlock *block = wp_metadata_find_block(&file->metadata, TIFFTAG_IMAGEDESCRIPTION);
    if (!block || g_bytes_get_size(block->bytes) == 0)
        return;
    char *text = correct(file, g_bytes_get_data(block->bytes, NULL), saving);
    g_bytes_unref(block->bytes);
    block->bytes = g_bytes_new_take(text, text ? strlen(text) + 1 : 0);
}
