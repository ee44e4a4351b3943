/* PNG's other chunks. Those that are kept keep their bytes, so text keeps its encoding. */
#include <zlib.h>

#include "exif.h"
#include "png-codec.h"

#define XMP_KEYWORD "XML:com.adobe.xmp"
#define RAW_KEYWORD "Raw profile type "

/* A chunk is its length, type, data and checksum. */
enum { FIELD = 4, FRAME = 3 * FIELD, MOST_INFLATED = 64 << 20, CM_A_METRE = 100 };

#define FIXED_ONE 100000.0

static const struct {
    char type[FIELD + 1];
    unsigned voided_by;
} kept[] = {
    {"sRGB", WP_RECOLORED},
    {"gAMA", WP_RECOLORED},
    {"cHRM", WP_RECOLORED},
    {"iCCP", WP_RECOLORED},
    {"cICP", WP_RECOLORED},
    {"mDCV", WP_RECOLORED},
    {"bKGD", WP_RECOLORED | WP_RECODED},
    {"pCAL", WP_RECOLORED | WP_RECODED},
    {"oFFs", WP_TURNED},
    {"sCAL", WP_TURNED},
    {"caNv", WP_TURNED},
    {"vpAg", WP_TURNED},
};

/* They are about the old pixels, or how those were stored. */
static const char *const outdated[] = {"IHDR", "PLTE", "IDAT", "tRNS", "sBIT", "hIST",
                                       "sPLT", "tIME", "cLLI", "iDOT", "orNT", NULL};

static guint32 id_of(const char *type)
{
    return wp_span_number((WpSpan){(const guint8 *)type, FIELD}, 0, FIELD, true);
}

static guint32 field(WpSpan data, size_t index)
{
    return wp_span_number(data, index * FIELD, FIELD, true);
}

/* What follows the next NUL. */
static WpSpan after_text(WpSpan data)
{
    return wp_span_after(data, strnlen((const char *)data.data, data.size) + 1);
}

static GBytes *inflate_all(WpSpan packed)
{
    for (size_t room = 4 * packed.size + 1; room <= 4 * (size_t)MOST_INFLATED; room *= 4) {
        g_autofree guint8 *bytes = g_try_malloc(room);
        uLongf size = room;
        int status = bytes ? uncompress(bytes, &size, packed.data, packed.size) : Z_MEM_ERROR;
        if (status != Z_BUF_ERROR)
            return status == Z_OK ? g_bytes_new(bytes, size) : NULL;
    }
    return NULL;
}

/* iTXt has a flag and a method, a language, and the keyword in that language. */
static GBytes *read_text(const char *type, WpSpan data)
{
    WpSpan rest = after_text(data);
    if (g_str_equal(type, "tEXt"))
        return wp_span_copy(rest);
    if (g_str_equal(type, "zTXt"))
        return inflate_all(wp_span_after(rest, 1));
    WpSpan text = after_text(after_text(wp_span_after(rest, 2)));
    return wp_span_number(rest, 0, 1, true) ? inflate_all(text) : wp_span_copy(text);
}

/* As GIMP and ImageMagick store EXIF and the like: three lines, and then hexadecimal digits. */
static GBytes *read_raw_profile(WpSpan text)
{
    GByteArray *bytes = g_byte_array_new();
    int lines = 0, high = -1;
    for (size_t at = 0; at < text.size; at++) {
        int digit = lines >= 3 ? g_ascii_xdigit_value((char)text.data[at]) : -1;
        lines += text.data[at] == '\n';
        if (digit >= 0 && high >= 0)
            g_byte_array_append(bytes, &(guint8){high << 4 | digit}, 1);
        if (digit >= 0)
            high = high < 0 ? digit : -1;
    }
    return g_byte_array_free_to_bytes(bytes);
}

/* Returns whether it is taken. IPTC without Photoshop's wrapping can stay where it is. */
static bool take_raw_profile(WpImageFile *file, const char *name, WpSpan bytes)
{
    WpMetadata *metadata = &file->metadata;
    (void)WP_SPAN_TAKE(&bytes, "Photoshop 3.0\0");
    if (WP_SPAN_TAKE(&bytes, "http://ns.adobe.com/xap/1.0/\0") || g_str_equal(name, "xmp"))
        metadata->xmp = metadata->xmp ? metadata->xmp : wp_span_copy(bytes);
    else if (g_str_equal(name, "exif") || g_str_equal(name, "APP1"))
        wp_exif_take(metadata, bytes);
    else if (g_str_equal(name, "icc") || g_str_equal(name, "icm"))
        wp_codec_take_profile(file, bytes);
    else if (WP_SPAN_STARTS(bytes, "8BIM") && !metadata->photoshop)
        metadata->photoshop = wp_span_copy(bytes);
    else if (g_str_equal(name, "iptc") && !WP_SPAN_STARTS(bytes, "8BIM"))
        return false;
    else if (!WP_SPAN_STARTS(bytes, "8BIM"))
        wp_metadata_lose(metadata, _("its PNG chunk %s"), name);
    return true;
}

