#include "core/backend/cpu/simd/isa.h"

typedef struct {
    const WpView *src;
    int side;
    uint8_t *records;
} Pass;

static void check_tile(const void *data, WpRect tile, G_GNUC_UNUSED float *scratch)
{
    const Pass *pass = data;
    size_t pixel = wp_format_bytes(pass->src->format), row = tile.width * pixel;
    const uint8_t *first = wp_view_at(pass->src, tile.x, tile.y);
    bool same = memcmp(first, first + pixel, row - pixel) == 0;
    for (int y = 1; same && y < tile.height; y++)
        same = memcmp(first, wp_view_at(pass->src, tile.x, tile.y + y), row) == 0;
    size_t columns = wp_divide_up(pass->src->width, pass->side);
    uint8_t *record =
        pass->records + (tile.y / pass->side * columns + tile.x / pass->side) * (1 + pixel);
    *record = same;
    memcpy(record + 1, first, pixel);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): it misses the write through the task */
void wp_cpu_survey(WpBackend *self, const WpView *src, int side, uint8_t *records)
{
    wp_cpu_run_tiles(self, (WpTiling){src->width, src->height, side, side, 0, check_tile,
                                      &(Pass){src, side, records}});
}
