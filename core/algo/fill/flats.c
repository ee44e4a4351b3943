#include "flats.h"

#include "core/maths/masks/spills.h"

/* Colours take a handful, and greys some dozens. */
enum { MAX_RECOLORINGS = 500 };

/* Returns the count. */
static double number_regions(WpDrawing drawing, WpRegionRule rule, const WpBuffer *numbers,
                             WpBuffer *filled)
{
    WpCanvas canvas = drawing.canvas;
    g_auto(WpBuffer) labels = wp_regions_label(drawing, rule);
    g_auto(WpBuffer) roots = wp_canvas_alloc(canvas, 1), ranks = wp_canvas_alloc(canvas, 1);
    g_auto(WpBuffer) rows = wp_buffer_new_floats(canvas.backend, 1, canvas.shape.height);
    double count =
        wp_mask_op_total(canvas, (WpMaskOp){WP_MASK_FIND_ROOTS, .in = wp_words(drawing.open),
                                            .labels = wp_words(&labels), .out = wp_words(&roots)});
    wp_canvas_apply(canvas, (WpMaskOp){WP_MASK_RANK_WORDS, .in = wp_words(&roots),
                                       .out = wp_words(&ranks), .rows = wp_words(&rows)});
    wp_canvas_apply(canvas, (WpMaskOp){WP_MASK_RANK_ROWS, .rows = wp_words(&rows)});

    g_auto(WpBuffer) nearest =
        rule.grow ? wp_mask_nearest(canvas, drawing.open, rule.grow, false) : (WpBuffer){0};
    wp_canvas_apply(canvas, (WpMaskOp){WP_MASK_NUMBER, .plane = wp_words(&roots),
                                       .other = wp_words(&ranks), .image = wp_words(numbers),
                                       .labels = wp_words(&labels), .nearest = wp_words(&nearest),
                                       .rows = wp_words(&rows), .limit = rule.grow * rule.grow});
    *filled = rule.grow ? wp_mask_within(canvas, &nearest, rule.grow * rule.grow)
                        : wp_buffer_borrow(drawing.open->view);
    return count;
}

/* After the first round, only the regions' borders are looked at. */
static void part_neighbours(WpCanvas canvas, WpMaskOp op)
{
    g_auto(WpBuffer) borders = wp_canvas_alloc(canvas, 1);
    for (int round = 0; round < MAX_RECOLORINGS; round++) {
        op.kind = WP_MASK_FIND_CLASHES;
        op.in = op.out;
        op.out = wp_words(&borders);
        wp_canvas_apply(canvas, op);
        op.kind = WP_MASK_RECOLOR;
        if (wp_mask_op_total(canvas, op) == 0)
            return;
    }
}

WpBuffer wp_flats_by_number(WpDrawing drawing, WpRegionRule rule, bool gray, const WpBuffer *colors,
                            double *count)
{
    WpCanvas canvas = drawing.canvas;
    WpBuffer filled;
    *count = number_regions(drawing, rule, colors, &filled);
    g_auto(WpBuffer) tries =
        wp_canvas_new_zeros((WpCanvas){canvas.backend, {1, 1, 1}}, (int)*count + 1);
    WpMaskOp op = {WP_MASK_COLOR, .image = wp_words(colors), .counts = wp_words(&tries),
                   .limit = (uint32_t)*count, .gray = gray};
    if (rule.grow || rule.gap) /* or else lines part them all */
        part_neighbours(canvas, op);
    wp_canvas_apply(canvas, op);
    return filled;
}

/* Takes them from `markers`, and returns whether there were any. */
static bool drop_spills(WpDrawing drawing, const WpRelief *relief, const WpBuffer *colors,
                        const WpBuffer *markers)
{
    WpCanvas canvas = drawing.canvas;
    g_auto(WpBuffer) pieces = wp_canvas_alloc(canvas, 1), spills = wp_canvas_alloc(canvas, 1);
    wp_mask_logic(canvas, WP_MASK_AND, markers, drawing.open, &pieces);
    g_auto(WpBuffer) piece_runs = wp_mask_label(canvas, &pieces, false),
                     stroke_runs = wp_mask_label(canvas, markers, false);
    g_auto(WpBuffer) counts = wp_canvas_new_zeros(canvas, WP_SPILL_COUNTS);
    if (!wp_backend_ok(canvas.backend))
        return false;
    size_t words = wp_mask_index(canvas.shape, 0, canvas.shape.height);
    wp_canvas_apply(canvas, (WpMaskOp){WP_MASK_ADD_RUNS, .in = wp_words(&pieces),
                                       .runs = wp_words(&piece_runs),
                                       .counts = wp_words(&counts) + WP_PIECE_SIZES * words});
    wp_canvas_apply(canvas, (WpMaskOp){WP_MASK_ADD_RUNS, .in = wp_words(markers),
                                       .runs = wp_words(&stroke_runs),
                                       .counts = wp_words(&counts) + WP_STROKE_SIZES * words});
    wp_canvas_apply(canvas,
                    (WpMaskOp){WP_MASK_ADD_FRONTS, .in = wp_words(drawing.open),
                               .other = wp_words(&pieces), .runs = wp_words(&piece_runs),
                               .labels = wp_words(&relief->labels), .image = wp_words(colors),
                               .counts = wp_words(&counts) + WP_FRONT_LENGTHS * words});
    double count = wp_mask_op_total(
        canvas, (WpMaskOp){WP_MASK_FIND_SPILLS, .in = wp_words(&pieces), .other = wp_words(markers),
                           .out = wp_words(&spills), .runs = wp_words(&piece_runs),
                           .plane = wp_words(&stroke_runs), .counts = wp_words(&counts)});
    wp_mask_logic(canvas, WP_MASK_WITHOUT, markers, &spills, markers);
    return count > 0;
}

WpBuffer wp_flats_from_strokes(WpDrawing drawing, WpRegionRule rule, WpView strokes, guint32 clear,
                               const WpBuffer *colors)
{
    WpCanvas canvas = drawing.canvas;
    WpBuffer filled = wp_mask_of_clear(canvas, strokes);
    g_auto(WpBuffer) markers = wp_mask_inverse(canvas, &filled);
    g_auto(WpRelief) relief = wp_relief_new(drawing);
    WpMaskOp take = {WP_MASK_TAKE_COLORS,      .labels = wp_words(&relief.labels),
                     .plane = strokes.pixels,  .image = wp_words(colors),
                     .out = wp_words(&filled), .color = clear};
    wp_relief_flood(&relief, &markers, rule.diagonal);
    wp_canvas_apply(canvas, take);
    if (drop_spills(drawing, &relief, colors, &markers)) {
        wp_relief_flood(&relief, &markers, rule.diagonal);
        wp_canvas_apply(canvas, take);
    }
    return filled;
}
