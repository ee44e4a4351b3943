/* An image that is still being read while a run takes it, and a result that is written while it is
 * still coming. One thread reads and then writes; another runs the recipe. Rows go top down. */
#pragma once

#include "image.h"

typedef struct {
    WpImage *result; /* in wp_result_format(); NULL if only to report */

    /* NULL, or the records of a WpSurveyFunc, which come with the first delivery. The result may
     * then lack the pixels of a tile that has one colour. */
    guint8 *survey;
    int tile_side;

    bool is_redone; /* after a fault: what was delivered before has been replaced */

    GMutex lock;
    GCond moved;
    int arrived, delivered;
    bool has_ended;
} WpRowStream;

/* It takes over `result`. A `tile_side` of 0 asks for every pixel. */
WpRowStream *wp_row_stream_new(WpImage *result, int tile_side);
void wp_row_stream_free(WpRowStream *stream);

/* For the thread that reads and writes. These return false where the run has ended short of that.
 */
bool wp_row_stream_arrive(WpRowStream *stream, int rows);
bool wp_row_stream_await_result(WpRowStream *stream, int rows);

/* Whether the first rows, or the run's end, came in time. */
bool wp_row_stream_await_news(WpRowStream *stream, gint64 microseconds);

/* For the threads that run. `stream` may be NULL. The first returns how many rows are there. */
int wp_row_stream_await_input(WpRowStream *stream, int rows);
void wp_row_stream_deliver(WpRowStream *stream, int rows);
void wp_row_stream_start_over(WpRowStream *stream);
void wp_row_stream_end(WpRowStream *stream);

/* The bytes of a row of the survey's records. */
static inline size_t wp_row_stream_survey_pitch(const WpRowStream *stream)
{
    return wp_divide_up(stream->result->width, stream->tile_side) *
           (1 + wp_format_bytes(stream->result->format));
}

/* The pixel that fills a tile of the result, or NULL where that is not known to have just one. */
static inline const guint8 *wp_row_stream_tile_color(const WpRowStream *stream, int column, int row)
{
    if (!stream->survey)
        return NULL;
    const guint8 *record = stream->survey + row * wp_row_stream_survey_pitch(stream) +
                           column * (1 + wp_format_bytes(stream->result->format));
    return *record ? record + 1 : NULL;
}
