#include "buffers.h"

#include <stdatomic.h>

#include "core/base/rect.h"

/* A block has whole tiles, so that no two threads want the same one. */
enum { TILES_A_BLOCK = 2 };

typedef struct {
    WpGeglEnd end;
    bool stores;
    WpRect band, copied;
    guint8 *pixels;
    WpRect grid; /* the first block */
    int columns, count;
    atomic_int next;
} Copy;

static void copy_blocks(G_GNUC_UNUSED int thread, G_GNUC_UNUSED int threads, void *data)
{
    Copy *copy = data;
    size_t pixel_bytes = babl_format_get_bytes_per_pixel(copy->end.format);
    size_t pitch = copy->band.width * pixel_bytes;
    for (int i = copy->next++; i < copy->count; i = copy->next++) {
        WpRect block = wp_rect_moved(copy->grid, i % copy->columns * copy->grid.width,
                                     i / copy->columns * copy->grid.height);
        block = wp_rect_intersect(block, copy->copied);
        GeglRectangle area = {block.x, block.y, block.width, block.height};
        guint8 *corner = copy->pixels + (block.y - copy->band.y) * pitch +
                         (block.x - copy->band.x) * pixel_bytes;
        if (copy->stores)
            gegl_buffer_set(copy->end.buffer, &area, 0, copy->end.format, corner, (int)pitch);
        else
            gegl_buffer_get(copy->end.buffer, &area, 1, copy->end.format, corner, (int)pitch,
                            GEGL_ABYSS_NONE);
    }
}

static void copy_band(WpGeglEnd end, bool stores, WpRows rows)
{
    GeglRectangle band = {end.area.x, end.area.y + rows.first, end.area.width, rows.count};
    Copy copy = {end, stores, {band.x, band.y, band.width, band.height}, .pixels = rows.pixels};
    if (!gegl_rectangle_intersect(&band, &band, &end.copied))
        return;
    copy.copied = (WpRect){band.x, band.y, band.width, band.height};
    GeglRectangle tiles;
    gegl_rectangle_align_to_buffer(&tiles, &band, end.buffer, GEGL_RECTANGLE_ALIGNMENT_SUPERSET);
    copy.grid = (WpRect){.x = tiles.x, .y = tiles.y};
    g_object_get(end.buffer, "tile-width", &copy.grid.width, "tile-height", &copy.grid.height,
                 NULL);
    copy.grid.width *= TILES_A_BLOCK;
    copy.columns = wp_divide_up(tiles.width, copy.grid.width);
    copy.count = copy.columns * (tiles.height / copy.grid.height);
    gegl_parallel_distribute(copy.count, copy_blocks, &copy);
}

static int fetch(void *end, WpRows rows)
{
    copy_band(*(WpGeglEnd *)end, false, rows);
    return rows.first + rows.count;
}

static void store(void *end, WpRows rows)
{
    copy_band(*(WpGeglEnd *)end, true, rows);
}

WpRowSource wp_gegl_row_source(WpGeglEnd *end)
{
    WpRowSource source = {fetch, .data = end};
    g_object_get(end->buffer, "tile-height", &source.tile_height, NULL);
    return source;
}

WpRowSink wp_gegl_row_sink(WpGeglEnd *end)
{
    return (WpRowSink){store, end, .tile_height = wp_gegl_row_source(end).tile_height};
}
