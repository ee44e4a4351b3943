/* A GPU that the resident engine holds, as a back end. */
#pragma once

#include "protocol.h"

/* Returns NULL and sets `error` where the engine says that there is no such GPU to be had, or
 * hangs, or the wait is cancelled. Returns NULL without an error where there is no engine, or where
 * CUDA is starting and `hello` does not wait; `is_starting` tells these apart. */
WpBackend *wp_client_open(const char *address, WpHello hello, GCancellable *cancellable,
                          bool *is_starting, GError **error);
