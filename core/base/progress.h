/* How work tells how far it has come, and hears that it should stop. */
#pragma once

#include <gio/gio.h>

/* Either of the first two may be NULL. `progress` gets values from 0 to 1, on the calling thread.
 */
typedef struct {
    GCancellable *cancellable;
    void (*progress)(double fraction, void *data);
    void *data;
} WpMonitor;

/* A stretch of a progress bar. */
typedef struct {
    double from, to;
} WpProgress;

static inline WpProgress wp_progress_part(WpProgress whole, double from, double to)
{
    double length = whole.to - whole.from;
    WpProgress part = {whole.from + from * length, whole.from + to * length};
    return part;
}

/* One of `count` even parts. */
static inline WpProgress wp_progress_turn(WpProgress whole, double index, double count)
{
    return wp_progress_part(whole, index / count, (index + 1) / count);
}
