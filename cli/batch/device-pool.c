#include "device-pool.h"

#include <stdatomic.h>

#include "core/backend/cpu/cpu.h"
#include "core/base/processors.h"

/* For the images that are being filtered at once, as floats. Each slot keeps the GPU memory that it
 * has used, which is a few times its image. */
#define SHARED_BYTES (256 << 20)

/* The slots share one such amount of pinned memory, since pinning takes time. */
enum { WINDOWS_BYTES = 128 << 20, SMALLEST_WINDOW = 4 << 20 };

typedef struct {
    WpDevices *devices;
    int threads; /* of its CPU */
    GMutex lock;
    _Atomic double computed; /* files, with a part of the one that runs */
    int runs;
} Slot;

struct WpDevicePool {
    const WpRecipe *recipe;
    guint files;
    int count, threads;
    atomic_uint turn;
    Slot slots[];
};

WpDevicePool *wp_device_pool_new(const char *install_dir, const WpRecipe *recipe, int jobs,
                                 guint files)
{
    int count = recipe->job.values[WP_JOB_MEMORY].is_auto ? (int)CLAMP(files, 1, (guint)jobs) : 1;
    WpDevicePool *pool = g_malloc0(sizeof *pool + count * sizeof(Slot));
    pool->recipe = recipe;
    pool->files = files;
    pool->count = count;
    pool->threads = wp_usable_processors();
    if (!recipe->job.values[WP_JOB_THREADS].is_auto)
        pool->threads = MIN(pool->threads, wp_options_int(&recipe->job, WP_JOB_THREADS));
    for (int i = 0; i < count; i++) {
        pool->slots[i].devices = wp_devices_new(install_dir);
        wp_devices_set_window(pool->slots[i].devices,
                              CLAMP(WINDOWS_BYTES / count, SMALLEST_WINDOW, WP_WINDOW_BYTES));
    }
    return pool;
}

void wp_device_pool_free(WpDevicePool *pool)
{
    for (int i = 0; i < pool->count; i++)
        wp_devices_free(pool->slots[i].devices);
    g_free(pool);
}

bool wp_device_pool_check_device(WpDevicePool *pool, GError **error)
{
    const WpValue *device = &pool->recipe->job.values[WP_JOB_DEVICE];
    return device->is_auto || device->number == WP_DEVICE_CPU ||
           wp_devices_gpu(pool->slots->devices, (int)device->number, error);
}

static int count_usable(const WpDevicePool *pool, const WpImage *image)
{
    WpView floats = wp_view_lanes(wp_image_view(image));
    return (int)CLAMP(SHARED_BYTES / wp_view_bytes(&floats), 1, (size_t)pool->count);
}

static Slot *take_slot(WpDevicePool *pool, int usable)
{
    for (int i = 0; i < usable; i++)
        if (g_mutex_trylock(&pool->slots[i].lock))
            return &pool->slots[i];
    Slot *slot = &pool->slots[pool->turn++ % usable];
    g_mutex_lock(&slot->lock);
    return slot;
}

static void note_progress(double fraction, void *data)
{
    Slot *slot = data;
    slot->computed = slot->runs + fraction;
}

double wp_device_pool_progress(const WpDevicePool *pool)
{
    double files = 0;
    for (int i = 0; i < pool->count; i++)
        files += pool->slots[i].computed;
    return files;
}

WpResult *wp_device_pool_run(WpDevicePool *pool, const WpRecipe *recipe, const WpInput *input,
                             GError **error)
{
    int usable = count_usable(pool, input->image);
    Slot *slot = take_slot(pool, usable);

    /* The slots share the cores, and all wait for the same start of CUDA. */
    int threads = wp_divide_up(pool->threads, usable);
    if (slot->threads != threads)
        wp_devices_set_cpu(slot->devices, wp_cpu_new(wp_cpu_best_kernels(), threads));
    slot->threads = threads;
    WpInputs inputs = {input, 1, (double)usable / pool->files};

    g_autoptr(GPtrArray) results =
        wp_run_all(slot->devices, recipe, inputs, &(WpMonitor){NULL, note_progress, slot}, error);
    slot->computed = ++slot->runs;
    g_mutex_unlock(&slot->lock);
    return results ? g_ptr_array_steal_index(results, 0) : NULL;
}
