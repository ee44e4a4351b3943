/* The CPU back end: threads that share out the tiles of an image. */
#pragma once

#include "follow.h"
#include "kernels.h"

WpBackend *wp_cpu_new(const WpCpuKernels *kernels, int threads);

/* How many threads' worth of work the back end does. */
double wp_cpu_speedup(WpBackend *backend);

/* Until it is set to NULL again. */
void wp_cpu_set_follower(WpBackend *backend, WpFollower *follower);

typedef struct {
    int width, height;           /* of the whole area */
    int tile_width, tile_height; /* at most */
    size_t scratch_floats;       /* for each thread */
    void (*run)(const void *task, WpRect tile, float *scratch);
    const void *task;
} WpTiling;

/* Returns when every tile is done, or the job is cancelled. */
void wp_cpu_run_tiles(WpBackend *backend, WpTiling tiling);

/* For the code of maths/team.h. A team's number comes as its tile's `x`. */
static inline void wp_cpu_run_teams(WpBackend *backend, int count, size_t scratch_bytes,
                                    void (*run)(const void *task, WpRect team, float *scratch),
                                    const void *task)
{
    if (count > 0)
        wp_cpu_run_tiles(backend,
                         (WpTiling){count, 1, 1, 1, scratch_bytes / sizeof(float), run, task});
}
