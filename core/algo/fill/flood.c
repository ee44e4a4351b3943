#include "flood.h"

#include "core/backend/primitives/region-coverage.h"

static int compare_colors(const void *first, const void *second, void *data)
{
    const WpImage *image = data;
    const WpPoint *a = first, *b = second;
    return memcmp(wp_image_at(image, a->x, a->y), wp_image_at(image, b->x, b->y),
                  wp_format_bytes(image->format));
}

static int count_alike(const WpImage *image, const WpPoint *seeds, int count)
{
    int alike = 1;
    while (image && alike < count && compare_colors(seeds, &seeds[alike], (void *)image) == 0)
        alike++;
    return alike;
}

WpBuffer wp_flood_from_seeds(WpCanvas canvas, WpSimilaritySource source, WpFlood flood,
                             const WpView *coverage)
{
    /* Seeds of one colour share a labelling, where the host can see their colours. */
    WpBackend *backend = canvas.backend;
    WpImage own = {source.image.pixels, source.image.width, source.image.height,
                   source.image.format};
    const WpImage *visible = backend->uses_host_memory ? &own : source.original;
    WpBuffer filled = {0};
    if (visible && wp_backend_ok(backend))
        g_array_sort_with_data(flood.seeds, compare_colors, (void *)visible);
    if (flood.rule.grow) /* the soft pixels then lie well within the paint */
        flood.match.softness = 0;

    for (int done = 0, count; done < (int)flood.seeds->len && wp_backend_ok(backend);
         done += count) {
        const WpPoint *seeds = &g_array_index(flood.seeds, WpPoint, done);
        count = count_alike(visible, seeds, (int)flood.seeds->len - done);
        flood.match.seed = wp_view_at(&source.image, seeds->x, seeds->y);
        g_auto(WpBuffer) open = wp_similarity_find(canvas, source, flood.match, *seeds);
        WpBuffer region = wp_regions_at(canvas, &open, flood.rule, seeds, count);
        if (flood.rule.grow)
            wp_regions_grow(canvas, &open, flood.rule.grow, &region);
        if (coverage)
            wp_region_coverage(backend, &source.image, flood.match, wp_words(&region), done > 0,
                               coverage);
        if (done > 0)
            wp_mask_logic(canvas, WP_MASK_OR, &region, &filled, &region);
        wp_buffer_replace(&filled, region);
    }
    return filled;
}

WpBuffer wp_flood_all(WpCanvas canvas, WpSimilaritySource source, WpFlood flood, bool gray,
                      WpBuffer *colors, double *regions)
{
    if (!wp_backend_ok(canvas.backend))
        return (WpBuffer){0};
    WpPoint seed = g_array_index(flood.seeds, WpPoint, 0);
    flood.match.seed = wp_view_at(&source.image, seed.x, seed.y);
    WpBuffer open = wp_similarity_find(canvas, source, flood.match, seed);
    *colors = wp_regions_color(canvas, &open, flood.rule, gray, regions);
    return open;
}

double wp_flood_count(WpCanvas canvas, const WpBuffer *mask, const WpView *selection)
{
    if (!selection)
        return wp_mask_op_total(canvas, (WpMaskOp){WP_MASK_COUNT, .in = wp_words(mask)});
    g_auto(WpBuffer) selected = wp_mask_of_nonzero(canvas, *selection);
    return wp_mask_op_total(canvas,
                            (WpMaskOp){WP_MASK_AND, .in = wp_words(mask),
                                       .other = wp_words(&selected), .out = wp_words(&selected)});
}
