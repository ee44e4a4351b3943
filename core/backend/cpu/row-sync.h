/* Keeps the CPU's kernels in step with a source and a sink: the first pass follows the reader, and
 * the writer follows the last. It serves filters, which touch pixels only through their rows' loads
 * and stores. */
#pragma once

#include <stdatomic.h>

#include "core/image/rows.h"

typedef struct {
    const WpRowSource *source;
    const WpRowSink *sink;
    const WpImage *input, *result; /* without a result, nothing goes to the sink */
    atomic_int *stored;            /* zeros: the pixels so far in each row of the result */
    atomic_int arrived;            /* as last heard */
    GMutex lock;
    int whole_rows, delivered;
} WpRowSync;

/* That of the tiles which this thread works on, or NULL. */
extern _Thread_local WpRowSync *wp_row_sync;

void wp_row_sync_count(WpRowSync *sync, int y, int count);

static inline void wp_row_sync_load(const WpView *view, int y)
{
    WpRowSync *sync = wp_row_sync;
    if (sync && view->pixels == sync->input->pixels && y >= sync->arrived)
        sync->arrived = wp_rows_fetch(sync->source, wp_image_rows(sync->input, y, 1));
}

static inline void wp_row_sync_store(const WpView *view, int y, int count)
{
    WpRowSync *sync = wp_row_sync;
    if (sync && sync->result && view->pixels == sync->result->pixels)
        wp_row_sync_count(sync, y, count);
}
