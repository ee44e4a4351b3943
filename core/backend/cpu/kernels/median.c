/* Small windows, with a value of the row in each lane. The smallest go through a sorting network.
 * Bytes fill four times as many lanes, so for those it pays a while longer to find a bit at a time
 * by counting. */
#include "core/backend/cpu/simd/median.h"

enum { NETWORK_RADIUS = 2, NETWORK_AREA = 25 };

/* Its counts fit a byte. */
enum { COUNTING_RADIUS = 7, MAX_SIDE = 2 * COUNTING_RADIUS + 1 };

enum {
    TILE_BYTES = 4608,
    TILE_HEIGHT = 64,
    PITCH = TILE_BYTES + 192,
    LANES = 4 * WP_VECTOR_FLOATS
};

/* A hidden byte is 255, which is above the rank or as good as what is there. */
typedef union {
    int32_t keys[PITCH / 4];
    uint8_t bytes[PITCH];
} Row;

typedef struct {
    const Row *rows[MAX_SIDE]; /* they start a radius to the left */
    const uint8_t *ranks;      /* from 1; 0 gives 0. NULL for the middle one, which takes less */
    int channels, count;
} Line;

typedef struct {
    Row rows[MAX_SIDE], ranks, result;
    bool hides[MAX_SIDE];
} Scratch;

/* A macro, since only values of the lanes' own type are vectorised as that. */
#define DEFINE_NETWORK(name, Key, member)                                                          \
    WP_INLINE void name(Line line, int radius, int limit, Row *restrict result)                    \
    {                                                                                              \
        enum { ROUNDS = 5 };                                                                       \
        for (int i = 0; i < line.count; i++) {                                                     \
            Key keys[NETWORK_AREA], picked = 0;                                                    \
            int side = 2 * radius + 1, count = 0;                                                  \
            UNROLLED (at, side * side) {                                                           \
                int x = at % side - radius, y = at / side - radius;                                \
                if (x * x + y * y <= limit)                                                        \
                    keys[count++] = line.rows[at / side]->member[i + at % side * line.channels];   \
            }                                                                                      \
            UNROLLED (round, ROUNDS * ROUNDS) {                                                    \
                int run = 1 << round / ROUNDS, gap = run >> round % ROUNDS;                        \
                UNROLLED (at, NETWORK_AREA) {                                                      \
                    if (gap && at + gap < count && wp_network_orders(run, gap, at)) {              \
                        Key first = keys[at], second = keys[at + gap];                             \
                        keys[at] = MIN(first, second);                                             \
                        keys[at + gap] = MAX(first, second);                                       \
                    }                                                                              \
                }                                                                                  \
            }                                                                                      \
            uint8_t rank = line.ranks ? line.ranks[i] : count / 2 + 1;                             \
            UNROLLED (at, count)                                                                   \
                picked |= keys[at] & (Key) - (rank == (uint8_t)(at + 1));                          \
            result->member[i] = picked;                                                            \
        }                                                                                          \
    }

/* NOLINTNEXTLINE(bugprone-macro-parentheses): `i` is declared */
#define UNROLLED(i, count) _Pragma("GCC unroll 25") for (int i = 0; i < (count); i++)

/* NOLINTBEGIN(clang-analyzer-core.NullDereference): it loses count of the rows */
DEFINE_NETWORK(sort_bytes, uint8_t, bytes)
DEFINE_NETWORK(sort_keys, int32_t, keys)
/* NOLINTEND(clang-analyzer-core.NullDereference) */

WP_INLINE void sort_in(Line line, int radius, bool is_square, bool is_bytes, Row *result)
{
    int limit = wp_window_limit(radius, is_square);
    /* NOLINTBEGIN(bugprone-branch-clone): each copy is compiled for its own case */
    if (line.ranks && is_bytes)
        sort_bytes(line, radius, limit, result);
    else if (line.ranks)
        sort_keys(line, radius, limit, result);
    else if (is_bytes)
        sort_bytes(line, radius, limit, result);
    else
        sort_keys(line, radius, limit, result);
    /* NOLINTEND(bugprone-branch-clone) */
}

/* Returns the window's area. */
static int list_members(Line line, WpRankWindow window, const Row **rows, int *offsets)
{
    int count = 0;
    for (int y = -window.radius; y <= window.radius; y++) {
        for (int reach = wp_window_reach(window, y), x = -reach; x <= reach; x++, count++) {
            rows[count] = line.rows[y + window.radius];
            offsets[count] = (x + window.radius) * line.channels;
        }
    }
    return count;
}

/* The answer is the greatest value that has fewer below it than its rank. */
static void count_bytes(Line line, WpRankWindow window, Row *result)
{
    enum { AT_ONCE = 3 };
    typedef uint8_t Bytes __attribute__((vector_size(LANES), aligned(1), may_alias));
    const Row *rows[MAX_SIDE * MAX_SIDE];
    int offsets[MAX_SIDE * MAX_SIDE], area = list_members(line, window, rows, offsets);
    for (int i = 0; i < line.count; i += AT_ONCE * LANES) {
        Bytes found[AT_ONCE] = {0};
        for (uint8_t bit = 128; bit; bit /= 2) {
            Bytes below[AT_ONCE] = {0};
            for (int k = 0; k < area; k++)
                for (int v = 0; v < AT_ONCE; v++)
                    below[v] -= ((Bytes *)(rows[k]->bytes + offsets[k] + i))[v] < (found[v] | bit);
            for (int v = 0; v < AT_ONCE; v++)
                found[v] |= (Bytes)(below[v] < ((Bytes *)(line.ranks + i))[v]) & bit;
        }
        memcpy(result->bytes + i, found, sizeof found);
    }
}

