/* The directories of TIFF and EXIF, in the bytes from their header on. Offsets count from there.
 * What lies past the end reads as 0, and is not written. */
#pragma once

#include "bytes.h"

/* A directory is a count, entries, and the offset of the next. An entry is a tag, a type, a count,
 * and the value or its offset. */
enum { SHORT = 2, LONG = 4, ENTRY = 12, AT_TYPE = 2, AT_COUNT = 4, AT_VALUE = 8, HEADER = 8 };
enum { TYPE_SHORT = 3, TYPE_LONG = 4, TYPE_RATIONAL = 5 };

static inline bool wp_ifd_is_big_endian(WpSpan exif)
{
    return WP_SPAN_STARTS(exif, "MM");
}

static inline guint32 wp_ifd_number(WpSpan exif, size_t at, size_t size)
{
    return wp_span_number(exif, at, size, wp_ifd_is_big_endian(exif));
}

/* These two are for a copy of the caller's own. */
static inline guint8 *wp_ifd_writable(WpSpan exif)
{
    return (guint8 *)exif.data;
}

static inline void wp_ifd_put(WpSpan exif, size_t at, size_t size, guint32 value)
{
    if (at + size <= exif.size)
        wp_put_number(wp_ifd_writable(exif) + at, size, wp_ifd_is_big_endian(exif), value);
}

/* Where the offset of the next directory stands; 0 unless this one is whole. */
static inline size_t wp_ifd_end(WpSpan exif, size_t directory)
{
    size_t end = directory + SHORT + (size_t)wp_ifd_number(exif, directory, SHORT) * ENTRY;
    return directory >= HEADER && end <= exif.size ? end : 0;
}

/* Returns the entry's offset, or 0. */
static inline size_t wp_ifd_find(WpSpan exif, size_t directory, guint16 tag)
{
    for (size_t at = directory + SHORT; at < wp_ifd_end(exif, directory); at += ENTRY)
        if (wp_ifd_number(exif, at, SHORT) == tag)
            return at;
    return 0;
}

static inline size_t wp_ifd_width(WpSpan exif, size_t entry)
{
    return wp_ifd_number(exif, entry + AT_TYPE, SHORT) == TYPE_SHORT ? SHORT : LONG;
}

/* Of an entry with whole numbers; 0 where there is none. */
static inline guint32 wp_ifd_value(WpSpan exif, size_t entry, size_t index)
{
    size_t width = wp_ifd_width(exif, entry), at = entry + AT_VALUE;
    if (wp_ifd_number(exif, entry + AT_COUNT, LONG) * width > LONG)
        at = wp_ifd_number(exif, at, LONG);
    return entry ? wp_ifd_number(exif, at + index * width, width) : 0;
}

static inline guint32 wp_ifd_get(WpSpan exif, size_t directory, guint16 tag)
{
    return wp_ifd_value(exif, wp_ifd_find(exif, directory, tag), 0);
}

static inline size_t wp_ifd_first(WpSpan exif)
{
    return wp_ifd_number(exif, LONG, LONG);
}
