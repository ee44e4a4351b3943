#include "copy.h"

#include "core/backend/staging/trip.h"

WpBuffer wp_tiled_alloc(WpBackend *gpu, WpView host, WpRect area)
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

/* A copy of a tile in host memory. Its pixels are NULL after an error. */
static WpView new_staging(WpBackend *gpu, WpView tile)
{
    tile.pixels = wp_backend_ok(gpu) ? wp_pixels_alloc(wp_view_bytes(&tile), &gpu->error) : NULL;
    return tile;
}

WpBuffer wp_tiled_send(WpBackend *gpu, WpView host, WpRect area, WpEdge edge)
{
    WpBuffer tile = wp_tiled_alloc(gpu, host, area);
    if (is_whole_rows(host, area)) {
        wp_trip_up(gpu, wp_view_at(&host, 0, area.y), tile.view);
        return tile;
    }
    WpView staging = new_staging(gpu, tile.view);
    for (int y = 0; staging.pixels && y < area.height; y++)
        gather_row(host, area.x, area.y + y, area.width, edge, wp_view_at(&staging, 0, y));
    wp_trip_up(gpu, staging.pixels, tile.view);
    free(staging.pixels);
    return tile;
}

void wp_tiled_fetch(WpBackend *gpu, WpView tile, WpRect whole, WpView host, WpRect area)
{
    if (!wp_backend_ok(gpu))
        return;
    tile = wp_view_rows(tile, area.y - whole.y, area.height);
    if (tile.width == host.width && is_whole_rows(host, area)) {
        wp_trip_down(gpu, tile, wp_view_at(&host, 0, area.y));
        return;
    }
    WpView staging = new_staging(gpu, tile);
    wp_trip_down(gpu, tile, staging.pixels);
    for (int y = 0; wp_backend_ok(gpu) && y < area.height; y++)
        memcpy(wp_view_at(&host, area.x, area.y + y), wp_view_at(&staging, area.x - whole.x, y),
               area.width * wp_format_bytes(host.format));
    free(staging.pixels);
}
