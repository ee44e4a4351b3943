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

/* Room for a kernel's spectrum, which then serves every task with the same plan and taps. */
typedef struct {
    WpBuffer buffer; /* without pixels, each task makes its own */
    bool is_made;
} WpSpectrum;

static inline WpBuffer wp_spectrum_buffer_new(WpBackend *backend, WpFftPlan plan)
{
    return wp_buffer_new_floats(backend, 2 * plan.width, plan.height);
}

static inline WpBuffer wp_spectrum_buffer_of(WpBackend *backend, const WpTask *task)
{
    return task->table.data ? wp_buffer_borrow(wp_view_of_floats((void *)task->table.data, 0, 0))
                            : wp_spectrum_buffer_new(backend, WP_ARGS(WpCorrelation, task).plan);
}

typedef struct {
    WpFftPlan plan;
    WpSpectrum *spectrum;
    bool *unbounded; /* for each frame; or NULL, which saves a wait */
} WpFft;

/* Unbounded values count as 0, and set their frame's entry. */
static inline void wp_correlate_fft(WpBackend *backend, const WpView *src, const WpView *dst,
                                    WpFft fft, WpTaps2d taps, WpEdge edge,
                                    const WpEpilogue *epilogue)
{
    WpCorrelation how = {fft.plan, taps.pitch, fft.spectrum->is_made};
    g_autoptr(GByteArray) frames = g_byte_array_new();
    WpTask task = wp_correlation_task(src, dst, &how, taps, edge);
    task.primitive = WP_PRIMITIVE_correlate_fft;
    task.table.data = fft.spectrum->buffer.view.pixels;
    task.reply = fft.unbounded ? frames : NULL;
    task.tiles = (WpTileRules){.step = {fft.plan.step_x, fft.plan.step_y},
                               .reserved_share = WP_FFT_SHARE,
                               .narrow = wp_fft_narrow};
    wp_run_with_epilogue(backend, task, epilogue);
    fft.spectrum->is_made = task.table.data != NULL;
    for (size_t i = 0; fft.unbounded && i < frames->len / sizeof(int); i++)
        fft.unbounded[((const int *)frames->data)[i]] = true;
}
