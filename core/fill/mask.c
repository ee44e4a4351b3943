#include "mask.h"

#include "maths/runs.h"

WpBuffer wp_mask_new_empty(WpCanvas canvas)
{
    WpBuffer mask = wp_canvas_alloc(canvas, 1);
    wp_sweep(canvas, (WpSweep){WP_SWEEP_CLEAR, .out = wp_words(&mask)});
    return mask;
}

void wp_mask_logic(WpCanvas canvas, WpSweepKind kind, const WpBuffer *in, const WpBuffer *other,
                   const WpBuffer *out)
{
    wp_sweep(canvas, (WpSweep){kind, .in = wp_words(in), .other = other ? wp_words(other) : NULL,
                               .out = wp_words(out)});
}

WpBuffer wp_totals_new(WpBackend *backend, int count)
{
    return wp_mask_new_empty((WpCanvas){backend, wp_mask_shape(2 * count * WP_WORD_BITS, 1)});
}

double wp_sweep_total(WpCanvas canvas, WpSweep sweep)
{
    g_auto(WpBuffer) total = wp_totals_new(canvas.backend, 1);
    sweep.total = total.view.pixels;
    wp_sweep(canvas, sweep);
    uint64_t count = 0;
    wp_backend_read(canvas.backend, &total.view, &count);
    return (double)count;
}

WpBuffer wp_mask_nearest(WpCanvas canvas, const WpBuffer *mask, int radius, bool framed)
{
    g_auto(WpBuffer) down = wp_canvas_alloc(canvas, WP_WORD_BITS);
    WpBuffer nearest = wp_canvas_alloc(canvas, WP_WORD_BITS);
    wp_sweep(canvas, (WpSweep){WP_SWEEP_LOOK_DOWN, .in = wp_words(mask), .nearest = wp_words(&down),
                               .radius = radius});
    wp_sweep(canvas, (WpSweep){WP_SWEEP_LOOK_ACROSS, .in = wp_words(&down),
                               .nearest = wp_words(&nearest), .radius = radius, .framed = framed});
    return nearest;
}

WpBuffer wp_mask_label(WpCanvas canvas, const WpBuffer *mask, bool diagonal)
{
    WpBuffer runs = wp_canvas_alloc(canvas, WP_WORD_RUNS);
    canvas.backend->label(canvas.backend, canvas.shape, wp_words(mask), diagonal, wp_words(&runs));
    return runs;
}
