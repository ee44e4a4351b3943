#include "row-sync.h"

/* Each delivery wakes the writer. */
enum { ROWS_A_DELIVERY = 64 };

_Thread_local WpRowSync *wp_row_sync;

WpRowSync *wp_row_sync_new(WpRowStream *stream, const WpImage *source, bool delivers)
{
    WpRowSync *sync = g_new0(WpRowSync, 1);
    sync->stream = stream;
    sync->source = source->pixels;
    sync->result = delivers && stream->result ? stream->result->pixels : NULL;
    sync->stored = g_new0(atomic_int, source->height);
    g_mutex_init(&sync->lock);
    return sync;
}

void wp_row_sync_free(WpRowSync *sync)
{
    g_mutex_clear(&sync->lock);
    g_free(sync->stored);
    g_free(sync);
}

/* A row that fills twice has had a second pass, as where an FFT has met a NaN. */
void wp_row_sync_count(WpRowSync *sync, int y, int count)
{
    const WpImage *result = sync->stream->result;
    int stored = atomic_fetch_add(&sync->stored[y], count) + count;
    if (stored < result->width)
        return;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&sync->lock);
    if (stored > result->width)
        wp_row_stream_start_over(sync->stream);
    int before = sync->whole_rows;
    while (sync->whole_rows < result->height && sync->stored[sync->whole_rows] >= result->width)
        sync->whole_rows++;
    if (sync->whole_rows / ROWS_A_DELIVERY > before / ROWS_A_DELIVERY)
        wp_row_stream_deliver(sync->stream, sync->whole_rows);
}
