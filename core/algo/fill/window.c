#include "window.h"

#include "core/backend/primitives/region-coverage.h"
#include "core/maths/masks/line-ends.h"

enum { FIRST_REACH = 56, GROWTH = 3 };

/* Of the page: what the windows of a group may add up to. */
#define MOST_SHARE 0.4

/* Copies of an area of a page. */
typedef struct {
    WpRect area;
    WpPage page;
    WpImage *images[4];
} Window;

static void window_clear(Window *window)
{
    for (size_t i = 0; i < G_N_ELEMENTS(window->images); i++)
        wp_image_free(window->images[i]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Window, window_clear)

static WpImage image_of(WpView view)
{
    return (WpImage){view.pixels, view.width, view.height, view.format};
}

static WpRect whole_of(WpPage page)
{
    return (WpRect){0, 0, page.canvas.shape.width, page.canvas.shape.height};
}

/* It starts on a word of the page's masks, and ends on one or at the border. */
static WpRect surround(WpPage page, WpRect area, int margin)
{
    area = wp_rect_intersect(wp_rect_grown(area, margin), whole_of(page));
    WpRect words = wp_rect_of_tiles(wp_rect_tiles(area, WP_WORD_BITS), WP_WORD_BITS);
    return wp_rect_intersect((WpRect){words.x, area.y, words.width, area.height}, whole_of(page));
}

static WpView cut_view(WpBackend *backend, WpView view, WpRect area, WpImage **copy)
{
    if (!view.width || !wp_backend_ok(backend) ||
        !(*copy = wp_image_crop((WpImage[]){image_of(view)}, area, &backend->error)))
        return (WpView){0};
    return wp_view_in(wp_image_view(*copy), view.space);
}

static Window cut_out(WpPage page, WpRect area)
{
    WpBackend *backend = page.canvas.backend;
    Window window = {area, .page = page};
    window.page.canvas.shape = wp_mask_shape(area.width, area.height);
    window.page.source.image = cut_view(backend, page.source.image, area, &window.images[0]);
    window.page.paint = cut_view(backend, page.paint, area, &window.images[1]);
    window.page.coverage = cut_view(backend, page.coverage, area, &window.images[2]);
    if (page.source.original) /* in host memory, those are the same pixels */
        window.page.source.original = window.images[0];
    return window;
}

/* They depend on more than the window shows. */
static WpBuffer find_ends(WpPage page, const WpSeedGroup *group, Window *window)
{
    if (!group->rule.gap)
        return (WpBuffer){0};
    WpRect area = window->area;
    g_auto(Window) wider =
        cut_out((WpPage){page.canvas, .source = page.source}, surround(page, area, WP_END_REACH));
    g_auto(WpBuffer) open =
        wp_similarity_find(wider.page.canvas, wider.page.source, group->match, group->original);
    g_auto(WpBuffer) ends = wp_regions_find_ends(wider.page.canvas, &open, group->rule);
    WpRect words = {(area.x - wider.area.x) / WP_WORD_BITS, area.y - wider.area.y,
                    window->page.canvas.shape.pitch, area.height};
    return wp_buffer_borrow(cut_view(page.canvas.backend, ends.view, words, &window->images[3]));
}

/* Within this of a window's cut, gaps and rivals for a line may be missed. */
static int margin_of(WpRegionRule rule)
{
    return rule.gap + 2 * rule.grow + 3;
}

static WpRect bounds_of(const Window *window, const WpBuffer *region)
{
    WpImage words = image_of(region->view);
    WpRect box = wp_image_bounds(&words);
    uint32_t first = 0, last = 0;
    for (int y = box.y; y < box.y + box.height; y++) {
        first |= *(const uint32_t *)wp_image_at(&words, box.x, y);
        last |= *(const uint32_t *)wp_image_at(&words, box.x + box.width - 1, y);
    }
    if (!first)
        return (WpRect){0};
    int left = box.x * WP_WORD_BITS + wp_lowest_bit(first);
    int right = (box.x + box.width - 1) * WP_WORD_BITS + wp_highest_bit(last) + 1;
    return (WpRect){window->area.x + left, window->area.y + box.y, right - left, box.height};
}

/* The last seed, and the others in its region. */
static void drop_seeds(WpSeedGroup *group, const Window *window, const WpBuffer *region)
{
    WpMaskShape shape = window->page.canvas.shape;
    for (int i = --group->count; i-- > 0;) {
        int x = group->seeds[i].x - window->area.x, y = group->seeds[i].y - window->area.y;
        if (wp_shape_has(shape, x, y) && wp_mask_has(wp_words(region), wp_plane_index(shape, x, y)))
            group->seeds[i] = group->seeds[--group->count];
    }
}

static void put_back(WpPage page, const Window *window, const WpBuffer *region,
                     const WpBuffer *filled)
{
    WpRect area = window->area;
    WpMaskShape shape = window->page.canvas.shape;
    for (int y = 0; y < shape.height; y++)
        for (int column = 0; column < shape.pitch; column++)
            wp_words(filled)[wp_mask_index(page.canvas.shape, area.x / WP_WORD_BITS + column,
                                           area.y + y)] |=
                wp_words(region)[wp_mask_index(shape, column, y)];
    if (page.coverage.width)
        wp_image_paste((WpImage[]){image_of(page.coverage)}, window->images[2], area.x, area.y);
}

/* For the group's last seed. Returns whether its region lies well within the area. */
static bool try_area(WpPage page, WpSeedGroup *group, WpRect area, const WpBuffer *filled)
{
    WpBackend *backend = page.canvas.backend;
    g_auto(Window) window = cut_out(page, area);
    WpBuffer ends = find_ends(page, group, &window);
    if (!wp_backend_ok(backend))
        return false;
    WpPage part = window.page;
    WpPoint seed = {group->seeds[group->count - 1].x - area.x,
                    group->seeds[group->count - 1].y - area.y};
    g_auto(WpBuffer) open =
        wp_similarity_find(part.canvas, part.source, group->match, group->original);
    WpDrawing drawing = {part.canvas, .open = &open, .ends = &ends};
    g_auto(WpBuffer) region = wp_regions_at(drawing, group->rule, &seed, 1);
    if (!wp_backend_ok(backend))
        return false;
    WpRect bounds = bounds_of(&window, &region);
    if (bounds.width &&
        !wp_rect_holds(
            area, wp_rect_intersect(wp_rect_grown(bounds, margin_of(group->rule)), whole_of(page))))
        return false;

    drop_seeds(group, &window, &region);
    if (group->rule.grow)
        wp_regions_grow(drawing, group->rule.grow, part.paint, &region);
    if (part.coverage.width)
        wp_region_coverage(backend, &part.source.image, group->match, wp_words(&region), true,
                           &part.coverage);
    if (wp_backend_ok(backend))
        put_back(page, &window, &region, filled);
    return true;
}

void wp_window_flood(WpPage page, WpSeedGroup *group, const WpBuffer *filled, WpRect *bounds)
{
    double budget = MOST_SHARE * page.canvas.shape.width * page.canvas.shape.height;
    for (int reach = FIRST_REACH; group->count > 0 && wp_backend_ok(page.canvas.backend);) {
        WpPoint seed = group->seeds[group->count - 1];
        WpRect area =
            surround(page, (WpRect){seed.x, seed.y, 1, 1}, reach + margin_of(group->rule));
        budget -= (double)area.width * area.height;
        if (budget < 0)
            return;
        bool is_done = try_area(page, group, area, filled);
        *bounds = is_done ? wp_rect_unite(*bounds, area) : *bounds;
        reach = is_done ? FIRST_REACH : reach * GROWTH;
    }
}
