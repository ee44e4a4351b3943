#include "flood.h"

#include "core/backend/primitives/region-coverage.h"
#include "window.h"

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

/* `filled` has no pixels until there are some. */
static void flood_page(WpPage page, WpSeedGroup group, WpBuffer *filled)
{
    WpCanvas canvas = page.canvas;
    bool adds = filled->view.width;
    g_auto(WpBuffer) open = wp_similarity_find(canvas, page.source, group.match, group.original);
    g_auto(WpBuffer) ends = wp_regions_find_ends(canvas, &open, group.rule);
    WpDrawing drawing = {canvas, page.source.image, .open = &open, .ends = &ends};
    if (group.rule.least_pixels > 1)
        drawing.paper = wp_similarity_read(canvas.backend, drawing.image, *group.seeds);
    WpBuffer region = wp_regions_at(drawing, group.rule, group.seeds, group.count);
    if (group.rule.grow)
        wp_regions_grow(drawing, group.rule.grow, page.paint, &region);
    if (page.coverage.width)
        wp_region_coverage(canvas.backend, &page.source.image, group.match, wp_words(&region), adds,
                           &page.coverage);
    if (adds)
        wp_mask_logic(canvas, WP_MASK_OR, &region, filled, &region);
    wp_buffer_replace(filled, region);
}

/* A plain fill's passes are as quick as clearing a sheet, and so are a GPU's. */
static bool goes_in_windows(WpPage page, WpFlood flood)
{
    const WpBackend *backend = page.canvas.backend;
    return backend->uses_host_memory && !backend->gpu && flood.rule.least_pixels <= 1 &&
           (flood.rule.gap || flood.rule.grow || flood.seeds->len > 1 || page.paint.width);
}

WpBuffer wp_flood_from_seeds(WpPage page, WpFlood flood, WpRect *bounds)
{
    /* Seeds of one colour share a labelling, where the host can see their colours. */
    WpBackend *backend = page.canvas.backend;
    WpView image = page.source.image;
    WpImage own = {image.pixels, image.width, image.height, image.format};
    const WpImage *visible = backend->uses_host_memory ? &own : page.source.original;
    if (visible && !flood.goes_by_first && wp_backend_ok(backend))
        g_array_sort_with_data(flood.seeds, compare_colors, (void *)visible);
    if (flood.rule.grow) /* the soft pixels then lie well within the paint */
        flood.match.softness = 0;
    bool has_windows = goes_in_windows(page, flood);
    WpBuffer filled = has_windows ? wp_mask_new_empty(page.canvas) : (WpBuffer){0};
    if (has_windows && page.coverage.width && wp_backend_ok(backend))
        memset(page.coverage.pixels, 0, wp_view_bytes(&page.coverage));

    *bounds = (WpRect){0};
    for (int done = 0, left = (int)flood.seeds->len; left > 0 && wp_backend_ok(backend);) {
        WpPoint *seeds = &g_array_index(flood.seeds, WpPoint, done);
        WpSeedGroup group = {flood.match, wp_similarity_original(page.source, *seeds), flood.rule,
                             seeds, flood.goes_by_first ? left : count_alike(visible, seeds, left)};
        group.match.seed = wp_view_at(&image, seeds->x, seeds->y);
        done += group.count;
        left -= group.count;
        if (has_windows)
            wp_window_flood(page, &group, &filled, bounds);
        if (group.count == 0)
            continue;
        flood_page(page, group, &filled);
        *bounds = (WpRect){0, 0, image.width, image.height};
    }
    return filled;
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
