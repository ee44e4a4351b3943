/* The engine's side of one client's requests. */
#pragma once

#include "protocol.h"

/* Returns once the client has gone, with all of its buffers released. Returns false as soon as the
 * GPU's context is broken, after telling the client. */
bool wp_dispatch_requests(GSocketConnection *client, WpBackend *gpu);
