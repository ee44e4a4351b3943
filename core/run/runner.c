#include "runner.h"

#include "core/backend/tiled/tiled.h"
#include "core/base/memory-budget.h"
#include "cost.h"
#include "crop.h"

typedef struct {
    WpDevices *devices;
    const WpMonitor *monitor;
    WpInputs inputs;
    GArray *crops, *frames;
    GPtrArray *results; /* they own the frames' recipes, and results that no stream owns */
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
        runner->monitor->progress((runner->done + fraction * runner->running) /
                                      runner->inputs.count,
                                  runner->monitor->data);
}

static WpStack frames_from(const Runner *runner, int first, int count)
{
    return (WpStack){&g_array_index(runner->frames, WpFrame, first), count,
                     runner->inputs.start_share * count / runner->inputs.count, NULL};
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

static bool fits_host(const Runner *runner, bool holds_work, GError **error)
{
    double pairs = 0, working = 0;
    for (int i = 0; i < runner->inputs.count; i++) {
        const WpFrame *frame = frames_from(runner, i, 1).frames;
        pairs += wp_image_pair_bytes(frame->recipe, &runner->inputs.inputs[i]);
        working = MAX(working, holds_work ? wp_working_bytes(frame->recipe, &frame->input) : 0);
    }
    return wp_memory_can_hold(pairs + working, error);
}

static void sign_result(WpResult *result, const WpInput *input, const WpBackend *backend)
{
    if (input->port)
        g_clear_pointer(&result->image, wp_image_free);
    WpStep *last = wp_recipe_last_step(result->recipe);
    if (last->picture)
        result->image = g_steal_pointer(&last->picture);
    bool is_mixed = backend->has_used_cpu;
    result->device = is_mixed ? "mixed" : backend->kind;
    result->device_name = g_strdup(backend->name);
    result->is_resident = backend->is_resident;
    if (is_mixed)
        result->notice = g_strdup(
            _("The image exceeds the GPU's memory, so the CPU did what needs all of it at once"));
}

/* Takes the frames that are left. A stack that does not fit the device's memory is halved. */
static bool run_on(Runner *runner, WpBackend *backend, GError **error)
{
    if (!backend || !fits_host(runner, backend->uses_host_memory, error))
        return false;
    WpMonitor monitor = {runner->monitor->cancellable, show_progress, runner};
    int total = runner->inputs.count, most = backend->uses_host_memory ? 1 : total;
    while (runner->done < total) {
        runner->running =
            count_alike(frames_from(runner, runner->done, total - runner->done), most);
        g_autoptr(GError) fault = NULL;
        if (wp_pipeline_run(backend, frames_from(runner, runner->done, runner->running), &monitor,
                            &fault)) {
            for (int i = runner->done; i < runner->done + runner->running; i++)
                sign_result(runner->results->pdata[i], &runner->inputs.inputs[i], backend);
            runner->done += runner->running;
        } else if (runner->running > 1 && g_error_matches(fault, WP_ERROR, WP_ERROR_MEMORY)) {
            most = runner->running / 2;
        } else {
            g_propagate_error(error, g_steal_pointer(&fault));
            return false;
        }
    }
    return true;
}

static bool gpu_finishes_first(const Runner *runner, WpBackend *gpu, WpGpuState state)
{
    return wp_gpu_finishes_first(
        wp_devices_cpu(runner->devices), gpu, state,
        frames_from(runner, runner->done, runner->inputs.count - runner->done));
}

/* What does not fit goes in parts, unless the CPU may take it and would be faster. */
static bool run_on_gpu(Runner *runner, WpBackend *gpu, bool is_demanded, GError **error)
{
    g_autoptr(GError) fault = NULL;
    if (run_on(runner, gpu, &fault))
        return true;
    if (g_error_matches(fault, WP_ERROR, WP_ERROR_MEMORY) &&
        (is_demanded || gpu_finishes_first(runner, gpu, WP_GPU_TILED))) {
        g_autoptr(WpBackend) parts = wp_tiled_new(gpu);
        return run_on(runner, parts, error);
    }
    g_propagate_error(error, g_steal_pointer(&fault));
    return false;
}

static WpBackend *find_faster_gpu(const Runner *runner, GError **error)
{
    if (!gpu_finishes_first(runner, NULL, WP_GPU_WARM))
        return NULL;
    WpBackend *gpu = gpu_finishes_first(runner, NULL, WP_GPU_COLD)
                         ? wp_devices_gpu(runner->devices, 0, error)
                         : wp_devices_ready_gpu(runner->devices, error);
    return gpu && gpu_finishes_first(runner, gpu, WP_GPU_WARM) ? gpu : NULL;
}

static bool run_on_best(Runner *runner, GError **error)
{
    g_autoptr(GError) fault = NULL;
    WpBackend *gpu = find_faster_gpu(runner, &fault);
    if (gpu && run_on_gpu(runner, gpu, false, &fault))
        return true;
    if (gpu && gpu->is_lost) /* so that a new engine is there for the next call */
        wp_devices_ready_gpu(runner->devices, NULL);
    bool is_recovery = gpu && g_error_matches(fault, WP_ERROR, WP_ERROR_DEVICE);
    int first = runner->done;
    if (!run_on(runner, wp_devices_cpu(runner->devices), error))
        return false;

    /* A start that fails has done so by now, and its cause is the better notice. */
    GError *outcome = NULL;
    if (g_error_matches(fault, WP_ERROR, WP_ERROR_STARTING))
        wp_devices_ready_gpu(runner->devices, &outcome);
    const GError *cause = outcome ? outcome : fault;
    for (int i = first; i < runner->inputs.count; i++) {
        WpResult *result = runner->results->pdata[i];
        result->notice =
            g_strdup(cause ? cause->message : _("The CPU finishes a job of this size first"));
        result->is_recovery = is_recovery;
    }
    g_clear_error(&outcome);
    return true;
}

static bool run_on_chosen(Runner *runner, const WpValue *device, GError **error)
{
    if (device->is_auto)
        return run_on_best(runner, error);
    if (device->number == WP_DEVICE_CPU)
        return run_on(runner, wp_devices_cpu(runner->devices), error);
    WpBackend *gpu = wp_devices_gpu(runner->devices, (int)device->number, error);
    return gpu && run_on_gpu(runner, gpu, true, error);
}

static bool add_frame(Runner *runner, const WpRecipe *recipe, WpInput input, GError **error)
{
    WpRect area = {input.origin.x, input.origin.y, input.image->width, input.image->height};
    if (!wp_recipe_fits(recipe, area, error))
        return false;
    if (wp_recipe_target(recipe) == WP_TARGET_SELECTION) /* which replaces the old one */
        input.selection = NULL;
    WpCrop crop;
    bool taken = wp_crop_take(&crop, recipe, &input, error);
    g_array_append_val(runner->crops, crop);
    if (!taken)
        return false;

    WpResult *result = g_new0(WpResult, 1);
    g_ptr_array_add(runner->results, result);
    result->recipe = wp_recipe_copy(recipe);
    bool needs_image = wp_recipe_makes_pixels(recipe) && !input.stream;
    if (needs_image)
        result->image = wp_image_new(input.image->width, input.image->height,
                                     wp_result_format(recipe, &input), error);
    WpFrame frame = {input, result->recipe, input.stream ? input.stream->result : result->image};
    g_array_append_val(runner->frames, frame);
    return !needs_image || result->image;
}

static bool uncrop(WpResult *result, const WpCrop *crop, const WpInput *input, GError **error)
{
    if (!crop->image || !result->image)
        return true;
    const WpImage *original = input->image;
    g_autoptr(WpImage) filtered = g_steal_pointer(&result->image);
    if (!input->stream)
        result->image = wp_image_new(original->width, original->height, original->format, error);
    WpImage *whole = input->stream ? input->stream->result : result->image;
    if (whole)
        wp_crop_put_back(crop, original, filtered, whole);
    wp_row_stream_deliver(input->stream, original->height);
    return whole != NULL;
}

GPtrArray *wp_run_all(WpDevices *devices, const WpRecipe *recipe, WpInputs inputs,
                      const WpMonitor *monitor, GError **error)
{
    static const WpMonitor unwatched = {0};
    g_autoptr(WpRecipe) prepared = wp_recipe_copy(recipe);
    g_autoptr(GArray) crops = g_array_new(FALSE, FALSE, sizeof(WpCrop));
    g_autoptr(GArray) frames = g_array_new(FALSE, FALSE, sizeof(WpFrame));
    g_autoptr(GPtrArray) results = g_ptr_array_new_with_free_func((GDestroyNotify)wp_result_free);
    g_array_set_clear_func(crops, wp_crop_clear);
    Runner runner = {devices,           monitor ? monitor : &unwatched, inputs, crops, frames,
                     .results = results};

    bool ok = wp_recipe_prepare(prepared, NULL, error);
    for (int i = 0; ok && i < inputs.count; i++)
        ok = add_frame(&runner, prepared, inputs.inputs[i], error);
    ok = ok && run_on_chosen(&runner, &prepared->job.values[WP_JOB_DEVICE], error);
    for (int i = 0; ok && i < inputs.count; i++)
        ok = uncrop(results->pdata[i], &g_array_index(crops, WpCrop, i), &inputs.inputs[i], error);
    return ok ? g_steal_pointer(&results) : NULL;
}

WpResult *wp_run(WpDevices *devices, const WpRecipe *recipe, const WpInput *input,
                 const WpMonitor *monitor, GError **error)
{
    g_autoptr(GPtrArray) results =
        wp_run_all(devices, recipe, (WpInputs){input, 1, 1}, monitor, error);
    return results ? g_ptr_array_steal_index(results, 0) : NULL;
}
