#include "regions.h"

#include "core/maths/masks/nearest.h"
#include "spread.h"

WpBuffer wp_regions_find_ends(WpCanvas canvas, const WpBuffer *open, WpRegionRule rule)
{
    if (!rule.gap)
        return (WpBuffer){0};
    WpBuffer ends = wp_mask_new_empty(canvas);
    wp_canvas_apply(canvas, (WpMaskOp){WP_MASK_FIND_ENDS, .in = wp_words(open),
                                       .out = wp_words(&ends), .diagonal = rule.diagonal});
    return ends;
}

static WpBuffer dilate(WpCanvas canvas, const WpBuffer *mask, int distance)
{
    WpBuffer grown = wp_buffer_borrow(mask->view);
    for (int step; distance > 0; distance -= step) {
        step = MIN(distance, WP_NEAREST_MAX_RADIUS);
        g_auto(WpBuffer) nearest = wp_mask_nearest(canvas, &grown, step, false);
        wp_buffer_replace(&grown, wp_mask_within(canvas, &nearest, step * step));
    }
    return grown;
}

/* Those components of `mask` that meet `other`. */
static WpBuffer take_meeting(WpCanvas canvas, const WpBuffer *mask, const WpBuffer *other,
                             bool diagonal)
{
    g_auto(WpBuffer) runs = wp_mask_label(canvas, mask, diagonal),
                     marks = wp_mask_new_empty(canvas);
    WpBuffer taken = wp_canvas_alloc(canvas, 1);
    WpMaskOp op = {WP_MASK_MARK_MEETING, .in = wp_words(mask), .other = wp_words(other),
                   .out = wp_words(&marks), .runs = wp_words(&runs)};
    wp_canvas_apply(canvas, op);
    op.kind = WP_MASK_TAKE_RUNS;
    op.other = wp_words(&marks);
    op.out = wp_words(&taken);
    wp_canvas_apply(canvas, op);
    return taken;
}

/* Lines' pixels across a gap are gap + 1 apart, so a path between them comes within half of that of
 * one, and within all of it of the end. The cores are what is wide, with all that can be reached
 * from there without such a path. */
static WpBuffer find_cores(WpDrawing drawing, WpRegionRule rule, WpBuffer *depths)
{
    WpCanvas canvas = drawing.canvas;
    g_auto(WpBuffer) passable = dilate(canvas, drawing.ends, rule.gap + 2);
    g_auto(WpBuffer) wide = wp_mask_inverse(canvas, drawing.open);
    *depths = wp_mask_nearest(canvas, &wide, rule.gap / 2 + 2, true);
    g_auto(WpBuffer) narrow =
        wp_mask_within(canvas, depths, ((rule.gap + 1) * (rule.gap + 1) + 2) / 4);
    wp_mask_logic(canvas, WP_MASK_WITHOUT, drawing.open, &narrow, &wide);
    wp_mask_logic(canvas, WP_MASK_AND, &passable, &narrow, &passable);
    wp_mask_logic(canvas, WP_MASK_WITHOUT, drawing.open, &passable, &passable);
    return take_meeting(canvas, &passable, &wide, rule.diagonal);
}

static WpBuffer label_pixels(WpDrawing drawing, WpRegionRule rule)
{
    WpCanvas canvas = drawing.canvas;
    g_auto(WpBuffer) depths = {0};
    g_auto(WpBuffer) cores =
        rule.gap ? find_cores(drawing, rule, &depths) : wp_buffer_borrow(drawing.open->view);
    g_auto(WpBuffer) edges = rule.gap ? wp_canvas_alloc(canvas, 2 * WP_WORD_BITS) : (WpBuffer){0};
    g_auto(WpBuffer) runs = wp_mask_label(canvas, &cores, rule.diagonal);
    WpBuffer labels = wp_canvas_alloc(canvas, WP_WORD_BITS);
    WpMaskOp op = {
        WP_MASK_LABEL_RUNS,         .in = wp_words(&cores),      .other = wp_words(drawing.open),
        .runs = wp_words(&runs),    .labels = wp_words(&labels), .nearest = wp_words(&depths),
        .edges = edges.view.pixels, .diagonal = rule.diagonal,   .radius = rule.gap / 2};
    wp_canvas_apply(canvas, op);
    if (rule.gap) {
        g_auto(WpBuffer) rim = wp_canvas_alloc(canvas, 1);
        wp_mask_logic(canvas, WP_MASK_WITHOUT, drawing.open, &cores, &rim);
        wp_mask_logic(canvas, WP_MASK_WITHOUT, drawing.open, &cores, &cores); /* each is a root */
        wp_watershed_join(canvas, op, &rim, &cores);
    }
    return labels;
}

