#include "crew.h"

/* How far the threads may get ahead of a slow file, or of a slow reader of the report. */
enum { LEAD = 2 * WP_MAX_JOBS };

struct WpCrew {
    const WpWorkshop *workshop;
    GThreadPool *threads;
    guint begun, taken;
    GMutex lock;
    GCond finished;
    WpOutcome *waiting[LEAD];
};

static void work_on(void *item, void *data)
{
    WpCrew *crew = data;
    WpOutcome *outcome = wp_task_run(crew->workshop, item);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&crew->lock);
    crew->waiting[(outcome->item - wp_plan_item(crew->workshop->plan, 0)) % LEAD] = outcome;
    g_cond_signal(&crew->finished);
}

WpCrew *wp_crew_start(const WpWorkshop *workshop)
{
    WpCrew *crew = g_new0(WpCrew, 1);
    crew->workshop = workshop;
    crew->threads = g_thread_pool_new(work_on, crew, workshop->arguments->jobs, FALSE, NULL);
    return crew;
}

WpOutcome *wp_crew_next(WpCrew *crew)
{
    const WpPlan *plan = crew->workshop->plan;
    if (crew->taken == plan->items->len)
        return NULL;
    for (; crew->begun < MIN(plan->items->len, crew->taken + LEAD); crew->begun++)
        g_thread_pool_push(crew->threads, wp_plan_item(plan, crew->begun), NULL);

    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&crew->lock);
    WpOutcome **next = &crew->waiting[crew->taken++ % LEAD];
    while (!*next)
        g_cond_wait(&crew->finished, &crew->lock);
    return g_steal_pointer(next);
}

void wp_crew_free(WpCrew *crew)
{
    g_thread_pool_free(crew->threads, FALSE, TRUE);
    g_free(crew);
}
