/* Correlation through the FFT. The reply has an int for each frame with an unbounded value. */
#pragma once

#include "correlate-2d.h"

/* Of the GPU's memory, for the FFT's own buffers where the image goes in tiles. */
#define WP_FFT_SHARE 0.4

/* With the anchor in the corner, no transform goes into a tile's margin. */
static inline void wp_fft_narrow(WpTask *task, void *args, WpTileAreas *areas)
{
    WpFftPlan *plan = &((WpCorrelation *)args)->plan;
    plan->columns = wp_divide_up(areas->wanted.width, plan->step_x);
    plan->rows = wp_divide_up(areas->wanted.height, plan->step_y);
    plan->group = MIN(plan->group, wp_fft_pairs(*plan));
    task->window.x = task->window.y = 0;
    areas->written.x = areas->wanted.x;
    areas->written.y = areas->wanted.y;
}

/* Unbounded values count as 0, and set their frame's entry of `unbounded`. */
static inline void wp_correlate_fft(WpBackend *backend, const WpView *src, const WpView *dst,
                                    WpFftPlan plan, WpTaps2d taps, WpEdge edge, bool *unbounded)
{
    WpCorrelation how = {plan, taps.pitch};
    g_autoptr(GByteArray) frames = g_byte_array_new();
    WpTask task = wp_correlation_task(src, dst, &how, taps, edge);
    task.primitive = WP_PRIMITIVE_correlate_fft;
    task.reply = frames;
    task.tiles = (WpTileRules){.step = {plan.step_x, plan.step_y},
                               .reserved_share = WP_FFT_SHARE,
                               .narrow = wp_fft_narrow};
    wp_backend_run(backend, &task);
    for (size_t i = 0; i < frames->len / sizeof(int); i++)
        unbounded[((const int *)frames->data)[i]] = true;
}
