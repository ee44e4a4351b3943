#include "processes.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char *read_status(pid_t process)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/status", process);
    char *status = NULL;
    return g_file_get_contents(path, &status, NULL, NULL) ? status : g_strdup("");
}

static pid_t find_child(pid_t parent, const char *name)
{
    g_autofree char *pattern = g_strdup_printf("Name:\t%s\n*\nPPid:\t%d\n*", name, parent);
    g_autoptr(GDir) all = g_dir_open("/proc", 0, NULL);
    for (const char *entry; parent && (entry = g_dir_read_name(all));) {
        pid_t process = (pid_t)g_ascii_strtoll(entry, NULL, 10);
        g_autofree char *status = process ? read_status(process) : NULL;
        if (status && g_pattern_match_simple(pattern, status) && !strstr(status, "(zombie)"))
            return process;
    }
    return 0;
}

pid_t find_plug_in(void)
{
    return find_child(getppid(), "warpaint");
}

pid_t find_keeper(void)
{
    return find_child(getppid(), "warpaint-keeper");
}

pid_t find_engine(void)
{
    return find_child(find_keeper(), "warpaint-engine");
}

void end_process(pid_t process)
{
    enum { POLL_MICROSECONDS = 2000, MAX_POLLS = 5000 };
    g_assert_cmpint(process, >, 1);
    g_assert_cmpint(kill(process, SIGKILL), ==, 0);
    for (int i = 0; i < MAX_POLLS && kill(process, 0) == 0; i++)
        g_usleep(POLL_MICROSECONDS);
}

double process_mebibytes(pid_t process, const char *field)
{
    g_autofree char *status = read_status(process);
    const char *found = strstr(status, field);
    return found ? g_ascii_strtod(found + strlen(field), NULL) / 1024 : 0;
}
