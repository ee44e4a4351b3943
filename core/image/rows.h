/* Where a run's rows come from and go to. They go top down, and after a fault some go again. */
#pragma once

#include "image.h"

typedef struct {
    int first, count;
    void *pixels; /* without padding */
} WpRows;

/* In both, a `tile_height` of 0 means that another thread works on the image itself, and the call
 * only keeps step with that. Otherwise the call copies the rows, wherever they lie, so they can
 * pass through a GPU's window. Bands are then a multiple of it, where that fits. */
typedef struct {
    /* May be NULL. It returns how many rows from the top are there, once these are. */
    int (*fetch)(void *data, WpRows rows);
    void *data;
    int tile_height;
} WpRowSource;

typedef struct {
    void (*store)(void *data, WpRows rows); /* may be NULL */
    void *data;
    int tile_height;
    WpImage *image; /* for the result, in the plan's format; or NULL, and the run makes one */

    /* NULL, or room for what find-uniform-tiles says of the result, which comes before its rows.
     * `image` may then lack the pixels of a tile that has one colour. */
    guint8 *uniform_tiles;
    int tile_side;
} WpRowSink;

static inline WpRows wp_image_rows(const WpImage *image, int first, int count)
{
    return (WpRows){first, count, wp_image_at(image, 0, first)};
}

static inline int wp_rows_fetch(const WpRowSource *source, WpRows rows)
{
    return source->fetch ? source->fetch(source->data, rows) : rows.first + rows.count;
}

static inline void wp_rows_store(const WpRowSink *sink, WpRows rows)
{
    if (sink->store)
        sink->store(sink->data, rows);
}

/* The bytes of a row of `uniform_tiles`. */
static inline size_t wp_uniform_tiles_pitch(const WpRowSink *sink)
{
    return wp_divide_up(sink->image->width, sink->tile_side) *
           (1 + wp_format_bytes(sink->image->format));
}

/* The pixel that fills a tile of the result, or NULL where that is not known to have just one. */
static inline const guint8 *wp_uniform_tile_color(const WpRowSink *sink, int column, int row)
{
    if (!sink->uniform_tiles)
        return NULL;
    const guint8 *record = sink->uniform_tiles + row * wp_uniform_tiles_pitch(sink) +
                           column * (1 + wp_format_bytes(sink->image->format));
    return *record ? record + 1 : NULL;
}

/* Whether each of the tiles that row `y` crosses is known to have one colour. */
static inline bool wp_uniform_tiles_fill_row(const WpRowSink *sink, int y)
{
    for (int x = 0; x < sink->image->width; x += sink->tile_side)
        if (!wp_uniform_tile_color(sink, x / sink->tile_side, y / sink->tile_side))
            return false;
    return true;
}
