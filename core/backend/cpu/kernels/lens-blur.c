#include "core/backend/primitives/lens-blur.h"
#include "core/backend/cpu/simd/isa.h"

/* A row of a tile's sums stays in the first cache while a row of the source is spread. */
enum { TILE_WIDTH = 128, TILE_HEIGHT = 64, WIDEST = TILE_WIDTH + 2 * WP_LENS_MAX_RADIUS };

typedef struct {
    WpPixel light[TILE_WIDTH];
    float cover[TILE_WIDTH];
} Row;

/* The pixels of a row of the tile's surroundings that are in a slice. */
typedef struct {
    int16_t first, end;
} Extent;

typedef struct {
    Row slice[TILE_HEIGHT], shown[TILE_HEIGHT];
    WpPixel light_before[WIDEST + 1];
    float cover_before[WIDEST + 1], defocus[WIDEST];
} Rows;

typedef struct {
    const WpLens *lens;
    WpIrises irises;
    WpRect tile;
    int margin, pitch, height; /* of the tile with its surroundings, which the next three hold */
    WpPixel *pixels;
    float *places;
    Extent *extents; /* row by row for each slice, from the front */
    Rows *rows;
} Work;

static Extent *extents_of(const Work *work, int slice)
{
    return &work->extents[(slice + work->lens->slices) * work->height];
}

static void note_run(const Work *work, int slice, int y, int first, int end)
{
    Extent *extent = &extents_of(work, slice)[y];
    *extent = (Extent){(int16_t)(extent->end ? extent->first : first), (int16_t)end};
}

static void load_row(const Work *work, const WpTask *task, int y)
{
    WpPixel *pixels = &work->pixels[y * work->pitch];
    float *places = &work->places[y * work->pitch], *defocus = work->rows->defocus;
    int left = work->tile.x - work->margin, row = work->tile.y - work->margin + y;
    wp_pixels_load_extended(&task->in[0], WP_EDGE_CLAMP, left, row, work->pitch, pixels);
    wp_row_load_extended(&task->in[1], WP_EDGE_CLAMP, left, row, work->pitch, defocus);
    for (int x = 0, end = 0; x < work->pitch; x = end) {
        float place = wp_lens_place(work->lens, defocus[x]);
        for (; end == x || (end < work->pitch && defocus[end] == defocus[x]); end++)
            places[end] = wp_is_lit(pixels[end]) ? place : NAN;
        note_run(work, (int)floorf(place), y, x, end);
        note_run(work, (int)ceilf(place), y, x, end);
    }
}

static void sum_along(const Work *work, int slice, int y, int first, int end)
{
    Rows *rows = work->rows;
    WpSpread sum = {0};
    for (int x = first; x < end; x++) {
        rows->light_before[x] = sum.light;
        rows->cover_before[x] = sum.cover;
        float share = wp_share_in_slice(work->places[y * work->pitch + x], slice);
        if (share > 0)
            sum = (WpSpread){wp_add_share(sum.light, work->pixels[y * work->pitch + x], share),
                             sum.cover + share};
    }
    rows->light_before[end] = sum.light;
    rows->cover_before[end] = sum.cover;
}

WP_INLINE void add_span(float *restrict sums, const float *restrict left,
                        const float *restrict right, float weight, int count)
{
    for (int i = 0; i < count; i++)
        sums[i] += weight * (right[i] - left[i]);
}

/* Into the tile's columns from `first` up to `end`. */
static void spread_row(const Work *work, int slice, int y, int first, int end)
{
    Rows *rows = work->rows;
    int reach = work->lens->reaches[abs(slice)], own = y - work->margin, at = first + work->margin;
    const int *starts = work->irises.starts + work->lens->middles[abs(slice)];
    sum_along(work, slice, y, at - reach, end + work->margin + reach);
    for (int to = MAX(own - reach, 0); to < MIN(own + reach + 1, work->tile.height); to++) {
        for (int i = starts[own - to]; i < starts[own - to + 1]; i++) {
            WpSpan span = work->irises.spans[i];
            add_span((float *)&rows->slice[to].light[first],
                     (float *)&rows->light_before[at + span.left],
                     (float *)&rows->light_before[at + span.right], span.weight, 4 * (end - first));
            add_span(&rows->slice[to].cover[first], &rows->cover_before[at + span.left],
                     &rows->cover_before[at + span.right], span.weight, end - first);
        }
    }
}

static void lay_behind(Row *shown, int x, WpSpread slice)
{
    WpSpread both = wp_lay_behind((WpSpread){shown->light[x], shown->cover[x]}, slice);
    shown->light[x] = both.light;
    shown->cover[x] = both.cover;
}

