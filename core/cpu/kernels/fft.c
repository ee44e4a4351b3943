/* Correlation through KISS FFT. Threads share the rows and then the columns of a batch of tiles, so
 * that a single huge tile keeps them busy too. */
#include <kiss_fft.h>
#include <stdatomic.h>

#include "isa.h"

/* Columns go in strips of a cache line, and rows in bands that are worth a turn. */
enum { STRIP = 8, BAND = 16 };

typedef kiss_fft_cpx Cell;

typedef struct {
    const WpView *src, *dst;
    WpFftPlan plan;
    WpDenseTaps taps;
    WpEdge edge;
    int lanes;
    kiss_fft_cfg across, down; /* only forward: conjugating turns that into the inverse */
    Cell *spectrum;            /* column by column */
    Cell *tiles;               /* by pair, plane and row */
    int first_pair;
    atomic_bool *wild;
} Task;

static Cell *tile_row(const Task *task, int pair, int plane, int y)
{
    WpFftPlan plan = task->plan;
    return task->tiles + (((size_t)pair * plan.planes + plane) * plan.height + y) * plan.width;
}

static void transform_kernel_rows(const void *data, WpRect band, float *scratch)
{
    const Task *task = data;
    Cell *row = (Cell *)scratch;
    float scale = 1.0f / (float)wp_fft_cells(task->plan);
    for (int y = band.y; y < band.y + band.height; y++) {
        for (int x = 0; x < task->taps.width; x++)
            row[x].r = scale * task->taps.weights[(size_t)y * task->taps.pitch + x];
        kiss_fft(task->across, row, tile_row(task, 0, 0, y));
    }
}

static void take_strip(const Task *task, const Cell *corner, WpRect strip, int rows, Cell *columns)
{
    for (int y = 0; y < rows; y++, corner += task->plan.width)
        for (int x = 0; x < strip.width; x++)
            columns[x * task->plan.height + y] = corner[x];
}

/* The scratch starts as zeros, which pad the columns. */
static void transform_kernel_columns(const void *data, WpRect strip, float *scratch)
{
    const Task *task = data;
    size_t height = task->plan.height;
    Cell *columns = (Cell *)scratch;
    take_strip(task, task->tiles + strip.x, strip, task->taps.height, columns);
    for (int x = 0; x < strip.width; x++)
        kiss_fft(task->down, columns + x * height, task->spectrum + (strip.x + x) * height);
}

static void load_row(const Task *task, WpFftTile tile, int y, float *out)
{
    int floats = task->plan.width * task->lanes, wild = 0;
    if (!tile.exists) {
        memset(out, 0, floats * sizeof *out);
        return;
    }
    WpView frame = wp_view_frame(*task->src, task->plan.frames, tile.frame);
    wp_row_load_extended(&frame, task->edge, tile.x - task->taps.anchor_x,
                         tile.y + y - task->taps.anchor_y, task->plan.width, out);
    for (int i = 0; i < floats; i++) {
        wild |= wp_is_wild(out[i]);
        out[i] = wp_is_wild(out[i]) ? 0.0f : out[i];
    }
    if (wild)
        task->wild[tile.frame] = true;
}

/* Here and on the way back, a band's x is its pair. */
static void load_rows(const void *data, WpRect band, float *scratch)
{
    const Task *task = data;
    int width = task->plan.width, lanes = task->lanes;
    float *halves[] = {scratch, scratch + width * lanes};
    Cell *row = (Cell *)(halves[1] + width * lanes);
    for (int y = band.y; y < band.y + band.height; y++) {
        for (int half = 0; half < 2; half++)
            load_row(task, wp_fft_tile(task->plan, task->first_pair + band.x, half), y,
                     halves[half]);
        for (int plane = 0; plane < task->plan.planes; plane++) {
            for (int x = 0; x < width; x++)
                row[x] = (Cell){halves[0][x * lanes + plane], halves[1][x * lanes + plane]};
            kiss_fft(task->across, row, tile_row(task, band.x, plane, y));
        }
    }
}

