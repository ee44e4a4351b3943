/* Window means after van Herk, Gil and Werman. A line is cut into blocks one window long, so each
 * window is the end of one block and the start of the next: two additions a pixel at any radius. */
#include "isa.h"

enum { ROWS_A_TILE = 8, STRIP_FLOATS = 512, MIN_TILE_HEIGHT = 128 };

typedef struct {
    const WpView *src, *dst;
    int radius, lanes;
    WpEdge edge;
} Task;

/* Items of several floats each, `pitch` floats apart. */
typedef struct {
    const float *items;
    size_t pitch;
    int length;
    WpEdge edge;
} Line;

WP_INLINE void add_item(double *restrict sums, int floats, Line line, int at)
{
    int index = wp_edge_index(at, line.length, line.edge);
    if (index == WP_OUTSIDE)
        return;
    const float *restrict item = line.items + index * line.pitch;
    for (int f = 0; f < floats; f++)
        sums[f] += item[f];
}

/* The means around `count` items from `first`; `count` is at most one window. The sums are
 * doubles, since 10,001 additions in float drift by 1e-4. */
WP_INLINE void block_means(Line line, int floats, int radius, int first, int count,
                           double *restrict sums, float *restrict out)
{
    int window = 2 * radius + 1;
    double scale = 1.0 / window;

    memset(sums, 0, floats * sizeof *sums);
    for (int i = window - 1; i >= count; i--)
        add_item(sums, floats, line, first - radius + i);
    for (int i = count - 1; i >= 0; i--) {
        add_item(sums, floats, line, first - radius + i);
        for (int f = 0; f < floats; f++)
            out[(size_t)i * floats + f] = (float)(sums[f] * scale);
    }

    memset(sums, 0, floats * sizeof *sums);
    for (int i = 1; i < count; i++) {
        add_item(sums, floats, line, first + radius + i);
        for (int f = 0; f < floats; f++)
            out[(size_t)i * floats + f] += (float)(sums[f] * scale);
    }
}

WP_INLINE void row_means(const Task *task, int lanes, const float *row, float *out)
{
    Line line = {row, (size_t)lanes, task->src->width, task->edge};
    int window = 2 * task->radius + 1;
    double sums[4];
    for (int x = 0; x < line.length; x += window)
        block_means(line, lanes, task->radius, x, MIN(window, line.length - x), sums,
                    out + x * lanes);
}

static void across_tile(const void *data, WpRect tile, float *row)
{
    const Task *task = data;
    for (int y = tile.y; y < tile.y + tile.height; y++) {
        float *out = (float *)wp_view_at(task->dst, 0, y);
        wp_row_load(task->src, task->lanes, 0, y, tile.width, row);
        if (task->lanes == 4)
            row_means(task, 4, row, out);
        else
            row_means(task, 1, row, out);
    }
}

static void down_tile(const void *data, WpRect tile, float *means)
{
    const Task *task = data;
    Line line = {(const float *)wp_view_at(task->src, tile.x, 0),
                 (size_t)task->src->width * task->lanes, task->src->height, task->edge};
    int window = 2 * task->radius + 1, floats = tile.width * task->lanes;
    double sums[STRIP_FLOATS];

    for (int y = tile.y, end = tile.y + tile.height; y < end; y += window) {
        int count = MIN(window, end - y);
        block_means(line, floats, task->radius, y, count, sums, means);
        for (int i = 0; i < count; i++)
            wp_row_store(task->dst, task->lanes, tile.x, y + i, tile.width,
                         means + (size_t)i * floats);
    }
}

void wp_cpu_box(WpBackend *self, const WpView *src, const WpView *dst, int radius_x, int radius_y,
                WpEdge edge)
{
    int width = src->width, height = src->height, lanes = wp_format_lanes(src->format);
    g_auto(WpBuffer) rows = wp_buffer_new(self, wp_view_lanes(*src));

    Task across = {src, &rows.view, radius_x, lanes, edge};
    wp_cpu_run_tiles(self, (WpTiling){width, height, width, ROWS_A_TILE, (size_t)width * lanes,
                                      across_tile, &across});

    Task down = {&rows.view, dst, radius_y, lanes, edge};
    int window = 2 * radius_y + 1;
    wp_cpu_run_tiles(
        self, (WpTiling){width, height, STRIP_FLOATS / lanes, wp_round_up(MIN_TILE_HEIGHT, window),
                         (size_t)MIN(window, height) * STRIP_FLOATS, down_tile, &down});
}
