#include "line.h"

#include <errno.h>
#include <signal.h>
#include <sys/socket.h>

enum { SLICE_MILLISECONDS = 20, CANCELLED_SLICES = 50 };

/* Starting CUDA, or compiling for a card that is newer than the build, gives no signs of life. */
static int seconds_of_patience(void)
{
    enum { USUAL = 30, MOST = 86400 };
    const char *text = g_getenv("WARPAINT_ENGINE_TIMEOUT");
    gint64 seconds = USUAL;
    if (text)
        g_ascii_string_to_signed(text, 10, 1, MOST, &seconds, NULL);
    return (int)seconds;
}

static bool is_cancelled(const WpLine *line)
{
    return g_cancellable_is_cancelled(line->client->monitor.cancellable);
}

void wp_line_relay(const WpLine *line)
{
    WpPulse *pulse = wp_pulse_of(line->client);
    const WpMonitor *monitor = &line->client->monitor;
    if (pulse && monitor->progress)
        monitor->progress(pulse->progress, monitor->data);
    if (pulse)
        pulse->is_cancelled = is_cancelled(line);
}

static unsigned count_beats(const WpLine *line)
{
    const WpPulse *pulse = wp_pulse_of(line->client);
    return pulse ? pulse->beats : 0;
}

/* It counts slices and not time, which also passes while both programs are stopped. */
bool wp_line_await(WpLine *line, GIOCondition condition)
{
    GSocket *socket = g_socket_connection_get_socket(line->connection);
    unsigned beats = count_beats(line);
    for (int silent = 0, cancelled = 0; cancelled < CANCELLED_SLICES;) {
        if (g_socket_condition_timed_wait(socket, condition, (gint64)SLICE_MILLISECONDS * 1000,
                                          NULL, NULL))
            return true;
        wp_line_relay(line);
        cancelled += is_cancelled(line);
        silent = beats == count_beats(line) ? silent + 1 : 0;
        beats = count_beats(line);
        if (silent * SLICE_MILLISECONDS < seconds_of_patience() * 1000)
            continue;
        line->silence = seconds_of_patience();
        if (line->engine) /* it still holds the connection, so the number is no other's */
            kill(line->engine, SIGKILL);
        break;
    }
    return false;
}

static bool move(WpLine *line, guint8 *data, size_t bytes, GIOCondition way)
{
    int file = g_socket_get_fd(g_socket_connection_get_socket(line->connection));
    while (bytes > 0) {
        ssize_t moved = way == G_IO_IN ? recv(file, data, bytes, MSG_DONTWAIT)
                                       : send(file, data, bytes, MSG_DONTWAIT | MSG_NOSIGNAL);
        if (moved == 0 || (moved < 0 && (errno != EAGAIN || !wp_line_await(line, way))))
            return false;
        data += MAX(moved, 0);
        bytes -= MAX(moved, 0);
    }
    return true;
}

bool wp_line_send(WpLine *line, const void *data, size_t bytes)
{
    return move(line, (guint8 *)data, bytes, G_IO_OUT);
}

bool wp_line_receive(WpLine *line, void *data, size_t bytes)
{
    return move(line, data, bytes, G_IO_IN);
}
