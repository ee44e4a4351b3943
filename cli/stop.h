/* Signals that end the command. It leaves no half-written file, and ends by the signal itself,
 * since a shell's loop stops only then. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Before any other thread starts. */
bool wp_stop_watch_signals(GError **error);

/* While one is set, a signal calls it on another thread, and the command has a few seconds to
 * reach wp_stop_if_signalled(). Otherwise it ends at once. */
void wp_stop_set_handler(void (*handler)(void *data), void *data);

void wp_stop_if_signalled(void);
