/* The CPU back end: threads that share out the tiles of an image. */
#pragma once

#include "kernels.h"
#include "row-sync.h"

WpBackend *wp_cpu_new(const WpCpuKernels *kernels, int threads);

void wp_cpu_run(WpBackend *self, const WpTask *task);

/* Until the next call it uses no more than these. 0 lifts that. */
void wp_cpu_limit_threads(WpBackend *backend, int threads);
int wp_cpu_threads(WpBackend *backend);

/* Calls `run` on this thread, and meanwhile on as many more as the system grants. */
void wp_cpu_run_together(WpBackend *backend, int threads, void (*run)(void *data, bool is_caller),
                         void *data);

/* How many threads' worth of work the back end does. */
double wp_cpu_speedup(WpBackend *backend);

/* Until it is set to NULL again. */
void wp_cpu_set_row_sync(WpBackend *backend, WpRowSync *sync);

typedef struct {
    int width, height;           /* of the whole area */
    int tile_width, tile_height; /* at most */
    size_t scratch_floats;       /* for each thread */
    void (*run)(const void *pass, WpRect tile, float *scratch);
    const void *pass;
} WpTiling;

/* Returns when every tile is done, or the job is cancelled. */
void wp_cpu_run_tiles(WpBackend *backend, WpTiling tiling);

/* For the code of maths/team.h. A team's number comes as its tile's `x`. */
static inline void wp_cpu_run_teams(WpBackend *backend, int count, size_t scratch_bytes,
                                    void (*run)(const void *pass, WpRect team, float *scratch),
                                    const void *pass)
{
    if (count > 0)
        wp_cpu_run_tiles(backend,
                         (WpTiling){count, 1, 1, 1, scratch_bytes / sizeof(float), run, pass});
}
