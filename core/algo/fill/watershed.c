#include "watershed.h"

#include "core/backend/primitives/pointwise.h"
#include "core/maths/masks/relief.h"

/* Each round at least halves the sets that can still join, so the number of rounds is known, and
 * nobody waits to hear that they are done. */
void wp_watershed_join(WpCanvas canvas, WpMaskOp op, const WpBuffer *late, const WpBuffer *roots)
{
    int rounds = (int)g_bit_storage((gulong)canvas.shape.width * canvas.shape.height);
    g_auto(WpBuffer) totals = wp_zeros_new(canvas.backend, rounds * sizeof(uint64_t));
    uint64_t *joins = totals.view.pixels;
    for (int round = 0; round < rounds && wp_backend_ok(canvas.backend); round++) {
        op.unless_zero = round ? &joins[round - 1] : NULL;
        op.kind = WP_MASK_PICK_EDGES;
        op.in = op.out = wp_words(late);
        op.total = NULL;
        wp_canvas_apply(canvas, op);
        op.kind = WP_MASK_JOIN_EDGES;
        op.in = op.out = wp_words(roots);
        op.total = &joins[round];
        wp_canvas_apply(canvas, op);
    }
}

WpRelief wp_relief_new(WpDrawing drawing)
{
    WpCanvas canvas = drawing.canvas;
    g_auto(WpBuffer) lines = wp_mask_inverse(canvas, drawing.open);
    WpBuffer heights = wp_mask_nearest(canvas, &lines, WP_NEAREST_MAX_RADIUS, true);
    WpBuffer depths = wp_mask_nearest(canvas, drawing.open, WP_LINE_DEPTH_RADIUS, false);
    g_auto(WpBuffer) contrast = wp_buffer_new(canvas.backend, wp_view_coverage(drawing.image));
    wp_pointwise(canvas.backend,
                 (WpPointwise){.kind = WP_POINTWISE_CONTRAST, .color = drawing.paper},
                 (WpView[]){wp_view_in(drawing.image, WP_PERCEPTUAL)}, 1, &contrast.view);
    wp_canvas_apply(canvas, (WpMaskOp){WP_MASK_RAISE, .other = wp_words(drawing.open),
                                       .nearest = wp_words(&heights), .plane = wp_words(&depths),
                                       .contrast = contrast.view.pixels});
    return (WpRelief){canvas, heights, wp_canvas_alloc(canvas, WP_WORD_BITS), depths};
}

void wp_relief_clear(WpRelief *relief)
{
    wp_buffer_clear(&relief->heights);
    wp_buffer_clear(&relief->edges);
    wp_buffer_clear(&relief->labels);
}

void wp_relief_flood(const WpRelief *relief, const WpBuffer *markers, bool diagonal)
{
    WpCanvas canvas = relief->canvas;
    g_auto(WpBuffer) late = wp_mask_inverse(canvas, markers), roots = wp_canvas_alloc(canvas, 1);
    WpMaskOp op = {WP_MASK_LABEL_SLOPES,
                   .other = wp_words(&late),
                   .out = wp_words(&roots),
                   .labels = wp_words(&relief->labels),
                   .nearest = wp_words(&relief->heights),
                   .edges = relief->edges.view.pixels,
                   .diagonal = diagonal,
                   .halves_edges = true};
    wp_canvas_apply(canvas, op);
    op.kind = WP_MASK_SHORTEN_PATHS;
    op.in = wp_words(&late);
    op.out = NULL;
    wp_canvas_apply(canvas, op);
    op.kind = WP_MASK_FIND_BORDERS; /* which are all that the rounds need to look at */
    op.out = wp_words(&late);
    wp_canvas_apply(canvas, op);
    wp_watershed_join(canvas, op, &late, &roots);
}
