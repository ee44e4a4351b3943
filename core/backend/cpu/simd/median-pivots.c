/* Large windows, after Weiss (2025). A tile's values are sorted, and the list is cut into bins.
 * Each column has a pivot among the bins, and counts the values of its window that lie below. A
 * step down changes that count by the window's rim, and the answer is a few bins from the last. */
#include "median.h"
#include "shorts.h"

enum { BIN = 32, MAX_TILE = 256, NO_BIN = INT16_MAX };

typedef struct {
    uint32_t key;
    int16_t x, y;
} Item;

/* One channel of a tile and its margins. */
typedef struct {
    WpRankWindow window;
    int reaches[2 * WP_MAX_RANK_RADIUS + 1];
    int width, height, count;
    int32_t least;       /* what the items' keys are counted from */
    Item *items, *spare; /* without what is hidden */
    int16_t *xs, *ys;    /* of the items */
    int16_t *bins;       /* of the pixels */
} Sorted;

static uint32_t gather_items(Sorted *sorted, const int32_t *keys, int channels)
{
    int32_t least = INT32_MAX, most = INT32_MIN;
    Item *item = sorted->items;
    for (int y = 0; y < sorted->height; y++)
        for (int x = 0; x < sorted->width; x++, keys += channels)
            if (*keys != WP_KEY_HIDDEN) {
                *item++ = (Item){*keys, (int16_t)x, (int16_t)y};
                least = MIN(least, *keys);
                most = MAX(most, *keys);
            }
    sorted->count = (int)(item - sorted->items);
    sorted->least = least;
    return (uint32_t)most - (uint32_t)least;
}

/* By digits, as few as the span of the keys needs. */
static void sort_items(Sorted *sorted, uint32_t span)
{
    enum { MOST_BITS = 10 };
    int bits = (int)g_bit_storage(span),
        digit_bits = wp_divide_up(bits, wp_divide_up(bits, MOST_BITS));
    uint32_t mask = (1U << digit_bits) - 1, least = sorted->least;
    for (int shift = 0, count = sorted->count; shift < bits; shift += digit_bits) {
        Item *from = sorted->items, *to = sorted->spare;
        int starts[1 << MOST_BITS] = {0};
        for (int i = 0; i < count; i++)
            starts[(from[i].key - least) >> shift & mask]++;
        for (uint32_t digit = 0, sum = 0; digit <= mask; digit++) {
            sum += starts[digit];
            starts[digit] = (int)sum - starts[digit];
        }
        for (int i = 0; i < count; i++)
            to[starts[(from[i].key - least) >> shift & mask]++] = from[i];
        sorted->items = to;
        sorted->spare = from;
    }
}

static void fill_bins(const Sorted *sorted)
{
    for (int i = 0; i < sorted->width * sorted->height + WP_VECTOR_SHORTS; i++)
        sorted->bins[i] = NO_BIN;
    for (int i = 0; i < sorted->count; i++) {
        Item item = sorted->items[i];
        sorted->xs[i] = item.x;
        sorted->ys[i] = item.y;
        sorted->bins[item.y * sorted->width + item.x] = (int16_t)(i / BIN);
    }
    for (int i = sorted->count; i < sorted->count + BIN; i++)
        sorted->xs[i] = sorted->ys[i] = -1;
}

/* A bit for each item of the bin that lies in the window around a pixel. */
WP_INLINE uint32_t members(const Sorted *sorted, int bin, int16_t x, int16_t y)
{
    uint16_t radius = sorted->window.radius, across = 2 * radius, limit = sorted->window.limit;
    uint32_t bits = 0;
    for (int i = 0; i < BIN; i += WP_VECTOR_SHORTS) {
        WpCounts dx = (WpCounts)(*(WpShorts *)(sorted->xs + bin * BIN + i) - x);
        WpCounts dy = (WpCounts)(*(WpShorts *)(sorted->ys + bin * BIN + i) - y);
        bits |= wp_bits_of((dx + radius <= across) & (dy + radius <= across) &
                           (dx * dx + dy * dy <= limit))
                << i;
    }
    return bits;
}

/* For each column. The counts wrap around like their lanes, and end below 65,536. */
typedef struct {
    int16_t pivots[MAX_TILE];
    uint16_t below[MAX_TILE];
} Counts;

WP_INLINE int32_t find_key(const Sorted *sorted, Counts *counts, int column, int y, int rank)
{
    int16_t x = (int16_t)(column + sorted->window.radius);
    int bin = counts->pivots[column], below = counts->below[column];
    uint32_t bits = 0;
    if (below > rank) {
        while (below > rank)
            below -= wp_count_bits(bits = members(sorted, --bin, x, (int16_t)y));
    } else {
        while (below + wp_count_bits(bits = members(sorted, bin, x, (int16_t)y)) <= rank) {
            below += wp_count_bits(bits);
            bin++;
        }
    }
    counts->pivots[column] = (int16_t)bin;
    counts->below[column] = (uint16_t)below;
    return (int32_t)sorted->items[bin * BIN + wp_find_bit(bits, rank - below)].key;
}