/* A strip's y counts the planes of the batch. */
static void filter_columns(const void *data, WpRect strip, float *scratch)
{
    const Task *task = data;
    size_t height = task->plan.height;
    Cell *columns = (Cell *)scratch, *waves = columns + STRIP * height;
    Cell *corner = tile_row(task, 0, strip.y, 0) + strip.x;
    take_strip(task, corner, strip, task->plan.height, columns);
    for (int x = 0; x < strip.width; x++) {
        const Cell *kernel = task->spectrum + (strip.x + x) * height;
        kiss_fft(task->down, columns + x * height, waves);
        for (size_t y = 0; y < height; y++) /* the conjugate of wave * conj(kernel) */
            waves[y] = (Cell){waves[y].r * kernel[y].r + waves[y].i * kernel[y].i,
                              waves[y].r * kernel[y].i - waves[y].i * kernel[y].r};
        kiss_fft(task->down, waves, columns + x * height);
    }
    for (int y = 0; y < task->plan.step_y; y++, corner += task->plan.width)
        for (int x = 0; x < strip.width; x++)
            corner[x] = columns[x * height + y];
}

static void store_rows(const void *data, WpRect band, float *scratch)
{
    const Task *task = data;
    WpFftPlan plan = task->plan;
    int lanes = task->lanes;
    float *halves[] = {scratch, scratch + plan.width * lanes};
    Cell *row = (Cell *)(halves[1] + plan.width * lanes);
    for (int y = band.y; y < band.y + band.height; y++) {
        for (int plane = 0; plane < plan.planes; plane++) {
            kiss_fft(task->across, tile_row(task, band.x, plane, y), row);
            for (int x = 0; x < plan.step_x; x++) {
                halves[0][x * lanes + plane] = row[x].r;
                halves[1][x * lanes + plane] = -row[x].i;
            }
        }
        for (int half = 0; half < 2; half++) {
            WpFftTile tile = wp_fft_tile(plan, task->first_pair + band.x, half);
            WpView frame = wp_view_frame(*task->dst, plan.frames, tile.frame);
            if (tile.exists && tile.y + y < frame.height)
                wp_row_store(&frame, lanes, tile.x, tile.y + y,
                             MIN(plan.step_x, frame.width - tile.x), halves[half]);
        }
    }
}

static void correlate(WpBackend *self, Task *task)
{
    WpFftPlan plan = task->plan;
    size_t for_rows = (size_t)plan.width * (2 * task->lanes + 2);
    size_t for_columns = (size_t)plan.height * 2 * (STRIP + 1);
    wp_cpu_run_tiles(
        self, (WpTiling){1, task->taps.height, 1, BAND, for_rows, transform_kernel_rows, task});
    wp_cpu_run_tiles(
        self, (WpTiling){plan.width, 1, STRIP, 1, for_columns, transform_kernel_columns, task});
    for (; task->first_pair < wp_fft_pairs(plan); task->first_pair += plan.batch) {
        int pairs = MIN(plan.batch, wp_fft_pairs(plan) - task->first_pair);
        wp_cpu_run_tiles(self, (WpTiling){pairs, plan.height, 1, BAND, for_rows, load_rows, task});
        wp_cpu_run_tiles(self, (WpTiling){plan.width, pairs * plan.planes, STRIP, 1, for_columns,
                                          filter_columns, task});
        wp_cpu_run_tiles(self, (WpTiling){pairs, plan.step_y, 1, BAND, for_rows, store_rows, task});
    }
}

static WpBuffer prepare_transform(WpBackend *self, int length)
{
    size_t bytes = 0;
    kiss_fft_alloc(length, false, NULL, &bytes);
    WpBuffer state = wp_buffer_new_floats(self, (int)(bytes / sizeof(float) + 1), 1);
    if (state.owner)
        kiss_fft_alloc(length, false, state.view.pixels, &bytes);
    return state;
}

void wp_cpu_fft(WpBackend *self, const WpView *src, const WpView *dst, WpFftPlan plan,
                WpDenseTaps taps, WpEdge edge, bool *wild)
{
    g_auto(WpBuffer) across = prepare_transform(self, plan.width);
    g_auto(WpBuffer) down = prepare_transform(self, plan.height);
    g_auto(WpBuffer) spectrum = wp_buffer_new_floats(self, 2 * plan.width, plan.height);
    g_auto(WpBuffer) tiles =
        wp_buffer_new_floats(self, 2 * plan.width, plan.height * plan.planes * plan.batch);
    g_autofree atomic_bool *met_wild = g_new0(atomic_bool, plan.frames);
    correlate(self,
              &(Task){src, dst, plan, taps, edge, wp_format_lanes(src->format), across.view.pixels,
                      down.view.pixels, spectrum.view.pixels, tiles.view.pixels, 0, met_wild});
    for (int i = 0; i < plan.frames; i++)
        wild[i] |= met_wild[i];
}
