#include "runner.h"

#include "attempt.h"
#include "core/base/memory-budget.h"
#include "crop.h"

typedef struct {
    WpDevices *devices;
    const WpMonitor *monitor;
    WpInputs inputs;
    GArray *crops, *frames;
    GPtrArray *plans, *results; /* they own those of the frames */
    int done, running;          /* frames, for the progress */
    double shown;
} Runner;

/* A step's passes, and a try after a fault, start again from below. */
static void show_progress(double fraction, void *data)
{
    Runner *runner = data;
    double reached = (runner->done + fraction * runner->running) / runner->inputs.count;
    if (runner->monitor->progress && reached > runner->shown)
        runner->monitor->progress(runner->shown = reached, runner->monitor->data);
}

static WpStack frames_from(const Runner *runner, int first, int count)
{
    return (WpStack){&g_array_index(runner->frames, WpFrame, first), count,
                     runner->inputs.start_share * count / runner->inputs.count, NULL};
}

static bool same_shape(const WpImage *a, const WpImage *b)
{
    if (!a || !b)
        return a == b;
    return a->width == b->width && a->height == b->height && wp_format_equals(a->format, b->format);
}

static bool are_alike(const WpInput *a, const WpInput *b)
{
    return same_shape(a->image, b->image) && same_shape(a->selection, b->selection) &&
           wp_format_equals(a->sheet, b->sheet) && wp_format_equals(a->filtered, b->filtered) &&
           a->locked == b->locked && a->caller_selects == b->caller_selects &&
           a->is_mask == b->is_mask && wp_profile_equals(a->profile, b->profile) &&
           a->blends_as_srgb == b->blends_as_srgb && a->paints_as_srgb == b->paints_as_srgb;
}

static int count_alike(WpStack rest, int most)
{
    const WpInput *first = &rest.frames->plan->input;
    most = MIN(MIN(most, rest.count), WP_MAX_SIDE / first->image->height);
    int count = 1;
    while (count < most && !rest.frames->plan->has_layers &&
           are_alike(first, &rest.frames[count].plan->input))
        count++;
    return count;
}

static bool fits_host(const Runner *runner, bool holds_work, GError **error)
{
    double pairs = 0, working = 0;
    for (int i = 0; i < runner->inputs.count; i++) {
        const WpPlan *plan = runner->plans->pdata[i];
        pairs += plan->pair_bytes + g_array_index(runner->crops, WpCrop, i).whole_bytes;
        working = MAX(working, holds_work ? plan->working_bytes : 0);
    }
    return wp_memory_can_hold(pairs + working, error);
}

/* Takes the frames that are left. A stack that does not fit the device's memory is halved. */
static bool run_on(void *data, WpBackend *backend, GError **error)
{
    Runner *runner = data;
    if (!fits_host(runner, backend->uses_host_memory, error))
        return false;
    WpMonitor monitor = {runner->monitor->cancellable, show_progress, runner};
    int total = runner->inputs.count, most = backend->uses_host_memory ? 1 : total;
    while (runner->done < total) {
        runner->running =
            count_alike(frames_from(runner, runner->done, total - runner->done), most);
        g_autoptr(GError) fault = NULL;
        if (wp_pipeline_run(backend, frames_from(runner, runner->done, runner->running), &monitor,
                            &fault)) {
            show_progress(1, runner);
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

static bool gpu_finishes_first(void *data, WpBackend *gpu, WpGpuState state)
{
    const Runner *runner = data;
    return wp_gpu_finishes_first(
        wp_devices_cpu(runner->devices), gpu, state,
        frames_from(runner, runner->done, runner->inputs.count - runner->done));
}

static bool add_frame(Runner *runner, const WpRecipe *recipe, WpInput input, GError **error)
{
    WpRect area = {input.origin.x, input.origin.y, input.image->width, input.image->height};
    if (!wp_recipe_fits(recipe, area, error))
        return false;
    WpCrop crop = {0};
    WpPlan *plan = wp_crop_plan(&crop, recipe, input, error);
    g_array_append_val(runner->crops, crop);
    if (!plan)
        return false;

    WpFrame frame = {plan, wp_result_new(recipe), .output = plan->input.sink.image};
    if (plan->makes_pixels && !frame.output)
        frame.output = frame.result->image =
            wp_image_new(plan->result.width, plan->result.height, plan->result.format, error);
    g_ptr_array_add(runner->plans, plan);
    g_ptr_array_add(runner->results, frame.result);
    g_array_append_val(runner->frames, frame);
    return frame.output || !plan->makes_pixels;
}

static bool finish_frame(const Runner *runner, int index, GError **error)
{
    const WpFrame *frame = frames_from(runner, index, 1).frames;
    const WpInput *input = &runner->inputs.inputs[index];
    if (!frame->output)
        return true;
    bool ok = wp_crop_put_back(&g_array_index(runner->crops, WpCrop, index), input,
                               &frame->result->image, error);
    if (input->sink.store) /* which has the pixels by now */
        g_clear_pointer(&frame->result->image, wp_image_free);
    return ok;
}

GPtrArray *wp_run_all(WpDevices *devices, const WpRecipe *recipe, WpInputs inputs,
                      const WpMonitor *monitor, GError **error)
{
    static const WpMonitor unwatched = {0};
    g_autoptr(WpRecipe) prepared = wp_recipe_copy(recipe);
    g_autoptr(GArray) crops = g_array_new(FALSE, FALSE, sizeof(WpCrop));
    g_autoptr(GArray) frames = g_array_new(FALSE, FALSE, sizeof(WpFrame));
    g_autoptr(GPtrArray) plans = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) results = g_ptr_array_new_with_free_func((GDestroyNotify)wp_result_free);
    g_array_set_clear_func(crops, wp_crop_clear);
    Runner runner = {
        devices, monitor ? monitor : &unwatched, inputs, crops, frames, plans, .results = results};
    WpAttempt attempt = {devices, run_on, gpu_finishes_first, .data = &runner};

    bool ok = wp_recipe_prepare(prepared, NULL, error);
    for (int i = 0; ok && i < inputs.count; i++)
        ok = add_frame(&runner, prepared, inputs.inputs[i], error);
    ok = ok && wp_attempt_run(&attempt, &prepared->job, runner.monitor->cancellable, error);
    for (int i = 0; ok && i < inputs.count; i++) {
        wp_attempt_explain(&attempt, results->pdata[i]);
        ok = finish_frame(&runner, i, error);
    }
    g_clear_error(&attempt.cause);
    return ok ? g_steal_pointer(&results) : NULL;
}

WpResult *wp_run(WpDevices *devices, const WpRecipe *recipe, const WpInput *input,
                 const WpMonitor *monitor, GError **error)
{
    g_autoptr(GPtrArray) results =
        wp_run_all(devices, recipe, (WpInputs){input, 1, 1}, monitor, error);
    return results ? g_ptr_array_steal_index(results, 0) : NULL;
}
