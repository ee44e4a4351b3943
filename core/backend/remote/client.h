/* A GPU that the resident engine holds, as a back end. */
#pragma once

#include "protocol.h"

/* Returns NULL and sets `error` where the engine says that there is no such GPU to be had. Returns
 * NULL without an error where no engine answers, or where CUDA is starting and `waits` is not set;
 * `is_starting` tells these apart. */
WpBackend *wp_client_open(const char *address, int index, bool waits, bool *is_starting,
                          GError **error);

/* For stubs.c. They do nothing after an error. Where the reply has more bytes, `answer` gets them.
 */
void wp_client_tell(WpBackend *self, WpRequest request, const void *attached);
WpReply wp_client_ask(WpBackend *self, WpRequest request, const void *attached, GByteArray *answer);
void wp_client_install_primitives(WpBackend *backend);
