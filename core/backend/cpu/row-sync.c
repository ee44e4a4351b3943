#include "row-sync.h"

/* Each delivery wakes the writer. */
enum { ROWS_A_DELIVERY = 64 };

_Thread_local WpRowSync *wp_row_sync;

/* A row that fills twice has had a second pass, as where an FFT has met a NaN. */
void wp_row_sync_count(WpRowSync *sync, int y, int count)
{
    const WpImage *result = sync->result;
    int stored = atomic_fetch_add(&sync->stored[y], count) + count;
    if (stored < result->width)
        return;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&sync->lock);
    if (stored > result->width && y < sync->delivered)
        wp_rows_store(sync->sink, wp_image_rows(result, y, 1));
    while (sync->whole_rows < result->height && sync->stored[sync->whole_rows] >= result->width)
        sync->whole_rows++;
    if (sync->whole_rows / ROWS_A_DELIVERY > sync->delivered / ROWS_A_DELIVERY) {
        wp_rows_store(sync->sink,
                      wp_image_rows(result, sync->delivered, sync->whole_rows - sync->delivered));
        sync->delivered = sync->whole_rows;
    }
}