static void take_text(WpImageFile *file, const char *type, WpSpan data)
{
    WpMetadata *metadata = &file->metadata;
    g_autofree char *keyword = g_strndup((const char *)data.data, MIN(data.size, UINT8_MAX));
    bool is_xmp = g_str_equal(keyword, XMP_KEYWORD),
         is_raw = g_str_has_prefix(keyword, RAW_KEYWORD);
    g_autoptr(GBytes) text = is_xmp || is_raw ? read_text(type, data) : NULL;
    g_autoptr(GBytes) raw = is_raw ? read_raw_profile(wp_span_of(text)) : NULL;
    if (is_xmp && text) {
        g_bytes_unref(metadata->xmp);
        metadata->xmp = g_steal_pointer(&text);
    } else if (is_xmp) {
        wp_metadata_lose(metadata, _("its %s, which cannot be read"), "XMP");
    } else if (!is_raw || !take_raw_profile(file, keyword + strlen(RAW_KEYWORD), wp_span_of(raw))) {
        /* ImageMagick spells out EXIF and TIFF's layout. */
        bool is_copy = g_str_has_prefix(keyword, "exif:") || g_str_has_prefix(keyword, "tiff:");
        wp_metadata_add_block(metadata, id_of(type), 0, data,
                              g_str_has_prefix(keyword, "exif:thumbnail:") ? WP_ALWAYS
                              : is_copy                                    ? WP_TURNED | WP_RECODED
                                                                           : 0);
    }
}

static void take_chunk(WpImageFile *file, const char *type, WpSpan data)
{
    WpMetadata *metadata = &file->metadata;
    for (size_t i = 0; i < G_N_ELEMENTS(kept); i++)
        if (g_str_equal(type, kept[i].type))
            return wp_metadata_add_block(metadata, id_of(type), 0, data, kept[i].voided_by);

    bool is_metric = wp_span_number(data, FIELD + FIELD, 1, true) == 1;
    double unit = is_metric ? CM_A_METRE : 1;
    if (g_str_equal(type, "tEXt") || g_str_equal(type, "zTXt") || g_str_equal(type, "iTXt"))
        take_text(file, type, data);
    else if (g_str_equal(type, "eXIf"))
        wp_exif_take(metadata, data);
    else if (!g_str_equal(type, "pHYs"))
        wp_metadata_lose(metadata, _("its PNG chunk %s"), type);
    else if (field(data, 1) > 0)
        metadata->resolution = (WpResolution){field(data, 0) / unit, field(data, 1) / unit,
                                              is_metric ? WP_UNIT_CM : WP_UNIT_NONE};
}

static WpSpan find_chunk(const WpImageFile *file, const char *type)
{
    const WpBlock *block = wp_metadata_find_block(&file->metadata, id_of(type));
    return wp_span_of(block ? block->bytes : NULL);
}

static WpProfile *describe_gamma(WpSpan gamma_chunk, WpSpan corners, int colors)
{
    WpPrimaries primaries = wp_srgb_primaries;
    double *points[] = {primaries.white, primaries.red, primaries.green, primaries.blue};
    for (size_t i = 0; corners.size == 2 * G_N_ELEMENTS(points) * FIELD && i < corners.size / FIELD;
         i++)
        points[i / 2][i % 2] = field(corners, i) / FIXED_ONE;
    return wp_profile_new_from_png(colors, field(gamma_chunk, 0) / FIXED_ONE, &primaries);
}

static void read_colors(WpImageFile *file)
{
    WpSpan icc = find_chunk(file, "iCCP"), gamma = find_chunk(file, "gAMA"),
           corners = find_chunk(file, "cHRM");
    g_autoptr(GBytes) profile = icc.size ? inflate_all(wp_span_after(after_text(icc), 1)) : NULL;
    if (profile)
        wp_codec_take_profile(file, wp_span_of(profile));
    if (!file->profile && !find_chunk(file, "sRGB").size && (gamma.size || corners.size))
        file->profile = describe_gamma(gamma, corners, file->shape.format.colors);
}

