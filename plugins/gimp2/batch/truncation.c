#include "truncation.h"

#include <glib/gi18n-lib.h>
#include <tiffio.h>
#include <zlib.h>

#include "core/base/error.h"

#define PNG_SIGNATURE "\x89PNG\r\n\x1a\n"
#define JPEG_SIGNATURE "\xff\xd8\xff"

static size_t read_big_endian(const guint8 *bytes, int count)
{
    size_t number = 0;
    for (int i = 0; i < count; i++)
        number = number << 8 | bytes[i];
    return number;
}

/* A chunk is its length, type, data and checksum. Only a capitalised type is vital. */
static bool is_whole_png(const guint8 *bytes, size_t size)
{
    enum { FIELD = 4, FRAME = 3 * FIELD };
    for (size_t at = strlen(PNG_SIGNATURE); at + FRAME <= size;) {
        size_t length = read_big_endian(bytes + at, FIELD);
        const guint8 *type = bytes + at + FIELD;
        if (length > size - at - FRAME)
            return false;
        if (g_ascii_isupper(*type) &&
            crc32_z(0, type, FIELD + length) != read_big_endian(type + FIELD + length, FIELD))
            return false;
        if (memcmp(type, "IEND", FIELD) == 0)
            return true;
        at += FRAME + length;
    }
    return false;
}

/* Segments are skipped by their length, since a thumbnail in one has an end mark of its own. */
static bool is_whole_jpeg(const guint8 *bytes, size_t size)
{
    enum { MARK = 0xff, FIRST_SEGMENT = 0xc0, FIRST_RESTART = 0xd0, END = 0xd9 };
    for (size_t at = 0; at + 2 <= size; at++) {
        guint8 kind = bytes[at + 1];
        if (bytes[at] != MARK || kind == MARK || kind < FIRST_SEGMENT)
            continue;
        if (kind == END)
            return true;
        if ((kind < FIRST_RESTART || kind > END) && at + 4 <= size)
            at += 1 + read_big_endian(bytes + at + 2, 2);
    }
    return false;
}

/* Whether each strip or tile of the first page ends within the file. */
static bool is_whole_tiff(const char *path, size_t size)
{
    TIFFSetWarningHandler(NULL); /* GIMP's loader gives the same warnings */
    TIFF *tiff = TIFFOpen(path, "r");
    if (!tiff)
        return true; /* the loader will refuse it, or it is a camera's raw format */
    bool is_whole = true;
    guint32 count = TIFFIsTiled(tiff) ? TIFFNumberOfTiles(tiff) : TIFFNumberOfStrips(tiff);
    for (guint32 i = 0; is_whole && i < count; i++)
        is_whole = TIFFGetStrileOffset(tiff, i) + TIFFGetStrileByteCount(tiff, i) <= size;
    TIFFClose(tiff);
    return is_whole;
}

static bool starts_with(const guint8 *bytes, size_t size, const char *signature)
{
    return size >= strlen(signature) && memcmp(bytes, signature, strlen(signature)) == 0;
}

static bool is_whole_file(const char *path, const guint8 *bytes, size_t size)
{
    if (starts_with(bytes, size, PNG_SIGNATURE))
        return is_whole_png(bytes, size);
    if (starts_with(bytes, size, JPEG_SIGNATURE))
        return is_whole_jpeg(bytes, size);
    if (starts_with(bytes, size, "II") || starts_with(bytes, size, "MM"))
        return is_whole_tiff(path, size);
    return size > 0;
}

bool wp_batch_check_whole(const char *path, GError **error)
{
    /* Opening a pipe would wait for ever. */
    if (g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return wp_refuse(error, _("this is not an ordinary file"));
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, error);
    if (!file)
        return false;
    bool is_whole = is_whole_file(path, (const guint8 *)g_mapped_file_get_contents(file),
                                  g_mapped_file_get_length(file));
    if (!is_whole)
        wp_refuse(error, _("The file is cut short or damaged"));
    return is_whole;
}
