#include "isa.h"

typedef struct {
    const WpView *src;
    int side;
    uint8_t *records;
} Task;

static void survey_tile(const void *data, WpRect tile, G_GNUC_UNUSED float *scratch)
{
    const Task *task = data;
    size_t pixel = wp_format_bytes(task->src->format), row = tile.width * pixel;
    const uint8_t *first = wp_view_at(task->src, tile.x, tile.y);
    bool same = memcmp(first, first + pixel, row - pixel) == 0;
    for (int y = 1; same && y < tile.height; y++)
        same = memcmp(first, wp_view_at(task->src, tile.x, tile.y + y), row) == 0;
    size_t columns = wp_divide_up(task->src->width, task->side);
    uint8_t *record =
        task->records + (tile.y / task->side * columns + tile.x / task->side) * (1 + pixel);
    *record = same;
    memcpy(record + 1, first, pixel);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): it misses the write through the task */
void wp_cpu_survey(WpBackend *self, const WpView *src, int side, uint8_t *records)
{
    wp_cpu_run_tiles(self, (WpTiling){src->width, src->height, side, side, 0, survey_tile,
                                      &(Task){src, side, records}});
}
