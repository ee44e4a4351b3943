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
} WpFlow;

/* It takes over `result`. A `tile_side` of 0 asks for every pixel. */
WpFlow *wp_flow_new(WpImage *result, int tile_side);
void wp_flow_free(WpFlow *flow);

/* For the thread that reads and writes. These return false where the run has ended short of that.
 */
bool wp_flow_arrive(WpFlow *flow, int rows);
bool wp_flow_await_result(WpFlow *flow, int rows);

/* Whether the first rows, or the run's end, came in time. */
bool wp_flow_await_news(WpFlow *flow, gint64 microseconds);

/* For the threads that run. `flow` may be NULL. The first returns how many rows are there. */
int wp_flow_await_input(WpFlow *flow, int rows);
void wp_flow_deliver(WpFlow *flow, int rows);
void wp_flow_start_over(WpFlow *flow);
void wp_flow_end(WpFlow *flow);

/* The bytes of a row of the survey's records. */
static inline size_t wp_flow_survey_pitch(const WpFlow *flow)
{
    return wp_divide_up(flow->result->width, flow->tile_side) *
           (1 + wp_format_bytes(flow->result->format));
}

/* The pixel that fills a tile of the result, or NULL where that is not known to have just one. */
static inline const guint8 *wp_flow_tile_color(const WpFlow *flow, int column, int row)
{
    if (!flow->survey)
        return NULL;
    const guint8 *record = flow->survey + row * wp_flow_survey_pitch(flow) +
                           column * (1 + wp_format_bytes(flow->result->format));
    return *record ? record + 1 : NULL;
}
