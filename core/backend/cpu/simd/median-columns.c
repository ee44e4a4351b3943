/* Square windows of bytes, in a time that does not grow with the radius (Perreault and Hébert
 * 2007). Each column keeps a histogram of its rows in the window, and a step to the right adds one
 * column and takes away another. The histograms are cumulative here, so the answer is the number of
 * their counts that do not pass the rank, and nothing branches on a value. */
#include "median.h"
#include "shorts.h"

enum { LEVELS = 256, VECTORS = LEVELS / sizeof(WpVector), TILE_WIDTH = 512, TILE_HEIGHT = 256 };

/* For each level, how many values are no higher. */
typedef union {
    uint8_t counts[LEVELS];
    WpCounts pairs[VECTORS];
} Column;
G_STATIC_ASSERT(2 * WP_MAX_RANK_RADIUS + 1 <= UINT8_MAX);

/* The same for a window, with the two levels of a pair apart. Counts start at the lowest signed
 * number, since only those can be compared at once. */
typedef struct {
    WpCounts halves[2][VECTORS];
} Window;

/* A value's own histogram is a part of `steps`, which has LEVELS zeros and as many ones. */
static void move_down(const int32_t *entering, const int32_t *leaving, int count,
                      const uint8_t *restrict steps, Column *restrict columns)
{
    for (int i = 0; i < count; i++) {
        const uint8_t *in = steps + LEVELS - MIN(entering[i], LEVELS);
        const uint8_t *out = steps + LEVELS - (leaving ? MIN(leaving[i], LEVELS) : LEVELS);
        for (int level = 0; level < LEVELS; level++)
            columns[i].counts[level] += in[level] - out[level];
    }
}

WP_INLINE void move_right(Window *window, const Column *entering, const Column *leaving)
{
#pragma GCC unroll 16
    for (int v = 0; v < VECTORS; v++) {
        WpCounts in = entering->pairs[v], out = leaving ? leaving->pairs[v] : (WpCounts){0};
        window->halves[0][v] += (in & UINT8_MAX) - (out & UINT8_MAX);
        window->halves[1][v] += (in >> 8) - (out >> 8);
    }
}

WP_INLINE int count_visible(const Window *window)
{
    const WpCounts *highest = &window->halves[G_BYTE_ORDER == G_LITTLE_ENDIAN][VECTORS - 1];
    return (int16_t)(*highest)[WP_VECTOR_SHORTS - 1] - INT16_MIN;
}

WP_INLINE int find_level(const Window *window, int rank)
{
    int higher = 0;
#pragma GCC unroll 32
    for (int v = 0; v < 2 * VECTORS; v++)
        higher += wp_count_bits(
            wp_bits_of((WpShorts)window->halves[v % 2][v / 2] > (int16_t)(rank + INT16_MIN)));
    return LEVELS - higher;
}

/* Both arrays hold the channels in turn, and start at this one's. */
static void filter_row(WpRankWindow how, const Column *columns, int channels, int width,
                       int32_t *out)
{
    int side = 2 * how.radius + 1, usual_rank = wp_rank_among(how, side * side);
    Window window;
    for (int v = 0; v < 2 * VECTORS; v++)
        window.halves[v % 2][v / 2] = (WpCounts){0} + (uint16_t)INT16_MIN;
    for (int x = 0; x < side; x++)
        move_right(&window, columns + x * channels, NULL);
    for (int x = 0; x < width; x++, columns += channels) {
        if (x > 0)
            move_right(&window, columns + (side - 1) * channels, columns - channels);
        int visible = count_visible(&window);
        int rank = visible == side * side ? usual_rank : wp_rank_among(how, visible);
        out[x * channels] = rank < 0 ? 0 : find_level(&window, rank);
    }
}

static void filter_tile(const void *data, WpRect tile, float *scratch)
{
    const WpTask *task = data;
    WpRankWindow how = WP_ARGS(WpRankWindow, task);
    int radius = how.radius, channels = wp_format_channels(task->in->format);
    int width = tile.width + 2 * radius, count = width * channels;
    Column *columns = memset(scratch, 0, count * sizeof *columns);
    int32_t *entering = (int32_t *)(columns + count), *leaving = entering + count;
    uint8_t steps[2 * LEVELS] = {0};
    memset(steps + LEVELS, 1, LEVELS);

    for (int y = tile.y - 2 * radius; y < tile.y + tile.height; y++) {
        wp_keys_load(task, tile.x - radius, y + radius, width, entering);
        if (y > tile.y)
            wp_keys_load(task, tile.x - radius, y - radius - 1, width, leaving);
        move_down(entering, y > tile.y ? leaving : NULL, count, steps, columns);
        if (y < tile.y)
            continue;
        for (int channel = 0; channel < channels; channel++)
            filter_row(how, columns + channel, channels, tile.width, entering + channel);
        wp_keys_store(task, tile.x, y, tile.width, entering);
    }
}

void wp_median_by_columns(WpBackend *self, const WpTask *task)
{
    size_t values =
        (size_t)(TILE_WIDTH + task->window.width) * wp_format_channels(task->in->format);
    wp_cpu_run_tiles(self,
                     (WpTiling){task->out.width, task->out.height, TILE_WIDTH, TILE_HEIGHT,
                                values * (sizeof(Column) / sizeof(float) + 2), filter_tile, task});
}
