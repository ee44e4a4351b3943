/* What a back end holds, seen through its table. */
#pragma once

#include "core/backend/backend.h"

typedef struct {
    size_t used, peak; /* bytes */
} MemoryWatch;

/* It counts from now on. There is one watch in a process. */
MemoryWatch *watch_memory(WpBackend *backend);
