#include "cost.h"

#include "core/backend/cpu/cpu.h"

/* What the GPU costs before it computes anything. */
#define CUDA_START_SECONDS 0.3
#define CUDA_CALL_SECONDS 1e-3
#define TRANSFER_BYTES_PER_SECOND 5e9

/* Of the transfers of a stream or a port. The rest is the caller's reading and writing, or hides
 * behind it. */
#define UNHIDDEN_SHARE 0.1

/* How often a step in parts moves an image of lanes, up or down. */
enum { TILED_CROSSINGS = 4 };

/* A pixel, for a drawing step's sheets of floats and its lists on a busy image. */
enum { DRAWING_BYTES = 24 };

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

static double pixels_of(const WpInput *input)
{
    return (double)input->image->width * input->image->height;
}

static double transfer_seconds(const WpFrame *frame, WpGpuState state)
{
    const WpInput *input = &frame->input;
    double bytes = wp_image_pair_bytes(frame->recipe, input) *
                   (input->stream || input->port ? UNHIDDEN_SHARE : 1);
    if (state == WP_GPU_TILED)
        bytes = pixels_of(input) * wp_format_lanes(input->image->format) * sizeof(float) *
                TILED_CROSSINGS * frame->recipe->steps->len;
    return bytes / TRANSFER_BYTES_PER_SECOND;
}

bool wp_gpu_finishes_first(WpBackend *cpu, WpBackend *gpu, WpGpuState state, WpStack work)
{
    if (state == WP_GPU_TILED && !wp_recipe_is_local(work.frames->recipe))
        return false; /* the CPU would do most of it anyway */
    double on_cpu = 0;
    double on_gpu =
        state == WP_GPU_COLD ? CUDA_START_SECONDS * work.start_share : CUDA_CALL_SECONDS;
    for (const WpFrame *frame = work.frames; frame < work.frames + work.count; frame++) {
        on_cpu += computing_seconds(cpu, true, frame, 0);
        on_gpu += transfer_seconds(frame, state);
        if (gpu)
            on_gpu += computing_seconds(gpu, false, frame, work.start_share / work.count);
    }
    return on_gpu < on_cpu;
}

double wp_image_pair_bytes(const WpRecipe *recipe, const WpInput *input)
{
    size_t bytes = wp_format_bytes(input->image->format);
    if (input->selection)
        bytes += wp_format_bytes(input->selection->format);
    if (wp_recipe_makes_pixels(recipe))
        bytes += wp_format_bytes(wp_result_format(recipe, input));
    return pixels_of(input) * (double)bytes;
}

double wp_working_bytes(const WpRecipe *recipe, const WpInput *input)
{
    double floats = wp_format_channels(input->image->format) * (double)sizeof(float);
    double most = 0, before = 0;
    for (guint i = 0; i < recipe->steps->len; i++) {
        const WpOp *op = wp_recipe_step(recipe, i)->op;
        bool is_last = i + 1 == recipe->steps->len;
        double after = op->role == WP_ROLE_FILTERS && !is_last ? floats : 0;
        most = MAX(most, before + op->scratch_bytes + after);
        before = MAX(before, after);
    }
    return pixels_of(input) * most;
}

double wp_likely_working_bytes(const WpRecipe *recipe, const WpInput *input)
{
    WpView image = wp_image_view(input->image), floats = wp_view_floats(image);
    double most = 0;
    for (guint i = 0; i < recipe->steps->len; i++) {
        const WpStep *step = wp_recipe_step(recipe, i);
        most = MAX(most,
                   (step->op->role == WP_ROLE_DRAWS ? DRAWING_BYTES * pixels_of(input) : 0) +
                       (step->op->extra_bytes ? step->op->extra_bytes(&step->options, image) : 0));
    }
    double light = wp_input_curves(input) ? 2.0 * (double)wp_view_bytes(&floats) : 0;
    return wp_working_bytes(recipe, input) + most + light;
}
