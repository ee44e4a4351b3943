/* A GPU that the resident engine holds, as a back end. */
#pragma once

#include "protocol.h"

/* Returns NULL and sets `error` where the engine says that there is no such GPU to be had. Returns
 * NULL without an error where no engine answers, or where CUDA is starting and `waits` is not set;
 * `is_starting` tells these apart. */
WpBackend *wp_client_open(const char *address, int index, bool waits, bool *is_starting,
                          GError **error);
