/* Warpaint's processes under the GIMP that runs the tests. */
#pragma once

#include <glib.h>
#include <sys/types.h>

/* These are 0 where there is none. */
pid_t find_plug_in(void);
pid_t find_keeper(void);
pid_t find_engine(void);

/* Kills it, and waits until it is gone. */
void end_process(pid_t process);

/* A field of /proc/PID/status, such as "VmRSS:". It is 0 where the process is gone. */
double process_mebibytes(pid_t process, const char *field);
