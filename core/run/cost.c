#include "cost.h"

#include "core/backend/cpu/cpu.h"

/* What the GPU costs before it computes anything. */
#define CUDA_START_SECONDS 0.3
#define CUDA_CALL_SECONDS 1e-3

/* Copying through the window, on one thread and at the most. The second is for PCIe 4. */
#define COPIED_BYTES_PER_SECOND 7e9
#define LINK_BYTES_PER_SECOND 25e9

/* Of the transfers of an image that has a source. The rest is the caller's reading and writing, or
 * hides behind it. */
#define UNHIDDEN_SHARE 0.1

/* How often a step in tiles moves an image of lanes, up or down. */
enum { TILED_CROSSINGS = 4 };

static double computing_seconds(WpBackend *backend, bool is_cpu, const WpPlan *plan,
                                double start_share)
{
    WpView shape = wp_image_view(plan->input.image);
    double pixels = (double)shape.width * shape.height, seconds = 0;
    for (const WpStepPlan *planned = plan->steps; planned < plan->steps + plan->count; planned++) {
        const WpStep *step = planned->step;
        /* A drawing step looks at one value a pixel, whatever the format. */
        double colors = step->op->role == WP_ROLE_DRAWS ? 1 : wp_format_lanes(shape.format) / 4.0;
        if (step->op->seconds)
            seconds += step->op->seconds(&(WpCall){.backend = backend,
                                                   .options = &step->options,
                                                   .input = shape,
                                                   .frames = 1,
                                                   .start_share = start_share});
        else if (is_cpu)
            seconds += planned->cost.nanoseconds * 1e-9 * pixels * colors / wp_cpu_speedup(backend);
    }
    return seconds;
}

static double transfer_seconds(WpBackend *cpu, const WpPlan *plan, WpGpuState state)
{
    const WpInput *input = &plan->input;
    WpView lanes = wp_view_lanes(wp_image_view(input->image));
    double share = input->source.fetch ? UNHIDDEN_SHARE : 1;
    double bytes = state == WP_GPU_TILED
                       ? (double)wp_view_bytes(&lanes) * TILED_CROSSINGS * plan->count
                       : plan->pair_bytes * share;
    /* One thread gathers the tiles. */
    double copiers = state == WP_GPU_TILED ? 1 : wp_cpu_speedup(cpu);
    return bytes / fmin(COPIED_BYTES_PER_SECOND * copiers, LINK_BYTES_PER_SECOND);
}

/* An op with a reach does, even where a glance at the whole image comes first. */
static bool goes_in_tiles(const WpPlan *plan)
{
    for (guint i = 0; i < plan->count; i++)
        if (!plan->steps[i].step->op->reach)
            return false;
    return true;
}

bool wp_gpu_finishes_first(WpBackend *cpu, WpBackend *gpu, WpGpuState state, WpStack work)
{
    if (state == WP_GPU_TILED && !goes_in_tiles(work.frames->plan))
        return false; /* the CPU would do most of it anyway */
    double on_cpu = 0;
    double on_gpu =
        state == WP_GPU_COLD ? CUDA_START_SECONDS * work.start_share : CUDA_CALL_SECONDS;
    for (const WpFrame *frame = work.frames; frame < work.frames + work.count; frame++) {
        on_cpu += computing_seconds(cpu, true, frame->plan, 0);
        on_gpu += transfer_seconds(cpu, frame->plan, state);
        if (gpu)
            on_gpu += computing_seconds(gpu, false, frame->plan, work.start_share / work.count);
    }
    return on_gpu < on_cpu;
}
