#include "exif.h"

/* A directory is a count, entries, and the offset of the next. An entry is a tag, a type, a count,
 * and the value or its offset. */
enum { SHORT = 2, LONG = 4, ENTRY = 12, AT_TYPE = 2, AT_COUNT = 4, AT_VALUE = 8, HEADER = 8 };
enum { TYPE_SHORT = 3, TYPE_LONG = 4, TYPE_RATIONAL = 5 };

enum {
    INTEROP_INDEX = 1,
    WIDTH = 256,
    HEIGHT = 257,
    STRIPS = 273,
    ORIENTATION = 274,
    STRIP_SIZES = 279,
    X_RESOLUTION = 282,
    Y_RESOLUTION = 283,
    UNIT = 296,
    THUMBNAIL = 513,
    THUMBNAIL_SIZE = 514,
    CAMERA = 0x8769,
    COLOR_SPACE = 0xa001,
    PIXEL_WIDTH = 0xa002,
    PIXEL_HEIGHT = 0xa003,
    INTEROP = 0xa005,
    SENSOR_X_RESOLUTION = 0xa20e,
    SENSOR_Y_RESOLUTION = 0xa20f,
    IMAGE_LIST = 0xb002,
    UNCALIBRATED = 0xffff,
};

static const struct {
    guint16 tag;
    unsigned voided_by;
} fragile[] = {
    {258, WP_RECODED},                            /* BitsPerSample */
    {259, WP_RECODED},                            /* Compression */
    {262, WP_RECODED},                            /* PhotometricInterpretation */
    {277, WP_RECODED},                            /* SamplesPerPixel */
    {284, WP_RECODED},                            /* PlanarConfiguration */
    {531, WP_RECODED},                            /* YCbCrPositioning */
    {0x9101, WP_RECODED},                         /* ComponentsConfiguration */
    {301, WP_RECOLORED},                          /* TransferFunction */
    {318, WP_RECOLORED},                          /* WhitePoint */
    {319, WP_RECOLORED},                          /* PrimaryChromaticities */
    {0x8773, WP_RECOLORED},                       /* InterColorProfile */
    {0xa500, WP_RECOLORED},                       /* Gamma */
    {INTEROP, WP_RECOLORED}, {0x9214, WP_TURNED}, /* SubjectArea */
    {0xa214, WP_TURNED},                          /* SubjectLocation */
    {530, WP_ALWAYS},                             /* YCbCrSubSampling */
    {0x9102, WP_ALWAYS},                          /* CompressedBitsPerPixel */
    {STRIPS, WP_ALWAYS},     {STRIP_SIZES, WP_ALWAYS},
    {THUMBNAIL, WP_ALWAYS},  {THUMBNAIL_SIZE, WP_ALWAYS},
};

static bool is_big_endian(WpSpan exif)
{
    return WP_SPAN_STARTS(exif, "MM");
}

static guint32 number(WpSpan exif, size_t at, size_t size)
{
    return wp_span_number(exif, at, size, is_big_endian(exif));
}

/* Only wp_exif_update() writes, and into a copy of its own. */
static guint8 *writable(WpSpan exif)
{
    return (guint8 *)exif.data;
}

static void put(WpSpan exif, size_t at, size_t size, guint32 value)
{
    if (at + size <= exif.size)
        wp_put_number(writable(exif) + at, size, is_big_endian(exif), value);
}

/* Where the offset of the next directory stands; 0 unless this one is whole. */
static size_t end_of(WpSpan exif, size_t directory)
{
    size_t end = directory + SHORT + (size_t)number(exif, directory, SHORT) * ENTRY;
    return directory >= HEADER && end <= exif.size ? end : 0;
}

/* Returns the entry's offset, or 0. */
static size_t find(WpSpan exif, size_t directory, guint16 tag)
{
    for (size_t at = directory + SHORT; at < end_of(exif, directory); at += ENTRY)
        if (number(exif, at, SHORT) == tag)
            return at;
    return 0;
}

static size_t width_of(WpSpan exif, size_t entry)
{
    return number(exif, entry + AT_TYPE, SHORT) == TYPE_SHORT ? SHORT : LONG;
}

/* Of an entry with whole numbers; 0 where there is none. */
static guint32 value_at(WpSpan exif, size_t entry, size_t index)
{
    size_t width = width_of(exif, entry), at = entry + AT_VALUE;
    if (number(exif, entry + AT_COUNT, LONG) * width > LONG)
        at = number(exif, at, LONG);
    return entry ? number(exif, at + index * width, width) : 0;
}

static guint32 get(WpSpan exif, size_t directory, guint16 tag)
{
    return value_at(exif, find(exif, directory, tag), 0);
}

