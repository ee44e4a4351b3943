#include "trial.h"

#include "tests/support/watch.h"

Trial trial_new(const Machine *machine, WpImage *image)
{
    Trial trial = {machine, image, wp_image_new(image->width, image->height, image->format, NULL),
                   .wanted = wp_image_new(image->width, image->height, image->format, NULL)};
    wp_image_paste(trial.result, image, 0, 0); /* fresh memory is slow to touch */
    wp_image_paste(trial.wanted, image, 0, 0);
    if (!machine->gpu)
        return trial;
    trial.src = wp_buffer_from_host(machine->gpu, wp_image_view(image));
    trial.dst = wp_buffer_new(machine->gpu, trial.src.view);
    trial.copy_ms = median_ms(
        run_peer, &(PeerRun){machine->peers, {trial.src.view, .dst = trial.dst.view}}, GPU_SAMPLES);
    return trial;
}

void trial_clear(Trial *trial)
{
    wp_image_free(trial->image);
    wp_image_free(trial->result);
    wp_image_free(trial->wanted);
    wp_buffer_clear(&trial->src);
    wp_buffer_clear(&trial->dst);
}

static void check_agreement(const Trial *trial, const char *steps)
{
    bool is_bytes = trial->image->format.component == WP_U8;
    for (size_t i = 0; i < wp_image_bytes(trial->image) / (is_bytes ? 1 : sizeof(float)); i++) {
        const guint8 *a = trial->result->pixels, *b = trial->wanted->pixels;
        if (is_bytes ? abs(a[i] - b[i]) > 1 : !(fabsf(((float *)a)[i] - ((float *)b)[i]) < 2e-3f))
            g_error("%.60s: the GPU and the CPU disagree", steps);
    }
}

/* Returns the peak, in copies of the image as floats. */
static double run_watched(Job job, double *ms)
{
    WpBackend unwatched = *job.backend;
    MemoryWatch *memory = watch_memory(job.backend);
    gint64 start = g_get_monotonic_time();
    g_assert_true(run_whole(&job, 1));
    *ms = (double)(g_get_monotonic_time() - start) / 1000;
    job.backend->alloc = unwatched.alloc;
    job.backend->release = unwatched.release;
    WpView copy = wp_view_floats(wp_image_view(job.image));
    size_t pair = job.backend->uses_host_memory ? 2 * wp_image_bytes(job.image) : 0;
    return (double)(memory->peak + pair) / (double)wp_view_bytes(&copy);
}

Figures trial_measure(Trial *trial, const char *steps)
{
    const Machine *machine = trial->machine;
    g_autoptr(WpRecipe) recipe = prepare_steps(steps, NULL);
    Job job = {machine->all_threads, recipe, trial->image, trial->wanted, trial->src.view,
               trial->dst.view,      1};
    Figures figures = {0};
    if (!machine->kernels_only) {
        figures.cpu_copies = run_watched(job, &figures.cpu);
        figures.cpu = figures.cpu < 200 ? median_ms(run_whole, &job, HOST_SAMPLES) : figures.cpu;
        figures.method = last_findings()->method;
    }
    if (!machine->gpu)
        return figures;
    job.backend = machine->gpu;
    job.result = trial->result;
    figures.gpu_copies = run_watched(job, &figures.whole);
    if (!machine->kernels_only)
        check_agreement(trial, steps);
    figures.whole = median_ms(run_whole, &job, HOST_SAMPLES);
    figures.kernels = median_ms(run_kernels, &job, GPU_SAMPLES);
    figures.method = last_findings()->method;
    return figures;
}

double trial_ask_script(const Trial *trial, const char *script, const char *arguments)
{
    if (trial->machine->kernels_only)
        return 0;
    const WpImage *image = trial->image;
    g_autoptr(WpImage) both = wp_image_new(image->width, 2 * image->height, image->format, NULL);
    wp_image_paste(both, image, 0, 0);
    wp_image_paste(both, trial->wanted, 0, image->height);
    g_autofree char *output = run_python_on(script, both, arguments);
    return output ? g_ascii_strtod(output, NULL) : 0;
}
