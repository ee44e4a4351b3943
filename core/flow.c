#include "flow.h"

WpFlow *wp_flow_new(WpImage *result, int tile_side)
{
    WpFlow *flow = g_new(WpFlow, 1);
    *flow = (WpFlow){.result = result, .tile_side = tile_side};
    if (result && tile_side)
        flow->survey =
            g_malloc_n(wp_flow_survey_pitch(flow), wp_divide_up(result->height, tile_side));
    g_mutex_init(&flow->lock);
    g_cond_init(&flow->moved);
    return flow;
}

void wp_flow_free(WpFlow *flow)
{
    if (!flow)
        return;
    wp_image_free(flow->result);
    g_free(flow->survey);
    g_mutex_clear(&flow->lock);
    g_cond_clear(&flow->moved);
    g_free(flow);
}

/* The other thread is woken after the lock is free, or it would wake only to wait for that. */
static bool advance(WpFlow *flow, int *count, int rows)
{
    g_mutex_lock(&flow->lock);
    *count = MAX(*count, rows);
    bool goes_on = !flow->has_ended;
    g_mutex_unlock(&flow->lock);
    g_cond_broadcast(&flow->moved);
    return goes_on;
}

static int await(WpFlow *flow, const int *count, int rows)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&flow->lock);
    while (*count < rows && !flow->has_ended)
        g_cond_wait(&flow->moved, &flow->lock);
    return *count;
}

bool wp_flow_arrive(WpFlow *flow, int rows)
{
    return advance(flow, &flow->arrived, rows);
}

bool wp_flow_await_result(WpFlow *flow, int rows)
{
    return await(flow, &flow->delivered, rows) >= rows;
}

bool wp_flow_await_news(WpFlow *flow, gint64 microseconds)
{
    gint64 end = g_get_monotonic_time() + microseconds;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&flow->lock);
    while (!flow->delivered && !flow->has_ended)
        if (!g_cond_wait_until(&flow->moved, &flow->lock, end))
            return false;
    return true;
}

int wp_flow_await_input(WpFlow *flow, int rows)
{
    return flow ? await(flow, &flow->arrived, rows) : rows;
}

void wp_flow_deliver(WpFlow *flow, int rows)
{
    if (flow)
        advance(flow, &flow->delivered, rows);
}

void wp_flow_start_over(WpFlow *flow)
{
    if (flow && flow->delivered)
        flow->is_redone = true;
}

void wp_flow_end(WpFlow *flow)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&flow->lock);
    flow->has_ended = true;
    g_cond_broadcast(&flow->moved);
}
