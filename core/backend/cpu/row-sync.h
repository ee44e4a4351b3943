/* Keeping the CPU's kernels in step with a stream: the first pass follows the reader, and the
 * writer follows the last. It serves filters, which touch pixels only through their rows' loads and
 * stores.
 */
#pragma once

#include <stdatomic.h>

#include "core/image/row-stream.h"

typedef struct {
    WpRowStream *stream;
    const void *source, *result; /* pixels; `result` may be NULL */
    atomic_int arrived;          /* as last heard */
    atomic_int *stored;          /* pixels, for each row */
    GMutex lock;
    int whole_rows;
} WpRowSync;

/* With `delivers`, the stream's result goes out as its rows fill. */
WpRowSync *wp_row_sync_new(WpRowStream *stream, const WpImage *source, bool delivers);
void wp_row_sync_free(WpRowSync *sync);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WpRowSync, wp_row_sync_free)

/* That of the tiles which this thread works on, or NULL. */
extern _Thread_local WpRowSync *wp_row_sync;

void wp_row_sync_count(WpRowSync *sync, int y, int count);

static inline void wp_row_sync_load(const WpView *view, int y)
{
    WpRowSync *sync = wp_row_sync;
    if (sync && view->pixels == sync->source && y >= sync->arrived)
        sync->arrived = wp_row_stream_await_input(sync->stream, y + 1);
}

static inline void wp_row_sync_store(const WpView *view, int y, int count)
{
    if (wp_row_sync && view->pixels == wp_row_sync->result)
        wp_row_sync_count(wp_row_sync, y, count);
}
