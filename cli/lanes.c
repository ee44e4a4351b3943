#include "lanes.h"

#include <stdatomic.h>

enum { LANES = 4 };

/* Each lane keeps the GPU memory that it has used, so larger images all take the first. */
#define SMALL_PIXELS (8 << 20)

typedef struct {
    WpEngine *engine;
    GMutex lock;
} Lane;

struct WpLanes {
    Lane lanes[LANES];
    const WpRecipe *recipe;
    double start_share;
    atomic_uint turn;
};

WpLanes *wp_lanes_new(const char *home, const WpRecipe *recipe, guint files)
{
    WpLanes *lanes = g_new0(WpLanes, 1);
    lanes->recipe = recipe;
    lanes->start_share = 1.0 / MAX(files, 1);
    for (int i = 0; i < LANES; i++)
        lanes->lanes[i].engine = wp_engine_new(home);
    return lanes;
}

void wp_lanes_free(WpLanes *lanes)
{
    for (int i = 0; i < LANES; i++)
        wp_engine_free(lanes->lanes[i].engine);
    g_free(lanes);
}

bool wp_lanes_check_device(WpLanes *lanes, GError **error)
{
    const WpValue *device = &lanes->recipe->job.values[WP_JOB_DEVICE];
    return device->is_auto || device->number == WP_DEVICE_CPU ||
           wp_engine_gpu(lanes->lanes->engine, (int)device->number, error);
}

static Lane *take_lane(WpLanes *lanes, const WpImage *image)
{
    bool shares = (double)image->width * image->height <= SMALL_PIXELS &&
                  lanes->recipe->job.values[WP_JOB_MEMORY].is_auto;
    for (int i = 0; shares && i < LANES; i++)
        if (g_mutex_trylock(&lanes->lanes[i].lock))
            return &lanes->lanes[i];
    Lane *lane = &lanes->lanes[shares ? lanes->turn++ % LANES : 0];
    g_mutex_lock(&lane->lock);
    return lane;
}

WpResult *wp_lanes_run(WpLanes *lanes, const WpInput *input, GError **error)
{
    Lane *lane = take_lane(lanes, input->image);
    g_autoptr(GPtrArray) results = wp_run_batch(
        lane->engine, lanes->recipe, (WpBatch){input, 1, lanes->start_share}, NULL, error);
    g_mutex_unlock(&lane->lock);
    return results ? g_ptr_array_steal_index(results, 0) : NULL;
}