static void pick(Line line, WpRankWindow window, bool is_bytes, Row *result)
{
    if (window.radius > NETWORK_RADIUS)
        count_bytes(line, window, result);
    else if (window.radius == 1)
        sort_in(line, 1, true, is_bytes, result);
    else if (window.limit == wp_window_limit(2, true))
        sort_in(line, 2, true, is_bytes, result);
    else
        sort_in(line, 2, false, is_bytes, result);
}

/* Where something is hidden. A pixel's alpha is its last channel, of 2 or 4. */
static void find_ranks(Line line, WpRankWindow window, bool is_bytes, uint8_t *restrict ranks)
{
    const Row *rows[MAX_SIDE * MAX_SIDE];
    int offsets[MAX_SIDE * MAX_SIDE], area = list_members(line, window, rows, offsets);
    memset(ranks, 0, line.count);
    for (int k = 0; k < area; k++)
        for (int i = 0; i < line.count; i++)
            ranks[i] +=
                is_bytes ? rows[k]->bytes[offsets[k] + i] > 0 : rows[k]->keys[offsets[k] + i] > 0;
    uint8_t of_all = (uint8_t)(wp_rank_among(window, area) + 1);
    for (int alpha = line.channels - 1; alpha < line.count; alpha += line.channels) {
        uint8_t of_visible = (uint8_t)(wp_rank_among(window, ranks[alpha]) + 1);
        for (int back = 0; back < line.channels; back++)
            ranks[alpha - back] = back ? of_visible : of_all;
    }
}

/* Returns whether any is hidden. */
static bool load_bytes(const WpTask *task, int x, int y, int count, uint8_t *bytes)
{
    WpFormat format = task->in->format;
    wp_stored_load(task, x, y, count, bytes);
    int total = format.has_alpha ? count * (format.colors + 1) : 0;
    uint8_t colors = (uint8_t)format.colors, clear = 0;
    for (int i = 0; i < total; i++)
        clear |= (((uint8_t)i & colors) == colors) & (bytes[i] == 0);
    for (int i = 0; clear && i < total; i++)
        bytes[i] = (i & colors) != colors && !bytes[i | colors] ? UINT8_MAX : bytes[i];
    return clear;
}

static void filter_tile(const void *data, WpRect tile, float *floats)
{
    const WpTask *task = data;
    Scratch *scratch = (Scratch *)floats;
    WpRankWindow window = WP_ARGS(WpRankWindow, task);
    int radius = window.radius, side = 2 * radius + 1, area = wp_window_area(window);
    int channels = wp_format_channels(task->in->format), usual_rank = wp_rank_among(window, area);
    bool is_bytes = task->in->format.component == WP_U8;

    for (int y = tile.y - 2 * radius, i = 0; y < tile.y + tile.height; y++, i++) {
        Row *latest = &scratch->rows[i % side];
        int left = tile.x - radius, count = tile.width + 2 * radius;
        scratch->hides[i % side] = is_bytes
                                       ? load_bytes(task, left, y + radius, count, latest->bytes)
                                       : wp_keys_load(task, left, y + radius, count, latest->keys);
        if (y < tile.y)
            continue;
        Line line = {.ranks = scratch->ranks.bytes, channels, tile.width * channels};
        bool hides = false;
        for (int k = 0; k < side; k++) {
            line.rows[k] = &scratch->rows[(i + 1 + k) % side];
            hides |= scratch->hides[k];
        }
        if (hides)
            find_ranks(line, window, is_bytes, scratch->ranks.bytes);
        else if (usual_rank != area / 2 || radius > NETWORK_RADIUS)
            memset(scratch->ranks.bytes, usual_rank + 1, line.count);
        else
            line.ranks = NULL;
        pick(line, window, is_bytes, &scratch->result);
        if (is_bytes) {
            memcpy(wp_view_at(&task->out, tile.x, y), scratch->result.bytes, line.count);
            wp_row_sync_store(&task->out, y, tile.width);
        } else {
            wp_keys_store(task, tile.x, y, tile.width, scratch->result.keys);
        }
    }
}

void WP_KERNEL(median)(WpBackend *self, const WpTask *task)
{
    bool is_bytes = task->in->format.component == WP_U8;
    WpRankWindow window = WP_ARGS(WpRankWindow, task);
    bool is_square = window.limit == wp_window_limit(window.radius, true);
    if (window.radius > (is_bytes ? COUNTING_RADIUS : NETWORK_RADIUS))
        return (is_bytes && is_square ? wp_median_by_columns : wp_median_by_pivots)(self, task);
    int tile_width = TILE_BYTES / (is_bytes ? 1 : 4) / wp_format_channels(task->in->format);
    wp_cpu_run_tiles(self, (WpTiling){task->out.width, task->out.height, tile_width, TILE_HEIGHT,
                                      sizeof(Scratch) / sizeof(float), filter_tile, task});
}
