#include "regions.h"

#include "spread.h"

/* The cores are what is too far from every line to be in a gap. Lines' pixels across a gap are
 * gap + 1 apart, and a path that passes between them comes this close to one. */
static WpBuffer find_cores(WpCanvas canvas, const WpBuffer *open, int gap, WpBuffer *depths)
{
    WpBuffer cores = wp_canvas_alloc(canvas, 1);
    wp_mask_logic(canvas, WP_MASK_INVERT, open, NULL, &cores);
    *depths = wp_mask_nearest(canvas, &cores, gap / 2 + 2, true);
    wp_canvas_apply(canvas,
                    (WpMaskOp){WP_MASK_WITHIN, .nearest = wp_words(depths), .out = wp_words(&cores),
                               .limit = ((gap + 1) * (gap + 1) + 2) / 4});
    wp_mask_logic(canvas, WP_MASK_WITHOUT, open, &cores, &cores);
    return cores;
}

/* Each round at least halves the sets that can still join, so the number of rounds is known, and
 * nobody waits to hear that they are done. */
static void share_out_rim(WpCanvas canvas, WpMaskOp op)
{
    int rounds = (int)g_bit_storage((gulong)canvas.shape.width * canvas.shape.height);
    g_auto(WpBuffer) totals = wp_zeros_new(canvas.backend, rounds * sizeof(uint64_t));
    uint64_t *joins = totals.view.pixels;
    for (int round = 0; round < rounds && wp_backend_ok(canvas.backend); round++) {
        op.unless_zero = round ? &joins[round - 1] : NULL;
        op.kind = WP_MASK_PICK_EDGES;
        op.total = NULL;
        wp_canvas_apply(canvas, op);
        op.kind = WP_MASK_JOIN_EDGES;
        op.total = &joins[round];
        wp_canvas_apply(canvas, op);
    }
}

static WpBuffer label_pixels(WpCanvas canvas, const WpBuffer *open, WpRegionRule rule)
{
    g_auto(WpBuffer) depths = {0};
    g_auto(WpBuffer) cores =
        rule.gap ? find_cores(canvas, open, rule.gap, &depths) : wp_buffer_borrow(open->view);
    g_auto(WpBuffer) edges = rule.gap ? wp_canvas_alloc(canvas, 2 * WP_WORD_BITS) : (WpBuffer){0};
    g_auto(WpBuffer) runs = wp_mask_label(canvas, &cores, rule.diagonal);
    WpBuffer labels = wp_canvas_alloc(canvas, WP_WORD_BITS);
    WpMaskOp op = {
        WP_MASK_LABEL_RUNS,         .in = wp_words(&cores),      .other = wp_words(open),
        .runs = wp_words(&runs),    .labels = wp_words(&labels), .nearest = wp_words(&depths),
        .edges = edges.view.pixels, .diagonal = rule.diagonal,   .radius = rule.gap / 2};
    wp_canvas_apply(canvas, op);
    if (rule.gap) {
        wp_mask_logic(canvas, WP_MASK_WITHOUT, open, &cores, &cores); /* which makes it the rim */
        share_out_rim(canvas, op);
    }
    return labels;
}

WpBuffer wp_regions_at(WpCanvas canvas, const WpBuffer *open, WpRegionRule rule,
                       const WpPoint *points, int count)
{
    if (canvas.backend->uses_host_memory && !rule.gap) {
        WpBuffer flooded = wp_spread_from(canvas, open, rule.diagonal, points, count);
        if (flooded.view.pixels)
            return flooded;
    }
    g_auto(WpBuffer) seeds =
        wp_buffer_from_host(canvas.backend, wp_view_of_floats((void *)points, 2, count));
    g_auto(WpBuffer) marks = wp_mask_new_empty(canvas);
    g_auto(WpBuffer) sets =
        rule.gap ? label_pixels(canvas, open, rule) : wp_mask_label(canvas, open, rule.diagonal);
    WpMaskOp op = {rule.gap ? WP_MASK_MARK_LABELS : WP_MASK_MARK_RUNS,
                   .in = wp_words(open),
                   .out = wp_words(&marks),
                   .runs = wp_words(&sets),
                   .labels = wp_words(&sets),
                   .points = seeds.view.pixels,
                   .point_count = count};
    wp_canvas_apply(canvas, op);

    WpBuffer region = wp_canvas_alloc(canvas, 1);
    op.kind = rule.gap ? WP_MASK_TAKE_LABELS : WP_MASK_TAKE_RUNS;
    op.other = wp_words(&marks);
    op.out = wp_words(&region);
    wp_canvas_apply(canvas, op);
    return region;
}

void wp_regions_grow(WpCanvas canvas, const WpBuffer *open, int distance, const WpBuffer *region)
{
    g_auto(WpBuffer) nearest = wp_mask_nearest(canvas, region, distance, false);
    g_auto(WpBuffer) near = wp_canvas_alloc(canvas, 1);
    wp_canvas_apply(canvas, (WpMaskOp){WP_MASK_WITHIN, .nearest = wp_words(&nearest),
                                       .out = wp_words(&near), .limit = distance * distance});
    wp_mask_logic(canvas, WP_MASK_WITHOUT, &near, open, &near);
    wp_mask_logic(canvas, WP_MASK_OR, &near, region, region);
}

WpBuffer wp_regions_color(WpCanvas canvas, const WpBuffer *open, WpRegionRule rule, bool gray,
                          double *count)
{
    WpMaskShape shape = canvas.shape;
    g_auto(WpBuffer) labels = label_pixels(canvas, open, rule);
    g_auto(WpBuffer) roots = wp_canvas_alloc(canvas, 1), ranks = wp_canvas_alloc(canvas, 1);
    g_auto(WpBuffer) rows = wp_buffer_new_floats(canvas.backend, 1, shape.height);
    *count =
        wp_mask_op_total(canvas, (WpMaskOp){WP_MASK_FIND_ROOTS, .in = wp_words(open),
                                            .labels = wp_words(&labels), .out = wp_words(&roots)});
    wp_canvas_apply(canvas, (WpMaskOp){WP_MASK_RANK_WORDS, .in = wp_words(&roots),
                                       .out = wp_words(&ranks), .rows = wp_words(&rows)});
    wp_canvas_apply(canvas, (WpMaskOp){WP_MASK_RANK_ROWS, .rows = wp_words(&rows)});

    g_auto(WpBuffer) nearest =
        rule.grow ? wp_mask_nearest(canvas, open, rule.grow, false) : (WpBuffer){0};
    WpBuffer colors = wp_buffer_new(canvas.backend, (WpView){NULL,
                                                             shape.width,
                                                             shape.height,
                                                             {WP_U8, WP_PERCEPTUAL, 3, true},
                                                             WP_PERCEPTUAL,
                                                             false});
    wp_canvas_apply(canvas,
                    (WpMaskOp){WP_MASK_COLOR, .in = wp_words(&roots), .other = wp_words(&ranks),
                               .out = wp_words(&colors), .labels = wp_words(&labels),
                               .nearest = wp_words(&nearest), .rows = wp_words(&rows),
                               .limit = rule.grow * rule.grow, .gray = gray});
    if (rule.grow)
        wp_canvas_apply(canvas, (WpMaskOp){WP_MASK_WITHIN, .nearest = wp_words(&nearest),
                                           .out = wp_words(open), .limit = rule.grow * rule.grow});
    return colors;
}
