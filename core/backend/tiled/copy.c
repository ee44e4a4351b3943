#include "copy.h"

#include "core/backend/staging/trip.h"
#include "core/image/image.h"

WpBuffer wp_tiled_alloc(WpBackend *gpu, WpView host, WpRect area)
{
    host.width = area.width;
    host.height = area.height;
    return wp_buffer_new(gpu, host);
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
        wp_view_gather_row(host, area.x, area.y + y, area.width, edge, wp_view_at(&staging, 0, y));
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
