#include <glib/gstdio.h>

#include "bench.h"
#include "core/run/step-layer.h"

enum { MAX_BATCH = 20 };
#define BATCH_MS 5.0

bool row_is_wanted(const Machine *machine, const char *label)
{
    return !machine->only || g_regex_match_simple(machine->only, label, 0, 0);
}

static gint64 batch_start;

static double time_batch(Timed *run, const void *data, int repeats)
{
    batch_start = g_get_monotonic_time();
    if (!run(data, repeats))
        g_error("A timed run failed");
    return (double)(g_get_monotonic_time() - batch_start) / 1000 / repeats;
}

/* Short runs go in batches, so that waiting for the GPU is a small share of each sample. */
double median_ms(Timed *run, const void *data, int samples)
{
    double times[GPU_SAMPLES] = {time_batch(run, data, 1)};
    int repeats = (int)CLAMP(BATCH_MS / times[0], 1, MAX_BATCH);
    if (times[0] > 10 * BATCH_MS)
        samples = times[0] > 40 * BATCH_MS ? 1 : HOST_SAMPLES;
    for (int i = repeats > 1 ? 0 : 1; i < samples; i++)
        times[i] = time_batch(run, data, repeats);
    return median(times, samples);
}

static WpResult *last_result;

const WpFindings *last_findings(void)
{
    return last_result->findings;
}

static WpFrame frame_of(const Job *job, const WpPlan *plan)
{
    wp_result_free(last_result);
    last_result = wp_result_new(job->recipe);
    batch_start = g_get_monotonic_time(); /* a kernel's text can take longer to copy than to run */
    return (WpFrame){plan, last_result, .output = job->result};
}

bool run_kernels(const void *data, int repeats)
{
    const Job *job = data;
    WpImage shape = {NULL, job->src.width, job->src.height, job->src.format};
    g_autofree WpPlan *plan = wp_plan_new(job->recipe, (WpInput){.image = &shape});
    g_auto(WpBuffer) layer = wp_step_layer_get(job->backend, NULL, plan->steps->step, &plan->input);
    if (layer.owner)
        wp_backend_finish(job->backend, NULL);
    WpFrame frame = frame_of(job, plan);
    WpCall call = {.backend = job->backend,
                   .input = job->src,
                   .output = job->dst,
                   .layer = layer.view,
                   .frames = job->frames,
                   .start_share = 1,
                   .original = job->image,
                   .precision = job->src.format.component};
    for (int i = 0; i < repeats; i++)
        wp_pipeline_step(&frame, 0, call);
    g_autoptr(GError) error = NULL;
    if (!wp_backend_finish(job->backend, &error))
        g_printerr("%s\n", error->message);
    return !error;
}

bool run_whole(const void *data, int repeats)
{
    const Job *job = data;
    g_autofree WpPlan *plan = wp_plan_new(job->recipe, (WpInput){.image = job->image});
    WpFrame frame = frame_of(job, plan);
    bool ok = true;
    for (int i = 0; ok && i < repeats; i++)
        ok = wp_pipeline_run(job->backend, (WpStack){&frame, 1, 1, NULL}, &(WpMonitor){0}, NULL);
    return ok;
}

bool run_peer(const void *data, int repeats)
{
    const PeerRun *run = data;
    return run->peer->run(&run->job, repeats);
}

void download(WpBackend *gpu, WpView view, WpImage *image)
{
    gpu->download(gpu, &view, image->pixels);
    if (!wp_backend_finish(gpu, NULL))
        g_error("A download failed");
}

char *run_python(const char *script, const char *arguments)
{
    g_autofree char *folder = built_path("cuda");
    g_autofree char *path = g_build_filename(folder, "../tests", script, NULL);
    g_autofree char *quoted = g_shell_quote(path);
    g_autofree char *command = g_strjoin(" ", "python3", quoted, arguments, NULL);
    g_autofree char *output = NULL, *errors = NULL;
    int status = 0;
    if (g_spawn_command_line_sync(command, &output, &errors, &status, NULL) && status == 0)
        return g_steal_pointer(&output);
    const char *last_line = errors ? strrchr(g_strchomp(errors), '\n') : NULL;
    g_printerr("%s: %s\n", script, last_line ? last_line + 1 : errors ? errors : "no python3");
    return NULL;
}

char *run_python_on(const char *script, const WpImage *image, const char *arguments)
{
    g_autofree char *path = NULL;
    g_close(g_file_open_tmp(NULL, &path, NULL), NULL);
    g_file_set_contents(path, (const char *)image->pixels, (gssize)wp_image_bytes(image), NULL);
    g_autofree char *quoted = g_shell_quote(path);
    g_autofree char *all =
        g_strdup_printf("%s %d %d %s", quoted, image->width, image->height, arguments);
    char *output = run_python(script, all);
    g_remove(path);
    return output;
}

void print_cell(double value, int decimals)
{
    if (value > 0)
        printf(" %8.*f |", decimals, value);
    else
        printf(" %8s |", "-");
}
