/* Masks and planes in a back end's memory, and the sweeps that several parts of the fill share. */
#pragma once

#include "buffer.h"

/* A back end, and the size of the masks on it. */
typedef struct {
    WpBackend *backend;
    WpMaskShape shape;
} WpCanvas;

/* Room for this many 32-bit values for each word of a mask. */
static inline WpBuffer wp_canvas_alloc(WpCanvas canvas, int values)
{
    return wp_buffer_new_floats(canvas.backend, canvas.shape.pitch * values, canvas.shape.height);
}

static inline uint32_t *wp_words(const WpBuffer *buffer)
{
    return buffer->view.pixels;
}

static inline void wp_sweep(WpCanvas canvas, WpSweep sweep)
{
    sweep.shape = canvas.shape;
    canvas.backend->sweep(canvas.backend, sweep);
}

WpBuffer wp_mask_new_empty(WpCanvas canvas);

/* For INVERT, OR and WITHOUT. `out` may be one of the others. */
void wp_mask_logic(WpCanvas canvas, WpSweepKind kind, const WpBuffer *in, const WpBuffer *other,
                   const WpBuffer *out);

/* `count` totals for sweeps, all 0. */
WpBuffer wp_totals_new(WpBackend *backend, int count);

/* Runs a sweep and waits for its total. */
double wp_sweep_total(WpCanvas canvas, WpSweep sweep);

/* The plane of maths/nearest.h. */
WpBuffer wp_mask_nearest(WpCanvas canvas, const WpBuffer *mask, int radius, bool framed);

/* The sets of a mask's runs. */
WpBuffer wp_mask_label(WpCanvas canvas, const WpBuffer *mask, bool diagonal);