/* Running sums would round these. */
static void lay_sharp_slice(const Work *work)
{
    for (int y = 0; y < work->tile.height; y++) {
        int at = (y + work->margin) * work->pitch + work->margin;
        for (int x = 0; extents_of(work, 0)[y + work->margin].end && x < work->tile.width; x++)
            lay_behind(
                &work->rows->shown[y], x,
                wp_spread_of(work->pixels[at + x], wp_share_in_slice(work->places[at + x], 0)));
    }
}

static void lay_slice(const Work *work, int slice)
{
    int reach = work->lens->reaches[abs(slice)];
    WpRect lit = {0};
    for (int y = work->margin - reach; y < work->height - work->margin + reach; y++) {
        Extent extent = extents_of(work, slice)[y];
        WpRect own = {extent.first - work->margin, y - work->margin, extent.end - extent.first, 1};
        WpRect reached = wp_rect_intersect(wp_rect_grown(own, reach),
                                           (WpRect){0, 0, work->tile.width, work->tile.height});
        if (!own.width || !reached.width)
            continue;
        spread_row(work, slice, y, reached.x, reached.x + reached.width);
        lit = wp_rect_unite(lit, reached);
    }
    for (int y = lit.y; y < lit.y + lit.height; y++) {
        Row *row = &work->rows->slice[y];
        for (int x = lit.x; x < lit.x + lit.width; x++)
            lay_behind(&work->rows->shown[y], x, (WpSpread){row->light[x], row->cover[x]});
        memset(row, 0, sizeof *row);
    }
}

static WpSpread guess_behind(const Work *work, int at)
{
    WpSpread guess = {0};
    float tap[2] = {1, 0}, place = work->places[at];
    for (int i = 0; i < WP_GUESS_TAPS; i++) {
        WpPoint offset = wp_next_guess_tap(tap, i, work->lens->reaches[-(int)floorf(place)]);
        int there = at + offset.y * work->pitch + offset.x;
        guess = wp_add_guess(guess, place, work->places[there], work->pixels[there]);
    }
    return guess;
}

static void store_row(const Work *work, const WpView *dst, int y)
{
    Row *row = &work->rows->shown[y];
    for (int x = 0; x < work->tile.width; x++) {
        int at = (y + work->margin) * work->pitch + work->margin + x;
        WpSpread spread = {row->light[x], row->cover[x]};
        if (wp_needs_guess(spread, work->places[at]))
            spread = wp_lay_behind(spread, guess_behind(work, at));
        row->light[x] = wp_lens_result(spread, work->pixels[at]);
    }
    wp_row_store(dst, 4, work->tile.x, work->tile.y + y, work->tile.width, (float *)row->light);
    memset(row, 0, sizeof *row);
}

static void blur_tile(const void *data, WpRect tile, float *scratch)
{
    const WpTask *task = data;
    int margin = -task->window.x;
    Work work = {task->args.data,
                 {task->blobs[0].data, task->blobs[1].data},
                 tile,
                 margin,
                 tile.width + 2 * margin,
                 tile.height + 2 * margin,
                 .pixels = (WpPixel *)((Rows *)scratch + 1),
                 .rows = (Rows *)scratch};
    work.places = (float *)(work.pixels + work.pitch * work.height);
    work.extents = (Extent *)(work.places + work.pitch * work.height);
    memset(work.extents, 0, (2 * work.lens->slices + 1) * work.height * sizeof(Extent));
    for (int y = 0; y < work.height; y++)
        load_row(&work, task, y);
    for (int slice = -work.lens->slices; slice <= work.lens->slices; slice++)
        if (slice)
            lay_slice(&work, slice);
        else
            lay_sharp_slice(&work);
    for (int y = 0; y < tile.height; y++)
        store_row(&work, &task->out, y);
}

void WP_KERNEL(lens_blur)(WpBackend *self, const WpTask *task)
{
    size_t margins = task->window.width - 1;
    size_t row_bytes = (TILE_WIDTH + margins) * (sizeof(WpPixel) + sizeof(float)) +
                       (2 * WP_ARGS(WpLens, task).slices + 1) * sizeof(Extent);
    size_t bytes = sizeof(Rows) + (TILE_HEIGHT + margins) * row_bytes;
    wp_cpu_run_tiles(self, (WpTiling){task->out.width, task->out.height, TILE_WIDTH, TILE_HEIGHT,
                                      bytes / sizeof(float), blur_tile, task});
}
