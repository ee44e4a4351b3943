#include "tile-wait.h"

#include <glib.h>
#include <poll.h>
#include <sched.h>

/* libgimpbase exports these two, but installs no header for them. */
typedef gboolean WireReader(GIOChannel *channel, guint8 *bytes, gsize count, void *data);
WireReader gimp_wire_read;
void gimp_wire_set_reader(WireReader *reader);

/* Longer than a tile takes. After that GIMP is busy with something else. */
enum { SPIN_MICROSECONDS = 500 };

static WpIdleWork pending;
static bool is_due;

static void do_idle_work(void)
{
    if (pending.run)
        pending.run(pending.data);
    pending.run = NULL;
}

static gboolean read_bytes(GIOChannel *channel, guint8 *bytes, gsize count, void *data)
{
    struct pollfd pipe = {g_io_channel_unix_get_fd(channel), POLLIN, 0};
    gint64 end = g_get_monotonic_time() + SPIN_MICROSECONDS;
    while (poll(&pipe, 1, 0) == 0 && g_get_monotonic_time() < end) {
        if (is_due && pending.run)
            do_idle_work();
        else
            sched_yield(); /* GIMP may be waiting for this very core */
    }
    is_due = true;
    gimp_wire_set_reader(NULL);
    gboolean is_read = gimp_wire_read(channel, bytes, count, data);
    gimp_wire_set_reader(read_bytes);
    return is_read;
}

void wp_tile_wait_begin(WpIdleWork idle, bool lets_one_pass)
{
    pending = idle;
    is_due = !lets_one_pass;
    gimp_wire_set_reader(read_bytes);
}

void wp_tile_wait_end(void)
{
    gimp_wire_set_reader(NULL);
    do_idle_work();
}
