#include "cut.h"

#include "core/image/image.h"

/* Larger parts are no faster, and pass through as much of the host's memory. */
#define AMPLE_BYTES (256.0 * (1 << 20))

/* A part should be this many times as large as the corner of its margins. */
enum { AMPLE_CORNERS = 16, LEAST_CORNERS = 4 };

/* For weights, and for scratch that is rounded up to a kernel's tiles. */
#define USABLE_SHARE 0.9

/* A primitive's scratch is only estimated, so the first part may have to shrink this often. */
enum { MAX_HALVINGS = 3 };

/* Hands the GPU's error, if any, to the back end that borrows it. */
static bool finish(WpBackend *parts)
{
    parts->helper->cancellable = NULL;
    return wp_backend_finish(parts->helper, parts->error ? NULL : &parts->error);
}

size_t wp_tiled_spare_memory(WpBackend *parts)
{
    parts->helper->memory_limit = parts->memory_limit;
    size_t bytes = parts->helper->spare_memory(parts->helper);
    return finish(parts) ? bytes : 0;
}

static double corner_pixels(WpCut cut)
{
    return (cut.margin.x + MAX(cut.step.x, 1.0)) * (cut.margin.y + MAX(cut.step.y, 1.0));
}

static double pixels_that_fit(WpBackend *parts, WpCut cut)
{
    double spare = (double)wp_tiled_spare_memory(parts) * (1 - cut.reserved_share) * USABLE_SHARE;
    return MIN(spare / cut.bytes, MAX(AMPLE_BYTES / cut.bytes, AMPLE_CORNERS * corner_pixels(cut)));
}

bool wp_cut_is_wasteful(WpBackend *parts, WpCut cut)
{
    return pixels_that_fit(parts, cut) < LEAST_CORNERS * corner_pixels(cut);
}

static int side_within(double room, int margin, int step, int whole)
{
    step = MAX(step, 1);
    return room - margin >= whole ? whole : MIN(MAX(1, (int)(room - margin) / step) * step, whole);
}

/* Whole rows need no gathering. Else the margins cost least where a part has their shape. */
static WpPoint choose_size(WpCut cut, double pixels)
{
    double least_rows = cut.margin.y + MAX(cut.step.y, 1.0);
    bool takes_rows = pixels / (cut.size.x + cut.margin.x) >= LEAST_CORNERS * least_rows;
    double across = takes_rows ? INFINITY : sqrt(pixels * corner_pixels(cut)) / least_rows;
    int width = side_within(across, cut.margin.x, cut.step.x, cut.size.x);
    int height = side_within(pixels / (width + cut.margin.x), cut.margin.y, cut.step.y, cut.size.y);
    width = side_within(pixels / (height + cut.margin.y), cut.margin.x, cut.step.x, cut.size.x);
    return (WpPoint){width, height};
}

static bool run_part(WpBackend *parts, WpCut cut, WpRect area)
{
    parts->helper->cancellable = parts->cancellable;
    cut.run(parts->helper, wp_rect_intersect(area, (WpRect){0, 0, cut.size.x, cut.size.y}),
            cut.task);
    return finish(parts);
}

void wp_cut_run(WpBackend *parts, WpCut cut)
{
    double pixels = wp_backend_ok(parts) ? pixels_that_fit(parts, cut) : 0;
    WpPoint size = {0};
    for (int halvings = 0; wp_backend_ok(parts); halvings++) {
        size = choose_size(cut, ldexp(pixels, -halvings));
        if (run_part(parts, cut, (WpRect){0, 0, size.x, size.y}))
            break;
        if (halvings < MAX_HALVINGS && g_error_matches(parts->error, WP_ERROR, WP_ERROR_MEMORY))
            g_clear_error(&parts->error);
    }
    for (int y = 0; y < cut.size.y && wp_backend_ok(parts); y += size.y)
        for (int x = y ? 0 : size.x; x < cut.size.x && wp_backend_ok(parts); x += size.x)
            run_part(parts, cut, (WpRect){x, y, size.x, size.y});
}

double wp_part_bytes(WpBackend *parts, const WpView *view)
{
    WpView pixel = *view;
    pixel.width = pixel.height = 1;
    WpBackend *gpu = parts->helper;
    return (double)(wp_view_bytes(&pixel) + gpu->conversion_bytes(gpu, &pixel));
}

WpBuffer wp_part_new(WpBackend *gpu, WpView host, WpRect area)
{
    host.width = area.width;
    host.height = area.height;
    return wp_buffer_new(gpu, host);
}

static void gather_row(WpView host, int x, int y, int count, WpEdge edge, guint8 *out)
{
    size_t bytes = wp_format_bytes(host.format);
    int row = wp_edge_index(y, host.height, edge);
    for (int end = x + count, run; x < end; x += run, out += run * bytes) {
        int column = wp_edge_index(x, host.width, edge);
        run = column == x && x >= 0 ? MIN(end, host.width) - x : 1;
        if (row == WP_OUTSIDE || column == WP_OUTSIDE)
            memset(out, 0, run * bytes);
        else
            memcpy(out, wp_view_at(&host, column, row), run * bytes);
    }
}

static bool is_whole_rows(WpView host, WpRect area)
{
    return area.x == 0 && area.width == host.width && area.y >= 0 &&
           area.y + area.height <= host.height;
}

/* A copy of a part in host memory. Its pixels are NULL after an error. */
static WpView new_staging(WpBackend *gpu, WpView part)
{
    part.pixels = wp_backend_ok(gpu) ? wp_pixels_alloc(wp_view_bytes(&part), &gpu->error) : NULL;
    return part;
}

WpBuffer wp_part_send(WpBackend *gpu, WpView host, WpRect area, WpEdge edge)
{
    WpBuffer part = wp_part_new(gpu, host, area);
    if (is_whole_rows(host, area)) {
        gpu->upload(gpu, wp_view_at(&host, 0, area.y), &part.view);
        return part;
    }
    WpView staging = new_staging(gpu, part.view);
    for (int y = 0; staging.pixels && y < area.height; y++)
        gather_row(host, area.x, area.y + y, area.width, edge, wp_view_at(&staging, 0, y));
    gpu->upload(gpu, staging.pixels, &part.view);
    free(staging.pixels);
    return part;
}

void wp_part_fetch(WpBackend *gpu, WpView part, WpPoint from, WpView host, WpRect area)
{
    if (!wp_backend_ok(gpu))
        return;
    part.pixels = wp_view_at(&part, 0, from.y);
    part.height = area.height;
    if (part.width == host.width && is_whole_rows(host, area)) {
        gpu->download(gpu, &part, wp_view_at(&host, 0, area.y));
        return;
    }
    WpView staging = new_staging(gpu, part);
    gpu->download(gpu, &part, staging.pixels);
    for (int y = 0; !gpu->error && y < area.height; y++)
        memcpy(wp_view_at(&host, area.x, area.y + y), wp_view_at(&staging, from.x, y),
               area.width * wp_format_bytes(host.format));
    free(staging.pixels);
}
