/* Which back end gets some work, and what follows a fault on the GPU. Work that exceeds its memory
 * goes in tiles. With device=auto the CPU takes over instead where it is faster, or the GPU fails.
 */
#pragma once

#include "cost.h"
#include "devices.h"

typedef struct {
    WpDevices *devices;
    /* After a failure it must leave nothing on the back end, unless it was cancelled. */
    bool (*run)(void *data, WpBackend *backend, GError **error);
    bool (*prefers_gpu)(void *data, WpBackend *gpu, WpGpuState state); /* `gpu` may be NULL */
    void *data;

    GError *cause;   /* why device=auto has left the GPU, or NULL; the caller frees it */
    bool is_refused; /* the GPU will not open, so it is not asked again */
    bool is_recovery;
} WpAttempt;

bool wp_attempt_run(WpAttempt *attempt, const WpOptions *job, GCancellable *cancellable,
                    GError **error);

/* Gives a result of that run its notice, where device=auto has left it to the CPU. */
void wp_attempt_explain(const WpAttempt *attempt, WpResult *result);
