/* Correlation of each frame of a stack with a table of weights. */
#pragma once

#include "core/maths/filters/fft.h"
#include "epilogue.h"

/* Longer sums would lose accuracy in floats, and take too long for one launch. */
enum { WP_TAPS_2D_MAX_SIDE = 96 };

/* As WpTaps, in two dimensions. The anchor may lie outside the weights. */
typedef struct {
    const float *weights;
    int width, height, pitch;
    int anchor_x, anchor_y;
} WpTaps2d;

typedef struct {
    WpFftPlan plan; /* without the FFT, only its frames count */
    int pitch;
    bool has_spectrum; /* in the task's table, from an earlier one */
} WpCorrelation;

static inline WpTaps2d wp_taps_2d_of(const WpTask *task)
{
    WpRect window = task->window;
    return (WpTaps2d){(const float *)task->blobs->data,   window.width, window.height,
                      WP_ARGS(WpCorrelation, task).pitch, -window.x,    -window.y};
}

static inline WpTask wp_task_frame(WpTask task, int frames, int index)
{
    task.in[0] = wp_view_frame(task.in[0], frames, index);
    task.out = wp_view_frame(task.out, frames, index);
    return task;
}

static inline WpTask wp_correlation_task(const WpView *src, const WpView *dst,
                                         const WpCorrelation *how, WpTaps2d taps, WpEdge edge)
{
    size_t floats = (size_t)(taps.height - 1) * taps.pitch + taps.width;
    return (WpTask){.primitive = WP_PRIMITIVE_correlate_2d,
                    .in = {*src},
                    .out = *dst,
                    .args = {how, sizeof *how},
                    .blobs = {{taps.weights, floats * sizeof(float)}},
                    .window = {-taps.anchor_x, -taps.anchor_y, taps.width, taps.height},
                    .edge = edge};
}

static inline void wp_correlate_2d(WpBackend *backend, const WpView *src, const WpView *dst,
                                   int frames, WpTaps2d taps, WpEdge edge,
                                   const WpEpilogue *epilogue)
{
    WpCorrelation how = {{.frames = frames}, taps.pitch, false};
    WpTask task = wp_correlation_task(src, dst, &how, taps, edge);
    task.goes_in_bands = frames == 1;
    wp_run_with_epilogue(backend, task, epilogue);
}
