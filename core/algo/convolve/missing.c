#include "missing.h"

#include "core/backend/primitives/pointwise.h"

const char *wp_filter_known(WpBackend *backend, WpLinearFilter *filter, const void *data,
                            double total, WpEdge edge, const WpView *src, const WpView *dst)
{
    /* The zeros beyond such a border are known, so there the unknown are counted instead. */
    WpPointwise how = {.gain = (float)total, .is_inverted = edge == WP_EDGE_ZERO};
    WpProgress whole = backend->progress;
    g_auto(WpBuffer) terms = wp_buffer_new(backend, wp_view_lanes(*src));
    g_auto(WpBuffer) sums = wp_buffer_new(backend, terms.view);
    g_auto(WpBuffer) weights = wp_buffer_new(backend, terms.view);
    const char *method = NULL;
    for (int pass = 0; pass < 2; pass++) {
        WpProgress half = wp_progress_turn(whole, pass, 2);
        how.kind = pass ? WP_POINTWISE_KNOWN : WP_POINTWISE_DROP_UNKNOWN;
        backend->progress = wp_progress_part(half, 0, 0);
        wp_pointwise(backend, how, src, 1, &terms.view);
        backend->progress = half;
        method = filter(data, &terms.view, pass ? &weights.view : &sums.view);
    }
    how.kind = WP_POINTWISE_RENORMALIZE;
    backend->progress = wp_progress_part(whole, 1, 1);
    wp_pointwise(backend, how, (WpView[]){sums.view, weights.view}, 2, dst);
    return method;
}
