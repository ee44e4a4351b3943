#include "watch.h"

static WpBackend working;
static MemoryWatch watch;

static void *watched_alloc(WpBackend *self, size_t bytes)
{
    void *pixels = working.alloc(self, bytes);
    watch.used += pixels ? bytes : 0;
    watch.peak = MAX(watch.peak, watch.used);
    return pixels;
}

static void watched_release(WpBackend *self, void *pixels, size_t bytes)
{
    watch.used -= bytes;
    working.release(self, pixels, bytes);
}

MemoryWatch *watch_memory(WpBackend *backend)
{
    working = *backend;
    watch = (MemoryWatch){0};
    backend->alloc = watched_alloc;
    backend->release = watched_release;
    return &watch;
}
