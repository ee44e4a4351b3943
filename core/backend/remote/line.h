/* A client's end of the connection to the engine, on which no wait is endless. */
#pragma once

#include "protocol.h"

typedef struct {
    GSocketConnection *connection;
    WpBackend *client; /* for its monitor, and for the pulse once it has a window */
    pid_t engine;      /* or 0 */
    int silence;       /* the seconds after which it has ended the engine; else 0 */
} WpLine;

/* Hands a cancellation to the engine, and the engine's progress to the monitor. */
void wp_line_relay(const WpLine *line);

/* These fail where the engine has gone or hangs, or still keeps a cancelled client waiting after a
 * second. The line is of no use then. */
bool wp_line_await(WpLine *line, GIOCondition condition);
bool wp_line_send(WpLine *line, const void *data, size_t bytes);
bool wp_line_receive(WpLine *line, void *data, size_t bytes);
