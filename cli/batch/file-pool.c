#include "file-pool.h"

#include "cli/stop.h"

/* How far the threads may get ahead of a slow file, or of a slow reader of the report. */
enum { LEAD = 2 * WP_MAX_JOBS };

struct WpFilePool {
    const WpBatchContext *context;
    GPtrArray *threads;
    guint begun, taken;
    bool is_stopped;
    GMutex lock;
    GCond may_begin, finished;
    WpOutcome *waiting[LEAD];
};

static void *work(void *data)
{
    WpFilePool *pool = data;
    const WpFileList *list = pool->context->list;
    g_mutex_lock(&pool->lock);
    while (!pool->is_stopped && pool->begun < list->items->len) {
        if (pool->begun == pool->taken + LEAD) {
            g_cond_wait(&pool->may_begin, &pool->lock);
            continue;
        }
        guint index = pool->begun++;
        g_mutex_unlock(&pool->lock);
        WpOutcome *outcome = wp_file_job_run(pool->context, wp_file_list_item(list, index));
        g_mutex_lock(&pool->lock);
        if (index >= pool->taken)
            pool->waiting[index % LEAD] = outcome;
        else /* it has been given up */
            wp_outcome_free(outcome);
        g_cond_signal(&pool->finished);
    }
    g_mutex_unlock(&pool->lock);
    return NULL;
}

static void stop(void *data)
{
    WpFilePool *pool = data;
    wp_file_list_close(pool->context->list);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&pool->lock);
    pool->is_stopped = true;
    g_cond_signal(&pool->finished);
}

/* It makes do with as many threads as the system grants. */
WpFilePool *wp_file_pool_start(const WpBatchContext *context, GError **error)
{
    g_autoptr(WpFilePool) pool = g_new0(WpFilePool, 1);
    pool->context = context;
    pool->threads = g_ptr_array_new();
    wp_stop_set_handler(stop, pool);
    for (guint i = 0; i < MIN((guint)context->arguments->jobs, context->list->items->len); i++) {
        GThread *thread = g_thread_try_new("file", work, pool, i == 0 ? error : NULL);
        if (!thread)
            break;
        g_ptr_array_add(pool->threads, thread);
    }
    return pool->threads->len > 0 ? g_steal_pointer(&pool) : NULL;
}

bool wp_file_pool_await(WpFilePool *pool, gint64 microseconds)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&pool->lock);
    gint64 end = g_get_monotonic_time() + microseconds;
    while (!pool->waiting[pool->taken % LEAD] && !pool->is_stopped)
        if (!g_cond_wait_until(&pool->finished, &pool->lock, end))
            return false;
    return true;
}

WpOutcome *wp_file_pool_next(WpFilePool *pool)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&pool->lock);
    const WpItem *item = wp_file_list_item(pool->context->list, pool->taken);
    WpOutcome **next = &pool->waiting[pool->taken % LEAD];
    while (!*next && (!pool->is_stopped || item->is_published))
        g_cond_wait(&pool->finished, &pool->lock);
    pool->taken++;
    g_cond_broadcast(&pool->may_begin);
    return *next ? g_steal_pointer(next) : wp_file_job_give_up(item);
}

void wp_file_pool_free(WpFilePool *pool)
{
    wp_stop_if_signalled();
    wp_stop_set_handler(NULL, NULL);
    for (guint i = 0; i < pool->threads->len; i++)
        g_thread_join(pool->threads->pdata[i]);
    g_ptr_array_unref(pool->threads);
    g_free(pool);
}
