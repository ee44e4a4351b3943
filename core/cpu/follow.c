#include "follow.h"

/* Each delivery wakes the writer. */
enum { ROWS_A_DELIVERY = 64 };

_Thread_local WpFollower *wp_follower;

WpFollower *wp_follower_new(WpFlow *flow, const WpImage *source, bool delivers)
{
    WpFollower *follower = g_new0(WpFollower, 1);
    follower->flow = flow;
    follower->source = source->pixels;
    follower->result = delivers && flow->result ? flow->result->pixels : NULL;
    follower->stored = g_new0(atomic_int, source->height);
    g_mutex_init(&follower->lock);
    return follower;
}

void wp_follower_free(WpFollower *follower)
{
    g_mutex_clear(&follower->lock);
    g_free(follower->stored);
    g_free(follower);
}

/* A row that fills twice has had a second pass, as where an FFT has met a NaN. */
void wp_follower_count(WpFollower *follower, int y, int count)
{
    const WpImage *result = follower->flow->result;
    int stored = atomic_fetch_add(&follower->stored[y], count) + count;
    if (stored < result->width)
        return;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&follower->lock);
    if (stored > result->width)
        wp_flow_start_over(follower->flow);
    int before = follower->whole_rows;
    while (follower->whole_rows < result->height &&
           follower->stored[follower->whole_rows] >= result->width)
        follower->whole_rows++;
    if (follower->whole_rows / ROWS_A_DELIVERY > before / ROWS_A_DELIVERY)
        wp_flow_deliver(follower->flow, follower->whole_rows);
}
