#include "runner.h"

#include "estimate.h"

/* Beyond this share of the image, copying a part out and back costs more than it saves. */
#define MAX_CROPPED_SHARE 0.5

/* The part of an input that is computed. Where that is all of it, there are no copies. */
typedef struct {
    WpRect area;
    WpImage *image, *selection;
} Crop;

typedef struct {
    WpEngine *engine;
    const WpMonitor *monitor;
    WpBatch batch;
    GArray *crops, *frames;
    GPtrArray *results; /* they own the frames' recipes and results */
    int done, running;  /* frames, for the progress */
} Runner;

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

static void show_progress(double fraction, void *data)
{
    const Runner *runner = data;
    if (runner->monitor->progress)
        runner->monitor->progress((runner->done + fraction * runner->running) / runner->batch.count,
                                  runner->monitor->data);
}

static WpStack frames_from(const Runner *runner, int first, int count)
{
    return (WpStack){&g_array_index(runner->frames, WpFrame, first), count,
                     runner->batch.start_share * count / runner->batch.count, NULL};
}

static int count_alike(WpStack rest, int most)
{
    const WpInput *first = &rest.frames->input;
    most = MIN(MIN(most, rest.count), WP_MAX_SIDE / first->image->height);
    int count = 1;
    while (count < most && wp_inputs_stack(first, &rest.frames[count].input))
        count++;
    return count;
}

/* A stack that does not fit the device's memory is halved. */
static bool run_on(Runner *runner, WpBackend *backend, GError **error)
{
    if (!backend)
        return false;
    WpMonitor monitor = {runner->monitor->cancellable, show_progress, runner};
    int total = runner->batch.count, most = backend->uses_host_memory ? 1 : total;
    for (runner->done = 0; runner->done < total;) {
        runner->running =
            count_alike(frames_from(runner, runner->done, total - runner->done), most);
        g_autoptr(GError) fault = NULL;
        if (wp_pipeline_run(backend, frames_from(runner, runner->done, runner->running), &monitor,
                            &fault)) {
            runner->done += runner->running;
        } else if (runner->running > 1 && g_error_matches(fault, WP_ERROR, WP_ERROR_MEMORY)) {
            most = runner->running / 2;
        } else {
            g_propagate_error(error, g_steal_pointer(&fault));
            return false;
        }
    }
    for (int i = 0; i < total; i++) {
        WpResult *result = runner->results->pdata[i];
        WpStep *last = wp_recipe_last_step(result->recipe);
        if (last->picture)
            result->image = g_steal_pointer(&last->picture);
        result->device = backend->kind;
        result->device_name = g_strdup(backend->name);
    }
    return true;
}

static bool run_on_best(Runner *runner, GError **error)
{
    WpEngine *engine = runner->engine;
    WpBackend *cpu = wp_engine_cpu(engine);
    WpStack all = frames_from(runner, 0, runner->batch.count);
    g_autoptr(GError) fault = NULL;
    if (wp_engine_gpu_is_open(engine) || wp_gpu_finishes_first(cpu, NULL, all)) {
        WpBackend *gpu = wp_engine_gpu(engine, 0, &fault);
        if (gpu && wp_gpu_finishes_first(cpu, gpu, all) && run_on(runner, gpu, &fault))
            return true;
    }
    for (int i = 0; i < all.count; i++)
        ((WpResult *)runner->results->pdata[i])->notice =
            g_strdup(fault ? fault->message : _("The CPU finishes a job of this size first"));
    return run_on(runner, cpu, error);
}

static bool run_on_chosen(Runner *runner, const WpValue *device, GError **error)
{
    if (device->is_auto)
        return run_on_best(runner, error);
    WpBackend *backend = device->number == WP_DEVICE_CPU
                             ? wp_engine_cpu(runner->engine)
                             : wp_engine_gpu(runner->engine, (int)device->number, error);
    return run_on(runner, backend, error);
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

static void clear_crop(void *data)
{
    Crop *crop = data;
    wp_image_free(crop->image);
    wp_image_free(crop->selection);
}

static bool add_frame(Runner *runner, const WpRecipe *recipe, WpInput input, GError **error)
{
    WpRect area = {input.origin.x, input.origin.y, input.image->width, input.image->height};
    if (!wp_recipe_fits(recipe, area, error))
        return false;
    if (wp_recipe_target(recipe) == WP_TARGET_SELECTION) /* which replaces the old one */
        input.selection = NULL;
    Crop crop = {.area = area_that_matters(recipe, &input)};
    double share =
        (double)crop.area.width * crop.area.height / input.image->width / input.image->height;
    bool crops = share < MAX_CROPPED_SHARE;
    if (crops) {
        input.image = crop.image = wp_image_crop(input.image, crop.area, error);
        input.selection = crop.selection =
            crop.image ? wp_image_crop(input.selection, crop.area, error) : NULL;
    }
    g_array_append_val(runner->crops, crop);
    if (crops && !crop.selection)
        return false;

    WpResult *result = g_new0(WpResult, 1);
    g_ptr_array_add(runner->results, result);
    result->recipe = wp_recipe_copy(recipe);
    bool wants_pixels = wp_recipe_makes_pixels(recipe);
    if (wants_pixels)
        result->image = wp_image_new(input.image->width, input.image->height,
                                     wp_result_format(recipe, &input), error);
    WpFrame frame = {input, result->recipe, result->image};
    g_array_append_val(runner->frames, frame);
    return !wants_pixels || result->image;
}

static bool uncrop(WpResult *result, const Crop *crop, const WpImage *whole, GError **error)
{
    if (!crop->image || !result->image)
        return true;
    g_autoptr(WpImage) filtered = result->image;
    result->image = wp_image_crop(whole, (WpRect){0, 0, whole->width, whole->height}, error);
    if (result->image)
        wp_image_paste(result->image, filtered, crop->area.x, crop->area.y);
    return result->image != NULL;
}

GPtrArray *wp_run_batch(WpEngine *engine, const WpRecipe *recipe, WpBatch batch,
                        const WpMonitor *monitor, GError **error)
{
    static const WpMonitor unwatched = {0};
    g_autoptr(WpRecipe) prepared = wp_recipe_copy(recipe);
    g_autoptr(GArray) crops = g_array_new(FALSE, FALSE, sizeof(Crop));
    g_autoptr(GArray) frames = g_array_new(FALSE, FALSE, sizeof(WpFrame));
    g_autoptr(GPtrArray) results = g_ptr_array_new_with_free_func((GDestroyNotify)wp_result_free);
    g_array_set_clear_func(crops, clear_crop);
    Runner runner = {
        engine, monitor ? monitor : &unwatched, batch, crops, frames, .results = results};

    bool ok = wp_recipe_prepare(prepared, NULL, error);
    for (int i = 0; ok && i < batch.count; i++)
        ok = add_frame(&runner, prepared, batch.inputs[i], error);
    ok = ok && run_on_chosen(&runner, &prepared->job.values[WP_JOB_DEVICE], error);
    for (int i = 0; ok && i < batch.count; i++)
        ok =
            uncrop(results->pdata[i], &g_array_index(crops, Crop, i), batch.inputs[i].image, error);
    return ok ? g_steal_pointer(&results) : NULL;
}

WpResult *wp_run(WpEngine *engine, const WpRecipe *recipe, const WpInput *input,
                 const WpMonitor *monitor, GError **error)
{
    g_autoptr(GPtrArray) results =
        wp_run_batch(engine, recipe, (WpBatch){input, 1, 1}, monitor, error);
    return results ? g_ptr_array_steal_index(results, 0) : NULL;
}
