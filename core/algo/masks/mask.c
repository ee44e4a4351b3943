#include "mask.h"

#include "core/backend/primitives/label-components.h"
#include "core/backend/primitives/mask-nonzero.h"
#include "core/backend/primitives/similarity-mask.h"
#include "core/maths/masks/runs.h"

WpBuffer wp_mask_new_empty(WpCanvas canvas)
{
    WpBuffer mask = wp_canvas_alloc(canvas, 1);
    wp_canvas_apply(canvas, (WpMaskOp){WP_MASK_CLEAR, .out = wp_words(&mask)});
    return mask;
}

WpBuffer wp_mask_of_nonzero(WpCanvas canvas, WpView image)
{
    WpBuffer mask = wp_canvas_alloc(canvas, 1);
    wp_mask_nonzero(canvas.backend, &image, wp_words(&mask));
    return mask;
}

WpBuffer wp_mask_of_clear(WpCanvas canvas, WpView image)
{
    g_auto(WpBuffer) nothing = wp_zeros_new(canvas.backend, 4 * sizeof(double));
    WpBuffer mask = wp_canvas_alloc(canvas, 1);
    wp_similarity_mask(canvas.backend, &image,
                       (WpSimilarity){nothing.view.pixels, .transparent = true}, wp_words(&mask));
    return mask;
}

WpBuffer wp_mask_inverse(WpCanvas canvas, const WpBuffer *mask)
{
    WpBuffer inverse = wp_canvas_alloc(canvas, 1);
    wp_mask_logic(canvas, WP_MASK_INVERT, mask, NULL, &inverse);
    return inverse;
}

void wp_mask_logic(WpCanvas canvas, WpMaskOpKind kind, const WpBuffer *in, const WpBuffer *other,
                   const WpBuffer *out)
{
    wp_canvas_apply(canvas,
                    (WpMaskOp){kind, .in = wp_words(in), .other = other ? wp_words(other) : NULL,
                               .out = wp_words(out)});
}

void wp_zero(WpBackend *backend, void *memory, size_t bytes)
{
    wp_canvas_apply((WpCanvas){backend, wp_mask_shape((int)bytes * CHAR_BIT, 1)},
                    (WpMaskOp){WP_MASK_CLEAR, .out = memory});
}

WpBuffer wp_zeros_new(WpBackend *backend, size_t bytes)
{
    WpBuffer zeros = wp_buffer_new_floats(backend, (int)(bytes / sizeof(float)), 1);
    wp_zero(backend, zeros.view.pixels, bytes);
    return zeros;
}

WpBuffer wp_canvas_new_zeros(WpCanvas canvas, int values)
{
    canvas.shape.pitch *= values;
    return wp_mask_new_empty(canvas);
}

double wp_mask_op_total(WpCanvas canvas, WpMaskOp op)
{
    g_auto(WpBuffer) total = wp_zeros_new(canvas.backend, sizeof(uint64_t));
    op.total = total.view.pixels;
    wp_canvas_apply(canvas, op);
    uint64_t count = 0;
    wp_backend_read(canvas.backend, &total.view, &count);
    return (double)count;
}

WpBuffer wp_mask_nearest(WpCanvas canvas, const WpBuffer *mask, int radius, bool framed)
{
    g_auto(WpBuffer) down = wp_canvas_alloc(canvas, WP_WORD_BITS);
    WpBuffer nearest = wp_canvas_alloc(canvas, WP_WORD_BITS);
    wp_canvas_apply(canvas, (WpMaskOp){WP_MASK_LOOK_DOWN, .in = wp_words(mask),
                                       .nearest = wp_words(&down), .radius = radius});
    wp_canvas_apply(canvas,
                    (WpMaskOp){WP_MASK_LOOK_ACROSS, .plane = wp_words(&down),
                               .nearest = wp_words(&nearest), .radius = radius, .framed = framed});
    return nearest;
}

WpBuffer wp_mask_within(WpCanvas canvas, const WpBuffer *nearest, int squared_distance)
{
    WpBuffer mask = wp_canvas_alloc(canvas, 1);
    wp_canvas_apply(canvas, (WpMaskOp){WP_MASK_WITHIN, .nearest = wp_words(nearest),
                                       .out = wp_words(&mask), .limit = squared_distance});
    return mask;
}

WpBuffer wp_mask_label(WpCanvas canvas, const WpBuffer *mask, bool diagonal)
{
    WpBuffer runs = wp_canvas_alloc(canvas, WP_WORD_RUNS);
    wp_label_components(canvas.backend,
                        (WpLabelling){canvas.shape, wp_words(mask), diagonal, wp_words(&runs)});
    return runs;
}
