#include "runner.h"

/* What the GPU costs before it computes anything. */
#define CUDA_START_SECONDS 0.3
#define CUDA_CALL_SECONDS 2e-4
#define TRANSFER_BYTES_PER_SECOND 5e9

/* Memory bandwidth, and two threads sharing a core, keep the CPU from scaling evenly. */
#define THREAD_SCALING_EXPONENT 0.8

/* Beyond this share of the image, copying a part out and back costs more than it saves. */
#define MAX_CROPPED_SHARE 0.5

void wp_result_free(WpResult *result)
{
    if (!result)
        return;
    wp_image_free(result->image);
    wp_recipe_free(result->recipe);
    g_free(result->device_name);
    g_free(result->notice);
    g_free(result);
}

static bool gpu_finishes_first(const WpEngine *engine, const WpRecipe *recipe, const WpImage *image)
{
    double pixels = (double)image->width * image->height;
    double cpu = 0;
    for (guint i = 0; i < recipe->steps->len; i++)
        cpu += wp_recipe_step(recipe, i)->op->cpu_nanoseconds * 1e-9 * pixels;
    cpu *= wp_format_lanes(image->format) / 4.0;
    cpu /= pow(g_get_num_processors(), THREAD_SCALING_EXPONENT);

    double transfers = 2 * pixels * (double)wp_format_bytes(image->format);
    double gpu = transfers / TRANSFER_BYTES_PER_SECOND +
                 (wp_engine_gpu_is_open(engine) ? CUDA_CALL_SECONDS : CUDA_START_SECONDS);
    return gpu < cpu;
}

static bool run_on(WpBackend *backend, const WpInput *input, const WpMonitor *monitor,
                   WpResult *result, GError **error)
{
    if (!backend || !wp_pipeline_run(backend, result->recipe, input, result->image, monitor, error))
        return false;
    result->device = backend->kind;
    result->device_name = g_strdup(backend->name);
    return true;
}

static bool run_on_best(WpEngine *engine, const WpInput *input, const WpMonitor *monitor,
                        WpResult *result, GError **error)
{
    if (gpu_finishes_first(engine, result->recipe, input->image)) {
        g_autoptr(GError) fault = NULL;
        if (run_on(wp_engine_gpu(engine, 0, &fault), input, monitor, result, &fault))
            return true;
        result->notice = g_strdup(fault->message);
    } else {
        result->notice = g_strdup(_("The CPU finishes a job of this size first"));
    }
    return run_on(wp_engine_cpu(engine), input, monitor, result, error);
}

static bool run_on_chosen(WpEngine *engine, const WpInput *input, const WpMonitor *monitor,
                          WpResult *result, GError **error)
{
    const WpValue *device = &result->recipe->job.values[WP_JOB_DEVICE];
    if (device->is_auto)
        return run_on_best(engine, input, monitor, result, error);
    WpBackend *backend = device->number == WP_DEVICE_CPU
                             ? wp_engine_cpu(engine)
                             : wp_engine_gpu(engine, (int)device->number, error);
    return run_on(backend, input, monitor, result, error);
}

static bool run_whole(WpEngine *engine, const WpInput *input, const WpMonitor *monitor,
                      WpResult *result, GError **error)
{
    const WpImage *source = input->image;
    result->image = wp_image_new(source->width, source->height, source->format, error);
    return result->image && run_on_chosen(engine, input, monitor, result, error);
}

static void widen(int *start, int *size, int reach, bool wraps, int length)
{
    int from = *start - reach, to = *start + *size + reach;
    bool needs_far_side = wraps && (from < 0 || to > length);
    *start = needs_far_side ? 0 : MAX(from, 0);
    *size = (needs_far_side ? length : MIN(to, length)) - *start;
}

/* The part of the image on which the selected pixels' results depend. */
static WpRect area_that_matters(const WpRecipe *recipe, const WpInput *input)
{
    WpRect area = input->selection ? wp_image_bounds(input->selection) : (WpRect){0};
    if (area.width == 0)
        return (WpRect){0, 0, input->image->width, input->image->height};
    WpReach reach = wp_recipe_reach(recipe);
    widen(&area.x, &area.width, reach.x, reach.wraps, input->image->width);
    widen(&area.y, &area.height, reach.y, reach.wraps, input->image->height);
    return area;
}

static bool run_part(WpEngine *engine, const WpInput *input, WpRect area, const WpMonitor *monitor,
                     WpResult *result, GError **error)
{
    g_autoptr(WpImage) image = wp_image_crop(input->image, area, error);
    g_autoptr(WpImage) selection = image ? wp_image_crop(input->selection, area, error) : NULL;
    WpInput part = *input;
    part.image = image;
    part.selection = selection;
    if (!selection || !run_whole(engine, &part, monitor, result, error))
        return false;

    g_autoptr(WpImage) filtered = result->image;
    result->image = wp_image_crop(input->image,
                                  (WpRect){0, 0, input->image->width, input->image->height}, error);
    if (result->image)
        wp_image_paste(result->image, filtered, area.x, area.y);
    return result->image != NULL;
}

WpResult *wp_run(WpEngine *engine, const WpRecipe *recipe, const WpInput *input,
                 const WpMonitor *monitor, GError **error)
{
    static const WpMonitor unwatched = {0};
    monitor = monitor ? monitor : &unwatched;
    g_autoptr(WpResult) result = g_new0(WpResult, 1);
    result->recipe = wp_recipe_copy(recipe);

    WpRect area = area_that_matters(recipe, input);
    double share = (double)area.width * area.height / input->image->width / input->image->height;
    bool done = share < MAX_CROPPED_SHARE ? run_part(engine, input, area, monitor, result, error)
                                          : run_whole(engine, input, monitor, result, error);
    return done ? g_steal_pointer(&result) : NULL;
}
