/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): for CPU_COUNT() */
#define _GNU_SOURCE

#include "processors.h"

#include <glib.h>
#include <math.h>
#include <sched.h>

#include "cgroup.h"

/* g_get_num_processors() heeds the affinity only from GLib 2.78 on. */
int wp_usable_processors(void)
{
    cpu_set_t allowed;
    int count = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed)
                                                                    : (int)g_get_num_processors();
    return (int)fmin(count, ceil(wp_cgroup_processors("/")));
}
