#include "core/backend/primitives/sample-pixels.h"
#include "core/backend/cpu/simd/isa.h"

static void take_samples(const void *data, WpRect some, G_GNUC_UNUSED float *scratch)
{
    const WpTask *task = data;
    WpSample *samples = task->out.pixels;
    for (int index = some.x; index < some.x + some.width; index++) {
        WpPoint start = wp_sample_start(task->in, index);
        wp_pixels_load_extended(task->in, WP_EDGE_CLAMP, start.x, start.y, WP_SAMPLE_RUN,
                                samples[index].run);
    }
}

void WP_KERNEL(sample_pixels)(WpBackend *self, const WpTask *task)
{
    wp_cpu_run_tiles(self, (WpTiling){WP_SAMPLES, 1, WP_SAMPLES, 1, 0, take_samples, task});
}
