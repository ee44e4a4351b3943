/* Reading the fields of a file's structures. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* Borrowed. */
typedef struct {
    const guint8 *data;
    size_t size;
} WpSpan;

/* `bytes` may be NULL. */
static inline WpSpan wp_span_of(GBytes *bytes)
{
    return bytes ? (WpSpan){g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes)} : (WpSpan){0};
}

static inline GBytes *wp_span_copy(WpSpan span)
{
    return g_bytes_new(span.data, span.size);
}

/* As much of it as there is. */
static inline WpSpan wp_span_part(WpSpan span, size_t start, size_t size)
{
    return start < span.size ? (WpSpan){span.data + start, MIN(size, span.size - start)}
                             : (WpSpan){span.data, 0};
}

static inline WpSpan wp_span_after(WpSpan span, size_t start)
{
    return wp_span_part(span, start, SIZE_MAX);
}

/* Moves on past `prefix`, if that is there. The macro takes a literal, which may hold NULs. */
static inline bool wp_span_take_bytes(WpSpan *span, const char *prefix, size_t size)
{
    if (span->size < size || !span->data || memcmp(span->data, prefix, size) != 0)
        return false;
    *span = wp_span_after(*span, size);
    return true;
}
#define WP_SPAN_TAKE(span, literal) wp_span_take_bytes(span, literal, sizeof(literal) - 1)
#define WP_SPAN_STARTS(span, literal) WP_SPAN_TAKE((WpSpan[]){span}, literal)

/* Of up to four bytes; 0 where they pass the end. */
static inline guint32 wp_span_number(WpSpan span, size_t at, size_t size, bool is_big_endian)
{
    guint32 number = 0;
    for (size_t i = 0; at + size <= span.size && i < size; i++)
        number = number << 8 | span.data[at + (is_big_endian ? i : size - 1 - i)];
    return number;
}

static inline void wp_put_number(guint8 *at, size_t size, bool is_big_endian, guint32 number)
{
    for (size_t i = 0; i < size; i++, number >>= 8)
        at[is_big_endian ? size - 1 - i : i] = (guint8)number;
}

/* Whether it has only the bytes that writers fill up with. */
static inline bool wp_span_is_padding(WpSpan span)
{
    for (size_t at = 0; at < span.size; at++)
        if (span.data[at] != 0 && span.data[at] != UINT8_MAX && !g_ascii_isspace(span.data[at]))
            return false;
    return true;
}
