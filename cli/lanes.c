#include "lanes.h"

#include <stdatomic.h>

#include "cpu/cpu.h"

/* For the images that are being filtered at once, as floats. Each lane keeps the GPU memory that it
 * has used, which is a few times its image. */
#define SHARED_BYTES (256 << 20)

typedef struct {
    WpEngine *engine;
    int threads; /* of its CPU */
    GMutex lock;
} Lane;

struct WpLanes {
    const WpRecipe *recipe;
    guint files;
    int count;
    atomic_uint turn;
    Lane lanes[];
};

WpLanes *wp_lanes_new(const char *home, const WpRecipe *recipe, int jobs, guint files)
{
    int count = recipe->job.values[WP_JOB_MEMORY].is_auto ? (int)CLAMP(files, 1, (guint)jobs) : 1;
    WpLanes *lanes = g_malloc0(sizeof *lanes + count * sizeof(Lane));
    lanes->recipe = recipe;
    lanes->files = files;
    lanes->count = count;
    for (int i = 0; i < count; i++)
        lanes->lanes[i].engine = wp_engine_new(home);
    return lanes;
}

void wp_lanes_free(WpLanes *lanes)
{
    for (int i = 0; i < lanes->count; i++)
        wp_engine_free(lanes->lanes[i].engine);
    g_free(lanes);
}

bool wp_lanes_check_device(WpLanes *lanes, GError **error)
{
    const WpValue *device = &lanes->recipe->job.values[WP_JOB_DEVICE];
    return device->is_auto || device->number == WP_DEVICE_CPU ||
           wp_engine_gpu(lanes->lanes->engine, (int)device->number, error);
}

static int count_usable(const WpLanes *lanes, const WpImage *image)
{
    WpView floats = wp_view_lanes(wp_image_view(image));
    return (int)CLAMP(SHARED_BYTES / wp_view_bytes(&floats), 1, (size_t)lanes->count);
}

static Lane *take_lane(WpLanes *lanes, int usable)
{
    for (int i = 0; i < usable; i++)
        if (g_mutex_trylock(&lanes->lanes[i].lock))
            return &lanes->lanes[i];
    Lane *lane = &lanes->lanes[lanes->turn++ % usable];
    g_mutex_lock(&lane->lock);
    return lane;
}

WpResult *wp_lanes_run(WpLanes *lanes, const WpRecipe *recipe, const WpInput *input, GError **error)
{
    int usable = count_usable(lanes, input->image);
    Lane *lane = take_lane(lanes, usable);

    /* The lanes share the cores, and all wait for the same start of CUDA. */
    int threads = wp_divide_up((int)g_get_num_processors(), usable);
    if (lane->threads != threads)
        wp_engine_set_cpu(lane->engine, wp_cpu_new(wp_cpu_best_kernels(), threads));
    lane->threads = threads;
    WpBatch batch = {input, 1, (double)usable / lanes->files};

    g_autoptr(GPtrArray) results = wp_run_batch(lane->engine, recipe, batch, NULL, error);
    g_mutex_unlock(&lane->lock);
    return results ? g_ptr_array_steal_index(results, 0) : NULL;
}