static WpBuffer find_small(WpDrawing drawing, const WpBuffer *labels, int least_pixels)
{
    g_auto(WpBuffer) sizes = wp_canvas_new_zeros(drawing.canvas, WP_WORD_BITS);
    WpBuffer small = wp_canvas_alloc(drawing.canvas, 1);
    WpMaskOp op = {WP_MASK_ADD_SIZES,          .in = wp_words(drawing.open),
                   .out = wp_words(&small),    .labels = wp_words(labels),
                   .counts = wp_words(&sizes), .limit = least_pixels};
    wp_canvas_apply(drawing.canvas, op);
    op.kind = WP_MASK_FIND_SMALL;
    wp_canvas_apply(drawing.canvas, op);
    return small;
}

WpBuffer wp_regions_label(WpDrawing drawing, WpRegionRule rule)
{
    WpCanvas canvas = drawing.canvas;
    WpBuffer labels = label_pixels(drawing, rule);
    if (rule.least_pixels <= 1)
        return labels;
    g_auto(WpBuffer) small = find_small(drawing, &labels, rule.least_pixels);
    g_auto(WpBuffer) large = wp_canvas_alloc(canvas, 1);
    wp_mask_logic(canvas, WP_MASK_WITHOUT, drawing.open, &small, &large);
    g_auto(WpRelief) relief = wp_relief_new(drawing);
    wp_relief_flood(&relief, &large, rule.diagonal);
    wp_canvas_apply(canvas,
                    (WpMaskOp){WP_MASK_ADOPT, .in = wp_words(&small),
                               .labels = wp_words(&relief.labels), .plane = wp_words(&labels)});
    return labels;
}

WpBuffer wp_regions_at(WpDrawing drawing, WpRegionRule rule, const WpPoint *points, int count)
{
    WpCanvas canvas = drawing.canvas;
    bool by_pixels = rule.gap || rule.least_pixels > 1;
    if (canvas.backend->uses_host_memory && !by_pixels) {
        WpBuffer flooded = wp_spread_from(canvas, drawing.open, rule.diagonal, points, count);
        if (flooded.view.pixels)
            return flooded;
    }
    g_auto(WpBuffer) seeds =
        wp_buffer_from_host(canvas.backend, wp_view_of_floats((void *)points, 2, count));
    g_auto(WpBuffer) marks = wp_mask_new_empty(canvas);
    g_auto(WpBuffer) sets = by_pixels ? wp_regions_label(drawing, rule)
                                      : wp_mask_label(canvas, drawing.open, rule.diagonal);
    WpMaskOp op = {by_pixels ? WP_MASK_MARK_LABELS : WP_MASK_MARK_RUNS,
                   .in = wp_words(drawing.open),
                   .out = wp_words(&marks),
                   .runs = wp_words(&sets),
                   .labels = wp_words(&sets),
                   .points = seeds.view.pixels,
                   .point_count = count};
    wp_canvas_apply(canvas, op);

    WpBuffer region = wp_canvas_alloc(canvas, 1);
    op.kind = by_pixels ? WP_MASK_TAKE_LABELS : WP_MASK_TAKE_RUNS;
    op.other = wp_words(&marks);
    op.out = wp_words(&region);
    wp_canvas_apply(canvas, op);
    return region;
}

/* The painted pixels of `band` that are nearer to another painted region. */
static WpBuffer find_taken(WpDrawing drawing, int distance, WpView paint, const WpBuffer *region,
                           const WpBuffer *nearest, const WpBuffer *band)
{
    WpCanvas canvas = drawing.canvas;
    WpBuffer taken = wp_mask_of_clear(canvas, paint);
    g_auto(WpBuffer) rivals = wp_canvas_alloc(canvas, 1);
    wp_mask_logic(canvas, WP_MASK_WITHOUT, drawing.open, &taken, &rivals);
    wp_mask_logic(canvas, WP_MASK_WITHOUT, &rivals, region, &rivals);
    g_auto(WpBuffer) to_rivals = wp_mask_nearest(canvas, &rivals, distance, false);
    wp_mask_logic(canvas, WP_MASK_WITHOUT, band, &taken, &taken);
    wp_canvas_apply(canvas,
                    (WpMaskOp){WP_MASK_NEARER, .in = wp_words(&taken), .out = wp_words(&taken),
                               .nearest = wp_words(&to_rivals), .plane = wp_words(nearest)});
    return taken;
}

void wp_regions_grow(WpDrawing drawing, int distance, WpView paint, const WpBuffer *region)
{
    WpCanvas canvas = drawing.canvas;
    g_auto(WpBuffer) nearest = wp_mask_nearest(canvas, region, distance, false);
    g_auto(WpBuffer) band = wp_mask_within(canvas, &nearest, distance * distance);
    wp_mask_logic(canvas, WP_MASK_WITHOUT, &band, drawing.open, &band);
    if (paint.width) {
        g_auto(WpBuffer) taken = find_taken(drawing, distance, paint, region, &nearest, &band);
        wp_mask_logic(canvas, WP_MASK_WITHOUT, &band, &taken, &band);
    }
    wp_mask_logic(canvas, WP_MASK_OR, &band, region, region);
}