bool wp_png_read_chunks(WpImageFile *file, GError **error)
{
    WpSpan rest = wp_span_after(wp_span_of(file->contents), strlen(WP_PNG_SIGNATURE));
    char type[FIELD + 1] = "";
    while (!g_str_equal(type, "IEND") && rest.size >= FRAME &&
           field(rest, 0) <= rest.size - FRAME) {
        WpSpan data = wp_span_part(rest, FIELD + FIELD, field(rest, 0));
        memcpy(type, rest.data + FIELD, FIELD);
        if (g_str_equal(type, "acTL") && file->options.page != 1)
            return wp_refuse(error,
                             _("The file is an animated PNG; --page 1 takes its first image"));
        if (data.size > 0 && !g_strv_contains(outdated, type) &&
            crc32_z(0, rest.data + FIELD, FIELD + data.size) ==
                wp_span_number(rest, FIELD + FIELD + data.size, FIELD, true))
            take_chunk(file, type, data);
        rest = wp_span_after(rest, FRAME + data.size);
    }
    wp_codec_note_trailer(file, rest);
    read_colors(file);
    return wp_codec_choose_page(file, 1, error) >= 0;
}

static GByteArray *join(const char *head, size_t head_size, WpSpan tail)
{
    return g_byte_array_append(
        g_byte_array_append(g_byte_array_new(), (const guint8 *)head, head_size), tail.data,
        tail.size);
}

static GByteArray *spell_profile(WpSpan icc)
{
    uLongf size = compressBound(icc.size);
    g_autofree guint8 *packed = g_malloc(size);
    compress(packed, &size, icc.data, icc.size);
    return join("icc\0", sizeof "icc\0", (WpSpan){packed, size});
}

static GString *spell_raw_profile(WpSpan bytes)
{
    enum { BYTES_A_LINE = 36 };
    GString *text = g_string_new(NULL);
    g_string_printf(text, RAW_KEYWORD "iptc%c\niptc\n%8zu", 0, bytes.size);
    for (size_t at = 0; at < bytes.size; at++)
        g_string_append_printf(text, at % BYTES_A_LINE ? "%02x" : "\n%02x", bytes.data[at]);
    return g_string_append_c(text, '\n');
}

static void write_resolution(WpResolution resolution, WpChunkWriter *write, void *user)
{
    guint8 data[FIELD + FIELD + 1] = {[FIELD + FIELD] = resolution.unit != WP_UNIT_NONE};
    resolution = wp_resolution_in(resolution, WP_UNIT_CM);
    double unit = resolution.unit == WP_UNIT_NONE ? 1 : CM_A_METRE;
    double x = round(resolution.x * unit), y = round(resolution.y * unit);
    if (!(MIN(x, y) >= 1 && MAX(x, y) <= INT32_MAX))
        return;
    wp_put_number(data, FIELD, true, (guint32)x);
    wp_put_number(data + FIELD, FIELD, true, (guint32)y);
    write("pHYs", (WpSpan){data, sizeof data}, user);
}

void wp_png_write_chunks(WpEncoding job, WpChunkWriter *write, void *user)
{
    const WpMetadata *metadata = &job.source->metadata;
    bool states_colors = false;
    for (guint i = 0; i < wp_metadata_count_blocks(metadata); i++) {
        const WpBlock *block = wp_metadata_block(metadata, i);
        guint8 type[FIELD + 1] = {0};
        wp_put_number(type, FIELD, true, block->id);
        write((const char *)type, wp_span_of(block->bytes), user);
        states_colors |= block->voided_by == WP_RECOLORED;
    }
    if (job.profile && !states_colors) {
        g_autoptr(GByteArray) data = spell_profile(wp_span_of(wp_profile_icc(job.profile)));
        write("iCCP", (WpSpan){data->data, data->len}, user);
    }
    write_resolution(metadata->resolution, write, user);
    if (metadata->exif)
        write("eXIf", wp_span_of(metadata->exif), user);
    if (metadata->xmp) {
        g_autoptr(GByteArray) data =
            join(XMP_KEYWORD "\0\0\0\0", sizeof XMP_KEYWORD "\0\0\0\0", wp_span_of(metadata->xmp));
        write("iTXt", (WpSpan){data->data, data->len}, user);
    }
    if (metadata->photoshop) {
        g_autoptr(GString) text = spell_raw_profile(wp_span_of(metadata->photoshop));
        write("tEXt", (WpSpan){(const guint8 *)text->str, text->len}, user);
    }
}
