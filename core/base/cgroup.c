#include "cgroup.h"

#include <glib.h>
#include <math.h>

/* A word of a file as a number. "max", -1 and a missing file all mean no limit, and give NAN. */
static double read_limit(const char *folder, const char *name, guint index)
{
    g_autofree char *path = g_build_filename(folder, name, NULL), *text = NULL;
    g_auto(GStrv) words =
        g_file_get_contents(path, &text, NULL, NULL) ? g_strsplit(text, " ", -1) : NULL;
    double number = words && index < g_strv_length(words) ? g_ascii_strtod(words[index], NULL) : 0;
    return number > 0 ? number : NAN;
}

/* Each reads the files of version 2 and of version 1. fmin() passes over a NAN. */
static double bytes_of(const char *group)
{
    return fmin(read_limit(group, "memory.max", 0), read_limit(group, "memory.limit_in_bytes", 0));
}

static double processors_of(const char *group)
{
    return fmin(read_limit(group, "cpu.max", 0) / read_limit(group, "cpu.max", 1),
                read_limit(group, "cpu.cfs_quota_us", 0) /
                    read_limit(group, "cpu.cfs_period_us", 0));
}

static double tightest(const char *root, const char *controller, double (*limit_of)(const char *))
{
    g_autofree char *list = g_build_filename(root, "proc/self/cgroup", NULL), *text = NULL;
    g_auto(GStrv) lines =
        g_strsplit(g_file_get_contents(list, &text, NULL, NULL) ? text : "", "\n", -1);
    double least = INFINITY;
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) fields = g_strsplit(*line, ":", 3); /* ID:CONTROLLERS:PATH */
        if (g_strv_length(fields) < 3)
            continue;
        g_auto(GStrv) controllers = g_strsplit(fields[1], ",", -1);
        if (*controllers && !g_strv_contains((const char *const *)controllers, controller))
            continue;
        for (char *end = strchr(fields[2], '\0'); end; end = strrchr(fields[2], '/')) {
            *end = '\0';
            g_autofree char *group =
                g_build_filename(root, "sys/fs/cgroup", fields[1], fields[2], NULL);
            least = fmin(least, limit_of(group));
        }
    }
    return least;
}

double wp_cgroup_bytes(const char *root)
{
    return tightest(root, "memory", bytes_of);
}

double wp_cgroup_processors(const char *root)
{
    return tightest(root, "cpu", processors_of);
}
