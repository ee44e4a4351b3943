/* Keeping the CPU's kernels in step with a flow: the first pass follows the reader, and the writer
 * follows the last. It serves filters, which touch pixels only through their rows' loads and
 * stores.
 */
#pragma once

#include <stdatomic.h>

#include "flow.h"

typedef struct {
    WpFlow *flow;
    const void *source, *result; /* pixels; `result` may be NULL */
    atomic_int arrived;          /* as last heard */
    atomic_int *stored;          /* pixels, for each row */
    GMutex lock;
    int whole_rows;
} WpFollower;

/* With `delivers`, the flow's result goes out as its rows fill. */
WpFollower *wp_follower_new(WpFlow *flow, const WpImage *source, bool delivers);
void wp_follower_free(WpFollower *follower);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WpFollower, wp_follower_free)

/* That of the tiles which this thread works on, or NULL. */
extern _Thread_local WpFollower *wp_follower;

void wp_follower_count(WpFollower *follower, int y, int count);

static inline void wp_follow_load(const WpView *view, int y)
{
    WpFollower *follower = wp_follower;
    if (follower && view->pixels == follower->source && y >= follower->arrived)
        follower->arrived = wp_flow_await_input(follower->flow, y + 1);
}

static inline void wp_follow_store(const WpView *view, int y, int count)
{
    if (wp_follower && view->pixels == wp_follower->result)
        wp_follower_count(wp_follower, y, count);
}
