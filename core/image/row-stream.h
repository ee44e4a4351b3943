/* A source and a sink of rows between two threads: one reads and then writes, and the other runs
 * the recipe meanwhile. */
#pragma once

#include "rows.h"

typedef struct {
    WpRowSource source;
    WpRowSink sink; /* it has no image if only to report */
    bool is_redone; /* after a fault: what was delivered before has been replaced */

    GMutex lock;
    GCond moved;
    int arrived, delivered;
    bool has_ended;
} WpRowStream;

/* It takes over `result`. A `tile_side` of 0 asks for every pixel. */
WpRowStream *wp_row_stream_new(WpImage *result, int tile_side);
void wp_row_stream_free(WpRowStream *stream);

/* For the thread that reads and writes. They return false where the run has ended before. */
bool wp_row_stream_arrive(WpRowStream *stream, int rows);
bool wp_row_stream_await_result(WpRowStream *stream, int rows);

/* Whether the first rows, or the run's end, came in time. */
bool wp_row_stream_await_news(WpRowStream *stream, gint64 microseconds);

/* For the thread that runs. */
void wp_row_stream_end(WpRowStream *stream);