static size_t main_directory(WpSpan exif)
{
    return number(exif, LONG, LONG);
}

static size_t camera_directory(WpSpan exif)
{
    return get(exif, main_directory(exif), CAMERA);
}

void wp_exif_take(WpMetadata *metadata, WpSpan bytes)
{
    (void)WP_SPAN_TAKE(&bytes, "Exif\0\0");
    if (!(WP_SPAN_STARTS(bytes, "II") || is_big_endian(bytes)) ||
        !end_of(bytes, main_directory(bytes)))
        wp_metadata_lose(metadata, _("its %s, which cannot be read"), "EXIF");
    else if (!metadata->exif)
        metadata->exif = wp_span_copy(bytes);
}

int wp_exif_orientation(GBytes *exif)
{
    guint32 orientation = get(wp_span_of(exif), main_directory(wp_span_of(exif)), ORIENTATION);
    return orientation >= 1 && orientation <= 8 ? (int)orientation : 1;
}

static double get_rational(WpSpan exif, guint16 tag)
{
    size_t at = get(exif, main_directory(exif), tag);
    double denominator = at ? number(exif, at + LONG, LONG) : 0;
    return denominator > 0 ? number(exif, at, LONG) / denominator : 0;
}

WpResolution wp_exif_resolution(GBytes *bytes)
{
    WpSpan exif = wp_span_of(bytes);
    guint32 unit = get(exif, main_directory(exif), UNIT);
    WpResolution resolution = {get_rational(exif, X_RESOLUTION), get_rational(exif, Y_RESOLUTION),
                               unit == WP_UNIT_NONE || unit == WP_UNIT_CM ? unit : WP_UNIT_INCH};
    return resolution.y > 0 ? resolution : (WpResolution){0};
}

bool wp_exif_says_adobe_rgb(GBytes *bytes)
{
    WpSpan exif = wp_span_of(bytes);
    size_t camera = camera_directory(exif),
           entry = find(exif, get(exif, camera, INTEROP), INTEROP_INDEX);
    return get(exif, camera, COLOR_SPACE) == UNCALIBRATED && entry &&
           WP_SPAN_STARTS(wp_span_after(exif, entry + AT_VALUE), "R03");
}

GBytes *wp_exif_for_resolution(WpResolution resolution)
{
    enum { COUNT = 3, VALUES = HEADER + SHORT + COUNT * ENTRY + LONG, PARTS = 1000 };
    const guint32 entries[COUNT][3] = {{X_RESOLUTION, TYPE_RATIONAL, VALUES},
                                       {Y_RESOLUTION, TYPE_RATIONAL, VALUES + 2 * LONG},
                                       {UNIT, TYPE_SHORT, resolution.unit}};
    const double values[] = {resolution.x * PARTS, PARTS, resolution.y * PARTS, PARTS};
    guint8 bytes[VALUES + G_N_ELEMENTS(values) * LONG] = {'I', 'I',    42,
                                                          0,   HEADER, [HEADER] = COUNT};
    WpSpan exif = {bytes, sizeof bytes};
    for (size_t i = 0, at = HEADER + SHORT; i < COUNT; i++, at += ENTRY) {
        put(exif, at, SHORT, entries[i][0]);
        put(exif, at + AT_TYPE, SHORT, entries[i][1]);
        put(exif, at + AT_COUNT, LONG, 1);
        put(exif, at + AT_VALUE, LONG, entries[i][2]);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++)
        put(exif, VALUES + i * LONG, LONG, (guint32)fmin(round(values[i]), UINT32_MAX));
    return wp_span_copy(exif);
}

static void set(WpSpan exif, size_t directory, guint16 tag, guint32 value)
{
    size_t entry = find(exif, directory, tag), width = value > UINT16_MAX ? LONG : SHORT;
    if (!entry || value_at(exif, entry, 0) == value)
        return;
    put(exif, entry + AT_TYPE, SHORT, width == LONG ? TYPE_LONG : TYPE_SHORT);
    put(exif, entry + AT_COUNT, LONG, 1);
    put(exif, entry + AT_VALUE, LONG, 0);
    put(exif, entry + AT_VALUE, width, value);
}

static void swap(WpSpan exif, size_t directory, guint16 one, guint16 other)
{
    size_t first = find(exif, directory, one), second = find(exif, directory, other);
    guint32 value = number(exif, first + AT_VALUE, LONG);
    if (!first || !second)
        return;
    put(exif, first + AT_VALUE, LONG, number(exif, second + AT_VALUE, LONG));
    put(exif, second + AT_VALUE, LONG, value);
}

