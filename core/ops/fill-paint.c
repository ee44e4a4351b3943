#include "fill-paint.h"

#include "core/algo/convolve/gaussian.h"
#include "core/algo/drawing/overlay.h"
#include "core/backend/primitives/pointwise.h"

static bool makes_selection(const WpCall *call)
{
    return !call->output.format.has_alpha;
}

bool wp_paint_is_colorless(const WpPaint *paint)
{
    return paint->erases || makes_selection(paint->call);
}

/* A selection in one of the two formats of a coverage is written in place. */
WpBuffer wp_paint_new_coverage(const WpPaint *paint)
{
    const WpCall *call = paint->call;
    WpView shape = call->output;
    shape.format =
        (WpFormat){shape.format.component == WP_U8 ? WP_U8 : WP_FLOAT, WP_LINEAR, 1, false};
    shape.space = WP_LINEAR;
    bool in_place =
        wp_format_equals(shape.format, call->output.format) && paint->feather_sigma == 0;
    return in_place ? wp_buffer_borrow(shape) : wp_buffer_new(call->backend, shape);
}

WpBuffer wp_paint_new_colors(const WpPaint *paint)
{
    const WpCall *call = paint->call;
    WpView shape = {call->output.pixels, call->input.width,
                    call->input.height,  {WP_U8, WP_PERCEPTUAL, 3, true},
                    WP_PERCEPTUAL,       false};
    bool in_place = shape.pixels && wp_format_equals(shape.format, call->output.format) &&
                    !call->has_paint && paint->feather_sigma == 0;
    return in_place ? wp_buffer_borrow(shape) : wp_buffer_new(call->backend, shape);
}

static void feather(const WpPaint *paint, WpBuffer *image)
{
    double sigma = paint->feather_sigma;
    if (sigma == 0)
        return;
    WpBuffer soft = wp_buffer_new(paint->call->backend, wp_view_floats(image->view));
    wp_gaussian(paint->call->backend, (WpView[]){wp_view_premultiplied(image->view)},
                (WpView[]){wp_view_premultiplied(soft.view)}, sigma, sigma, WP_EDGE_CLAMP, NULL);
    wp_buffer_replace(image, soft);
}

/* Room for fresh paint on these rows of the output. */
static WpBuffer start_coat(const WpCall *call, WpView rows)
{
    return call->has_paint ? wp_buffer_new(call->backend, rows) : wp_buffer_borrow(rows);
}

static void finish_coat(const WpPaint *paint, WpView coat, int top)
{
    const WpCall *call = paint->call;
    WpView ink = wp_view_in(wp_view_rows(call->input, top, coat.height), WP_PERCEPTUAL);
    WpView sheet = wp_view_in(wp_view_rows(call->output, top, coat.height), WP_LINEAR);
    coat.space = WP_PERCEPTUAL;
    if (paint->keeps_ink)
        wp_pointwise(call->backend,
                     (WpPointwise){.kind = WP_POINTWISE_KEEP_INK, .color = paint->paper},
                     (WpView[]){coat, ink}, 2, &coat);
    if (call->has_paint)
        wp_pointwise(call->backend,
                     (WpPointwise){.kind = WP_POINTWISE_MERGE, .curves = call->curves},
                     (WpView[]){wp_view_in(coat, WP_LINEAR), sheet}, 2, &sheet);
}

static void erase(const WpPaint *paint, WpView coverage, WpView rows)
{
    const WpCall *call = paint->call;
    if (!call->has_paint)
        return wp_overlay_paint(call->backend, rows, coverage, 0, NULL, 0);
    rows.space = rows.format.space;
    wp_pointwise(call->backend,
                 (WpPointwise){.kind = WP_POINTWISE_ERASE, .opacity = paint->opacity},
                 (WpView[]){coverage, rows}, 2, &rows);
}

void wp_paint_coverage(const WpPaint *paint, WpBuffer *coverage, WpRect bounds)
{
    const WpCall *call = paint->call;
    WpBackend *backend = call->backend;
    feather(paint, coverage);
    if (coverage->view.pixels == call->output.pixels || !wp_backend_ok(backend))
        return;
    if (makes_selection(call))
        return wp_pointwise(backend, (WpPointwise){.kind = WP_POINTWISE_COPY}, &coverage->view, 1,
                            (WpView[]){wp_view_in(call->output, WP_LINEAR)});
    if (!call->has_paint || paint->feather_sigma > 0)
        bounds = (WpRect){0, 0, call->output.width, call->output.height};
    WpView covered = wp_view_rows(coverage->view, bounds.y, bounds.height);
    WpView rows = wp_view_rows(call->output, bounds.y, bounds.height);
    if (paint->erases)
        return erase(paint, covered, rows);

    g_auto(WpBuffer) coat = start_coat(call, rows);
    if (paint->pattern)
        wp_overlay_pattern(backend, coat.view, covered, paint->pattern, call->profile,
                           (WpPoint){call->origin.x, call->origin.y + bounds.y}, paint->opacity);
    else
        wp_overlay_paint(backend, coat.view, covered, paint->color, call->profile, paint->opacity);
    finish_coat(paint, coat.view, bounds.y);
}

void wp_paint_colors(const WpPaint *paint, WpBuffer *colors)
{
    const WpCall *call = paint->call;
    feather(paint, colors);
    g_auto(WpBuffer) coat = start_coat(call, call->output);
    if (paint->opacity < 1 || colors->view.pixels != coat.view.pixels)
        wp_pointwise(call->backend,
                     (WpPointwise){.kind = WP_POINTWISE_FADE, .opacity = paint->opacity},
                     &colors->view, 1, (WpView[]){wp_view_in(coat.view, WP_PERCEPTUAL)});
    finish_coat(paint, coat.view, 0);
}
