#include "memory-budget.h"

#include <glib/gi18n-lib.h>
#include <math.h>
#include <sys/resource.h>

#include "cgroup.h"
#include "error.h"

/* Asking takes longer than a small job. */
#define NOTABLE_BYTES (64.0 * (1 << 20))

/* The number after `label` in one of the kernel's files, or NAN. */
static double read_number(const char *path, const char *label)
{
    g_autofree char *text = NULL;
    const char *found = g_file_get_contents(path, &text, NULL, NULL) ? strstr(text, label) : NULL;
    char *end = NULL;
    double number = found ? g_ascii_strtod(found + strlen(label), &end) : NAN;
    return found && end > found + strlen(label) ? number : NAN;
}

static double held_bytes(void)
{
    return fmax(0, 1024 * read_number("/proc/self/status", "RssAnon:"));
}

/* fmin() passes over what cannot be read. */
double wp_memory_capacity(void)
{
    struct rlimit space = {RLIM_INFINITY, RLIM_INFINITY};
    getrlimit(RLIMIT_AS, &space);
    double spare = 1024 * (read_number("/proc/meminfo", "MemAvailable:") +
                           read_number("/proc/meminfo", "SwapFree:"));
    return fmin(fmin(held_bytes() + spare, (double)space.rlim_cur), wp_cgroup_bytes("/"));
}

bool wp_memory_can_hold(double bytes, GError **error)
{
    double most = bytes < NOTABLE_BYTES ? INFINITY : wp_memory_capacity();
    if (bytes <= most)
        return true;
    g_autofree char *needed = g_format_size_full((guint64)bytes, G_FORMAT_SIZE_IEC_UNITS);
    g_autofree char *free = g_format_size_full((guint64)most, G_FORMAT_SIZE_IEC_UNITS);
    g_set_error(error, WP_ERROR, WP_ERROR_MEMORY,
                _("This job needs at least %s of memory, and only %s is available"), needed, free);
    return false;
}

bool wp_memory_can_add(double bytes, GError **error)
{
    return bytes < NOTABLE_BYTES || wp_memory_can_hold(held_bytes() + bytes, error);
}
