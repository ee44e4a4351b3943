#include "crew.h"

#include "stop.h"

/* How far the threads may get ahead of a slow file, or of a slow reader of the report. */
enum { LEAD = 2 * WP_MAX_JOBS };

struct WpCrew {
    const WpWorkshop *workshop;
    GPtrArray *threads;
    guint begun, taken;
    bool is_stopped;
    GMutex lock;
    GCond may_begin, finished;
    WpOutcome *waiting[LEAD];
};

static void *work(void *data)
{
    WpCrew *crew = data;
    const WpPlan *plan = crew->workshop->plan;
    g_mutex_lock(&crew->lock);
    while (!crew->is_stopped && crew->begun < plan->items->len) {
        if (crew->begun == crew->taken + LEAD) {
            g_cond_wait(&crew->may_begin, &crew->lock);
            continue;
        }
        guint index = crew->begun++;
        g_mutex_unlock(&crew->lock);
        WpOutcome *outcome = wp_task_run(crew->workshop, wp_plan_item(plan, index));
        g_mutex_lock(&crew->lock);
        if (index >= crew->taken)
            crew->waiting[index % LEAD] = outcome;
        else /* it has been given up */
            wp_outcome_free(outcome);
        g_cond_signal(&crew->finished);
    }
    g_mutex_unlock(&crew->lock);
    return NULL;
}

static void stop(void *data)
{
    WpCrew *crew = data;
    wp_plan_close(crew->workshop->plan);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&crew->lock);
    crew->is_stopped = true;
    g_cond_signal(&crew->finished);
}

/* It makes do with as many threads as the system grants. */
WpCrew *wp_crew_start(const WpWorkshop *workshop, GError **error)
{
    g_autoptr(WpCrew) crew = g_new0(WpCrew, 1);
    crew->workshop = workshop;
    crew->threads = g_ptr_array_new();
    wp_stop_set_handler(stop, crew);
    for (guint i = 0; i < MIN((guint)workshop->arguments->jobs, workshop->plan->items->len); i++) {
        GThread *thread = g_thread_try_new("file", work, crew, i == 0 ? error : NULL);
        if (!thread)
            break;
        g_ptr_array_add(crew->threads, thread);
    }
    return crew->threads->len > 0 ? g_steal_pointer(&crew) : NULL;
}

WpOutcome *wp_crew_next(WpCrew *crew)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&crew->lock);
    const WpItem *item = wp_plan_item(crew->workshop->plan, crew->taken);
    WpOutcome **next = &crew->waiting[crew->taken % LEAD];
    while (!*next && (!crew->is_stopped || item->is_published))
        g_cond_wait(&crew->finished, &crew->lock);
    crew->taken++;
    g_cond_broadcast(&crew->may_begin);
    return *next ? g_steal_pointer(next) : wp_task_give_up(item);
}

void wp_crew_free(WpCrew *crew)
{
    wp_stop_if_signalled();
    wp_stop_set_handler(NULL, NULL);
    for (guint i = 0; i < crew->threads->len; i++)
        g_thread_join(crew->threads->pdata[i]);
    g_ptr_array_unref(crew->threads);
    g_free(crew);
}
