#include "exif.h"

#include "ifd.h"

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
    CHROMA_PLACE = 531,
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

static size_t camera_directory(WpSpan exif)
{
    return wp_ifd_get(exif, wp_ifd_first(exif), CAMERA);
}

void wp_exif_take(WpMetadata *metadata, WpSpan bytes)
{
    (void)WP_SPAN_TAKE(&bytes, "Exif\0\0");
    if (!(WP_SPAN_STARTS(bytes, "II") || wp_ifd_is_big_endian(bytes)) ||
        !wp_ifd_end(bytes, wp_ifd_first(bytes)))
        wp_metadata_lose(metadata, _("its %s, which cannot be read"), "EXIF");
    else if (!metadata->exif)
        metadata->exif = wp_span_copy(bytes);
}

int wp_exif_orientation(GBytes *exif)
{
    guint32 orientation = wp_ifd_get(wp_span_of(exif), wp_ifd_first(wp_span_of(exif)), ORIENTATION);
    return orientation >= 1 && orientation <= 8 ? (int)orientation : 1;
}

static double get_rational(WpSpan exif, guint16 tag)
{
    size_t at = wp_ifd_get(exif, wp_ifd_first(exif), tag);
    double denominator = at ? wp_ifd_number(exif, at + LONG, LONG) : 0;
    return denominator > 0 ? wp_ifd_number(exif, at, LONG) / denominator : 0;
}

WpResolution wp_exif_resolution(GBytes *bytes)
{
    WpSpan exif = wp_span_of(bytes);
    guint32 unit = wp_ifd_get(exif, wp_ifd_first(exif), UNIT);
    WpResolution resolution = {get_rational(exif, X_RESOLUTION), get_rational(exif, Y_RESOLUTION),
                               unit == WP_UNIT_NONE || unit == WP_UNIT_CM ? unit : WP_UNIT_INCH};
    return resolution.y > 0 ? resolution : (WpResolution){0};
}

bool wp_exif_says_adobe_rgb(GBytes *bytes)
{
    WpSpan exif = wp_span_of(bytes);
    size_t camera = camera_directory(exif),
           entry = wp_ifd_find(exif, wp_ifd_get(exif, camera, INTEROP), INTEROP_INDEX);
    return wp_ifd_get(exif, camera, COLOR_SPACE) == UNCALIBRATED && entry &&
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
        wp_ifd_put(exif, at, SHORT, entries[i][0]);
        wp_ifd_put(exif, at + AT_TYPE, SHORT, entries[i][1]);
        wp_ifd_put(exif, at + AT_COUNT, LONG, 1);
        wp_ifd_put(exif, at + AT_VALUE, LONG, entries[i][2]);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++)
        wp_ifd_put(exif, VALUES + i * LONG, LONG, (guint32)fmin(round(values[i]), UINT32_MAX));
    return wp_span_copy(exif);
}

static void set(WpSpan exif, size_t directory, guint16 tag, guint32 value)
{
    size_t entry = wp_ifd_find(exif, directory, tag), width = value > UINT16_MAX ? LONG : SHORT;
    if (!entry || wp_ifd_value(exif, entry, 0) == value)
        return;
    wp_ifd_put(exif, entry + AT_TYPE, SHORT, width == LONG ? TYPE_LONG : TYPE_SHORT);
    wp_ifd_put(exif, entry + AT_COUNT, LONG, 1);
    wp_ifd_put(exif, entry + AT_VALUE, LONG, 0);
    wp_ifd_put(exif, entry + AT_VALUE, width, value);
}

static void swap(WpSpan exif, size_t directory, guint16 one, guint16 other)
{
    size_t first = wp_ifd_find(exif, directory, one), second = wp_ifd_find(exif, directory, other);
    guint32 value = wp_ifd_number(exif, first + AT_VALUE, LONG);
    if (!first || !second)
        return;
    wp_ifd_put(exif, first + AT_VALUE, LONG, wp_ifd_number(exif, second + AT_VALUE, LONG));
    wp_ifd_put(exif, second + AT_VALUE, LONG, value);
}

static void drop(WpSpan exif, size_t directory, guint16 tag)
{
    size_t entry = wp_ifd_find(exif, directory, tag);
    if (!entry)
        return;
    size_t end = MIN(wp_ifd_end(exif, directory) + LONG, exif.size);
    memmove(wp_ifd_writable(exif) + entry, exif.data + entry + ENTRY, end - entry - ENTRY);
    wp_ifd_put(exif, directory, SHORT, wp_ifd_number(exif, directory, SHORT) - 1);
}

/* What lies at the end is cut off. */
static void erase(WpSpan *exif, size_t start, size_t size)
{
    WpSpan part = wp_span_part(*exif, start, start >= HEADER ? size : 0);
    memset(wp_ifd_writable(part), 0, part.size);
    if (part.size > 0 && start + part.size == exif->size)
        exif->size = start;
}

/* The directory after the main one is the thumbnail's. Editors leave stale offsets in it. */
static void erase_thumbnail(WpSpan *exif)
{
    size_t link = wp_ifd_end(*exif, wp_ifd_first(*exif)),
           directory = wp_ifd_number(*exif, link, LONG);
    size_t strips = wp_ifd_find(*exif, directory, STRIPS),
           sizes = wp_ifd_find(*exif, directory, STRIP_SIZES);
    size_t count = strips ? MIN(wp_ifd_number(*exif, strips + AT_COUNT, LONG), UINT8_MAX) : 0;
    for (size_t i = 0; i < count; i++)
        if (wp_ifd_value(*exif, strips, i) > directory)
            erase(exif, wp_ifd_value(*exif, strips, i), wp_ifd_value(*exif, sizes, i));
    size_t jpeg = wp_ifd_get(*exif, directory, THUMBNAIL);
    if (WP_SPAN_STARTS(wp_span_after(*exif, jpeg), "\xff\xd8"))
        erase(exif, jpeg, wp_ifd_get(*exif, directory, THUMBNAIL_SIZE));
    wp_ifd_put(*exif, link, LONG, 0);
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

    size_t image = wp_ifd_first(exif), camera = camera_directory(exif);
    for (size_t i = 0; i < G_N_ELEMENTS(fragile); i++) {
        if (fragile[i].voided_by & changes) {
            drop(exif, image, fragile[i].tag);
            drop(exif, camera, fragile[i].tag);
        }
    }
    set(exif, image, ORIENTATION, 1);
    set(exif, image, CHROMA_PLACE, 1); /* centred, as libjpeg has it */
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
    metadata->exif = g_bytes_new_take(wp_ifd_writable(exif), exif.size);
}

/* An item has its kind, size and offset. The first is the picture itself. */
size_t wp_mpf_end_of_previews(WpSpan index, bool *lists_others)
{
    enum { ITEM = 16, KIND_OF_PREVIEWS = 1 };
    size_t entry = wp_ifd_find(index, wp_ifd_first(index), IMAGE_LIST), end = 0;
    size_t list = entry ? wp_ifd_number(index, entry + AT_VALUE, LONG) : 0,
           size = entry ? MIN(wp_ifd_number(index, entry + AT_COUNT, LONG), index.size) : 0;
    for (size_t at = list + ITEM; at + ITEM <= list + size; at += ITEM) {
        if ((wp_ifd_number(index, at, LONG) >> 16 & 0xff) == KIND_OF_PREVIEWS)
            end = MAX(end, (size_t)wp_ifd_number(index, at + LONG, LONG) +
                               wp_ifd_number(index, at + LONG + LONG, LONG));
        else
            *lists_others = true;
    }
    return end;
}