/* Of the window around a pixel of the first row. */
static uint16_t count_below(const Sorted *sorted, int column, int16_t pivot)
{
    int radius = sorted->window.radius;
    uint16_t below = 0;
    for (int y = 0; y <= 2 * radius; y++) {
        const int16_t *middle = sorted->bins + y * sorted->width + column + radius;
        for (int x = -sorted->reaches[y]; x <= sorted->reaches[y]; x++)
            below += middle[x] < pivot;
    }
    return below;
}

/* To the windows around row `y`. */
static void step_down(const Sorted *sorted, Counts *counts, int y)
{
    int width = sorted->width, across = 2 * sorted->window.radius;
    for (int column = 0; column < width - across; column += WP_VECTOR_SHORTS) {
        WpShorts pivots = *(WpShorts *)(counts->pivots + column), change = {0};
        const int16_t *row = sorted->bins + y * width + column;
        for (int x = 0; x <= across; x++) {
            int down = sorted->reaches[x] * width;
            change += (*(WpShorts *)(row + x - down - width) < pivots) -
                      (*(WpShorts *)(row + x + down) < pivots);
        }
        *(WpCounts *)(counts->below + column) += (WpCounts)change;
    }
}

static void filter_channel(const Sorted *sorted, int channels, int32_t *out)
{
    int radius = sorted->window.radius, columns = sorted->width - 2 * radius;
    int area = wp_window_area(sorted->window), usual_rank = wp_rank_among(sorted->window, area);
    bool hides = sorted->count < sorted->width * sorted->height;
    Counts counts = {0}, visible = {0};
    for (int y = radius; y < sorted->height - radius; y++) {
        if (y > radius)
            step_down(sorted, &counts, y);
        if (y > radius && hides)
            step_down(sorted, &visible, y);
        for (int column = 0; column < columns; column++, out += channels) {
            if (y == radius) {
                counts.pivots[column] = counts.pivots[MAX(column - 1, 0)];
                counts.below[column] = count_below(sorted, column, counts.pivots[column]);
                visible.pivots[column] = NO_BIN;
                visible.below[column] = hides ? count_below(sorted, column, NO_BIN) : 0;
            }
            int rank = hides ? wp_rank_among(sorted->window, visible.below[column]) : usual_rank;
            *out = rank < 0 ? 0 : find_key(sorted, &counts, column, y, rank);
        }
    }
}

/* Larger tiles sort their margins less often, and have more bins to pass. */
static int tile_side(int radius)
{
    return MIN(wp_round_up(5 * radius / 2 + 8, BIN), MAX_TILE);
}

/* With room for a last bin or vector. */
static size_t padded_area(int radius)
{
    size_t side = tile_side(radius) + 2 * radius;
    return side * side + (size_t)2 * BIN;
}

static void filter_tile(const void *data, WpRect tile, float *scratch)
{
    const WpTask *task = data;
    WpRankWindow window = WP_ARGS(WpRankWindow, task);
    int radius = window.radius, channels = wp_format_channels(task->in->format);
    size_t area = padded_area(radius);
    Item *items = (Item *)scratch;
    int32_t *keys = (int32_t *)(items + 2 * area), *result = keys + channels * area;
    int16_t *shorts = (int16_t *)(result + channels * area);
    Sorted sorted = {window,
                     .width = tile.width + 2 * radius,
                     tile.height + 2 * radius,
                     .items = items,
                     items + area,
                     shorts,
                     shorts + area,
                     shorts + 2 * area};
    for (int x = -radius; x <= radius; x++)
        sorted.reaches[x + radius] = wp_window_reach(window, x);

    for (int y = 0; y < sorted.height; y++)
        wp_keys_load(task, tile.x - radius, tile.y - radius + y, sorted.width,
                     keys + y * sorted.width * channels);
    for (int channel = 0; channel < channels; channel++) {
        uint32_t span = gather_items(&sorted, keys + channel, channels);
        if (span || sorted.count < sorted.width * sorted.height) {
            sort_items(&sorted, span);
            fill_bins(&sorted);
            filter_channel(&sorted, channels, result + channel);
        } else { /* as an opaque image's alpha */
            for (int i = 0; i < tile.width * tile.height; i++)
                result[i * channels + channel] = sorted.least;
        }
    }
    for (int y = 0; y < tile.height; y++)
        wp_keys_store(task, tile.x, tile.y + y, tile.width, result + y * tile.width * channels);
}

void wp_median_by_pivots(WpBackend *self, const WpTask *task)
{
    int radius = WP_ARGS(WpRankWindow, task).radius, side = tile_side(radius);
    size_t bytes = 2 * sizeof(Item) + 2 * sizeof(int32_t) * wp_format_channels(task->in->format) +
                   3 * sizeof(int16_t);
    wp_cpu_run_tiles(self,
                     (WpTiling){task->out.width, task->out.height, side, side,
                                padded_area(radius) * bytes / sizeof(float), filter_tile, task});
}