static void drop(WpSpan exif, size_t directory, guint16 tag)
{
    size_t entry = find(exif, directory, tag);
    if (!entry)
        return;
    size_t end = MIN(end_of(exif, directory) + LONG, exif.size);
    memmove(writable(exif) + entry, exif.data + entry + ENTRY, end - entry - ENTRY);
    put(exif, directory, SHORT, number(exif, directory, SHORT) - 1);
}

/* What lies at the end is cut off. */
static void erase(WpSpan *exif, size_t start, size_t size)
{
    WpSpan part = wp_span_part(*exif, start, start >= HEADER ? size : 0);
    memset(writable(part), 0, part.size);
    if (part.size > 0 && start + part.size == exif->size)
        exif->size = start;
}

/* The directory after the main one is the thumbnail's. */
static void erase_thumbnail(WpSpan *exif)
{
    size_t link = end_of(*exif, main_directory(*exif)), directory = number(*exif, link, LONG);
    size_t strips = find(*exif, directory, STRIPS), sizes = find(*exif, directory, STRIP_SIZES);
    size_t count = strips ? MIN(number(*exif, strips + AT_COUNT, LONG), UINT8_MAX) : 0;
    for (size_t i = 0; i < count; i++)
        erase(exif, value_at(*exif, strips, i), value_at(*exif, sizes, i));
    erase(exif, get(*exif, directory, THUMBNAIL), get(*exif, directory, THUMBNAIL_SIZE));
    put(*exif, link, LONG, 0);
}

/* A start mark, and a segment that another follows. */
static bool starts_jpeg(WpSpan bytes)
{
    enum { MARKS = 4 };
    return WP_SPAN_STARTS(bytes, "\xff\xd8\xff") &&
           wp_span_number(bytes, MARKS + wp_span_number(bytes, MARKS, SHORT, true), 1, true) ==
               0xff;
}

/* Each maker has its own way to keep previews in its note, but they are all JPEG. */
static void erase_previews(WpSpan *exif)
{
    for (size_t start = HEADER; start < exif->size; start++) {
        if (!starts_jpeg(wp_span_after(*exif, start)))
            continue;
        size_t end = start;
        while (end < exif->size && !WP_SPAN_STARTS(wp_span_after(*exif, end), "\xff\xd9"))
            end++;
        erase(exif, start, end + SHORT - start);
    }
}

void wp_exif_update(WpMetadata *metadata, const WpImage *result, unsigned changes)
{
    if (!metadata->exif)
        return;
    WpSpan exif = {0};
    exif.data = g_bytes_unref_to_data(metadata->exif, &exif.size);
    erase_thumbnail(&exif);
    erase_previews(&exif);

    size_t image = main_directory(exif), camera = camera_directory(exif);
    for (size_t i = 0; i < G_N_ELEMENTS(fragile); i++) {
        if (fragile[i].voided_by & changes) {
            drop(exif, image, fragile[i].tag);
            drop(exif, camera, fragile[i].tag);
        }
    }
    set(exif, image, ORIENTATION, 1);
    set(exif, image, WIDTH, result->width);
    set(exif, image, HEIGHT, result->height);
    set(exif, camera, PIXEL_WIDTH, result->width);
    set(exif, camera, PIXEL_HEIGHT, result->height);
    if (changes & WP_TRANSPOSED) {
        swap(exif, image, X_RESOLUTION, Y_RESOLUTION);
        swap(exif, camera, SENSOR_X_RESOLUTION, SENSOR_Y_RESOLUTION);
    }
    if (changes & WP_RECOLORED)
        set(exif, camera, COLOR_SPACE, UNCALIBRATED);
    metadata->exif = g_bytes_new_take(writable(exif), exif.size);
}

/* An item has its kind, size and offset. The first is the picture itself. */
size_t wp_mpf_end_of_previews(WpSpan index, bool *lists_others)
{
    enum { ITEM = 16, KIND_OF_PREVIEWS = 1 };
    size_t entry = find(index, main_directory(index), IMAGE_LIST), end = 0;
    size_t list = entry ? number(index, entry + AT_VALUE, LONG) : 0,
           size = entry ? MIN(number(index, entry + AT_COUNT, LONG), index.size) : 0;
    for (size_t at = list + ITEM; at + ITEM <= list + size; at += ITEM) {
        if ((number(index, at, LONG) >> 16 & 0xff) == KIND_OF_PREVIEWS)
            end = MAX(end, (size_t)number(index, at + LONG, LONG) +
                               number(index, at + LONG + LONG, LONG));
        else
            *lists_others = true;
    }
    return end;
}
