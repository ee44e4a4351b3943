#include "attempt.h"

static bool run_on_gpu(const WpAttempt *attempt, WpBackend *gpu, bool is_demanded, GError **error)
{
    g_autoptr(GError) fault = NULL;
    if (attempt->run(attempt->data, gpu, &fault))
        return true;
    if (g_error_matches(fault, WP_ERROR, WP_ERROR_MEMORY) &&
        (is_demanded || attempt->prefers_gpu(attempt->data, gpu, WP_GPU_TILED)))
        return attempt->run(attempt->data, wp_devices_tiled(attempt->devices), error);
    g_propagate_error(error, g_steal_pointer(&fault));
    return false;
}

static WpBackend *find_faster_gpu(WpAttempt *attempt)
{
    if (attempt->is_refused)
        return NULL;
    g_clear_error(&attempt->cause);
    if (!attempt->prefers_gpu(attempt->data, NULL, WP_GPU_WARM))
        return NULL;
    WpBackend *gpu = attempt->prefers_gpu(attempt->data, NULL, WP_GPU_COLD)
                         ? wp_devices_gpu(attempt->devices, 0, &attempt->cause)
                         : wp_devices_ready_gpu(attempt->devices, &attempt->cause);
    attempt->is_refused = g_error_matches(attempt->cause, WP_ERROR, WP_ERROR_DEVICE);
    return gpu && attempt->prefers_gpu(attempt->data, gpu, WP_GPU_WARM) ? gpu : NULL;
}

static bool run_on_best(WpAttempt *attempt, GCancellable *cancellable, GError **error)
{
    WpBackend *gpu = find_faster_gpu(attempt);
    if (gpu && run_on_gpu(attempt, gpu, false, &attempt->cause))
        return true;
    if (g_error_matches(attempt->cause, G_IO_ERROR, G_IO_ERROR_CANCELLED) ||
        (gpu && g_error_matches(attempt->cause, WP_ERROR, WP_ERROR_INPUT))) {
        g_propagate_error(error, g_steal_pointer(&attempt->cause));
        return false;
    }
    attempt->is_recovery = gpu && g_error_matches(attempt->cause, WP_ERROR, WP_ERROR_DEVICE);
    if (gpu && gpu->is_lost) /* so that a new engine is there for the next call */
        wp_devices_ready_gpu(attempt->devices, NULL);
    else if (gpu)
        wp_devices_trim(attempt->devices, cancellable);
    if (!attempt->run(attempt->data, wp_devices_cpu(attempt->devices), error))
        return false;

    /* A start that fails has done so by now, and its cause is the better notice. */
    GError *outcome = NULL;
    if (g_error_matches(attempt->cause, WP_ERROR, WP_ERROR_STARTING))
        wp_devices_ready_gpu(attempt->devices, &outcome);
    if (outcome) {
        g_error_free(attempt->cause);
        attempt->cause = outcome;
    }
    return true;
}

static bool run_on_choice(WpAttempt *attempt, const WpValue *device, GCancellable *cancellable,
                          GError **error)
{
    if (device->is_auto)
        return run_on_best(attempt, cancellable, error);
    if (device->number == WP_DEVICE_CPU)
        return attempt->run(attempt->data, wp_devices_cpu(attempt->devices), error);
    WpBackend *gpu = wp_devices_gpu(attempt->devices, (int)device->number, error);
    return gpu && run_on_gpu(attempt, gpu, true, error);
}

bool wp_attempt_run(WpAttempt *attempt, const WpOptions *job, GCancellable *cancellable,
                    GError **error)
{
    int threads = wp_options_int(job, WP_JOB_THREADS);
    wp_devices_serve(attempt->devices, threads, cancellable);
    bool done = run_on_choice(attempt, &job->values[WP_JOB_DEVICE], cancellable, error);
    wp_devices_serve(attempt->devices, threads, NULL);
    return done;
}

void wp_attempt_explain(const WpAttempt *attempt, WpResult *result)
{
    if (!result->recipe->job.values[WP_JOB_DEVICE].is_auto || !g_str_equal(result->device, "cpu"))
        return;
    result->notice = g_strdup(attempt->cause ? attempt->cause->message
                                             : _("The CPU finishes a job of this size first"));
    result->is_recovery = attempt->is_recovery;
}
