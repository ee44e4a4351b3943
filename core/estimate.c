#include "estimate.h"

#include "cpu/cpu.h"

/* What the GPU costs before it computes anything. */
#define CUDA_START_SECONDS 0.3
#define CUDA_CALL_SECONDS 2e-4
#define TRANSFER_BYTES_PER_SECOND 5e9

static double computing_seconds(WpBackend *backend, bool is_cpu, const WpFrame *frame,
                                double start_share)
{
    WpView shape = wp_image_view(frame->input.image);
    double pixels = (double)shape.width * shape.height;
    double seconds = 0;
    for (guint i = 0; i < frame->recipe->steps->len; i++) {
        WpStep *step = wp_recipe_step(frame->recipe, i);
        /* A drawing step looks at one value a pixel, whatever the format. */
        double colors = step->op->role == WP_ROLE_DRAWS ? 1 : wp_format_lanes(shape.format) / 4.0;
        if (step->op->seconds)
            seconds += step->op->seconds(&(WpCall){.backend = backend,
                                                   .options = &step->options,
                                                   .input = shape,
                                                   .frames = 1,
                                                   .start_share = start_share});
        else if (is_cpu)
            seconds += step->op->cpu_nanoseconds * 1e-9 * pixels * colors / wp_cpu_speedup(backend);
    }
    return seconds;
}

bool wp_gpu_finishes_first(WpBackend *cpu, WpBackend *gpu, WpStack work)
{
    double on_cpu = 0, on_gpu = gpu ? CUDA_CALL_SECONDS : CUDA_START_SECONDS * work.start_share;
    for (const WpFrame *frame = work.frames; frame < work.frames + work.count; frame++) {
        size_t bytes = wp_image_bytes(frame->input.image) +
                       (frame->result ? wp_image_bytes(frame->result) : 0);
        on_cpu += computing_seconds(cpu, true, frame, 0);
        on_gpu += (double)bytes / TRANSFER_BYTES_PER_SECOND;
        if (gpu)
            on_gpu += computing_seconds(gpu, false, frame, work.start_share / work.count);
    }
    return on_gpu < on_cpu;
}
