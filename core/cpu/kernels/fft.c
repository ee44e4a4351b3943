/* Correlation through the FFT. Threads share the rows and then the columns of a batch of tiles, so
 * that a single huge tile keeps them busy too. A vector's lanes are the rows of a band, or the
 * columns of a strip. Every transform is forward: conjugating turns one into the inverse. */
#include <stdatomic.h>

#include "waves.h"

enum { SIDE = WP_VECTOR_FLOATS, WAVE_FLOATS = 2 * SIDE };

typedef struct {
    const WpView *src, *dst;
    WpFftPlan plan;
    WpDenseTaps taps;
    WpEdge edge;
    int lanes;
    const WpBuffer *across, *down; /* roots */
    WpWave *spectrum;              /* by strip and row */
    WpWave *tiles;                 /* by pair, plane, strip and row */
    int first_pair;
    atomic_bool *wild;
} Task;

/* A band's scratch. */
typedef struct {
    WpWave *floats; /* a wave for each float of a row */
    WpWave *waves, *spare;
    float *rows; /* as an image has them */
    size_t pitch;
} Band;

static size_t band_floats(const Task *task)
{
    return (size_t)task->plan.width * (3 * task->lanes + 4) * SIDE + SIDE * SIDE;
}

static Band band_in(const Task *task, float *scratch)
{
    size_t width = task->plan.width;
    WpWave *floats = (WpWave *)scratch, *waves = floats + width * task->lanes;
    /* The extra vector keeps the rows out of each other's cache sets. */
    return (Band){floats, waves, waves + width, (float *)(waves + 2 * width),
                  width * task->lanes + SIDE};
}

static WpWave *plane_of(const Task *task, int pair, int plane)
{
    return task->tiles +
           ((size_t)pair * task->plan.planes + plane) * wp_fft_cells(task->plan) / SIDE;
}

WP_INLINE void transpose_waves(const WpWave *in, WpWave *out)
{
    wp_transpose((const float *)&in->re, WAVE_FLOATS, (float *)&out->re, WAVE_FLOATS);
    wp_transpose((const float *)&in->im, WAVE_FLOATS, (float *)&out->im, WAVE_FLOATS);
}

/* `corner` is the band's first row in the first strip. */
static void transform_band(const Task *task, Band band, WpWave *corner)
{
    const WpWave *waves = wp_waves_transform(task->across, band.waves, band.spare);
    for (int x = 0; x < task->plan.width; x += SIDE, corner += task->plan.height)
        transpose_waves(waves + x, corner);
}

static void transform_kernel_rows(const void *data, WpRect rows, float *scratch)
{
    const Task *task = data;
    Band band = band_in(task, scratch);
    float scale = 1.0f / (float)wp_fft_cells(task->plan);
    memset(band.waves, 0, task->plan.width * sizeof *band.waves);
    for (int y = 0; y < rows.height; y++)
        for (int x = 0; x < task->taps.width; x++)
            band.waves[x].re[y] =
                scale * task->taps.weights[(size_t)(rows.y + y) * task->taps.pitch + x];
    transform_band(task, band, task->spectrum + rows.y);
}

static void transform_kernel_columns(const void *data, WpRect strip, float *scratch)
{
    const Task *task = data;
    size_t height = task->plan.height;
    WpWave *waves = task->spectrum + strip.x * height;
    memset(waves + task->taps.height, 0, (height - task->taps.height) * sizeof *waves);
    memmove(waves, wp_waves_transform(task->down, waves, (WpWave *)scratch),
            height * sizeof *waves);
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

/* Here and on the way back, the rows' x is their pair. */
static void load_rows(const void *data, WpRect rows, float *scratch)
{
    const Task *task = data;
    Band band = band_in(task, scratch);
    for (int half = 0; half < 2; half++) {
        WpFftTile tile = wp_fft_tile(task->plan, task->first_pair + rows.x, half);
        for (int y = 0; y < SIDE; y++)
            load_row(task, tile, rows.y + y, band.rows + y * band.pitch);
        for (int i = 0; i < task->plan.width * task->lanes; i += SIDE)
            wp_transpose(band.rows + i, band.pitch, (float *)&band.floats[i] + half * SIDE,
                         WAVE_FLOATS);
    }
    for (int plane = 0; plane < task->plan.planes; plane++) {
        for (int x = 0; x < task->plan.width; x++)
            band.waves[x] = band.floats[x * task->lanes + plane];
        transform_band(task, band, plane_of(task, rows.x, plane) + rows.y);
    }
}

/* A strip's y counts the planes of the batch. */
static void filter_columns(const void *data, WpRect strip, float *scratch)
{
    const Task *task = data;
    size_t height = task->plan.height;
    const WpWave *kernel = task->spectrum + strip.x * height;
    WpWave *home = plane_of(task, 0, strip.y) + strip.x * height, *spare = (WpWave *)scratch;
    WpWave *waves = wp_waves_transform(task->down, home, spare);
    for (size_t y = 0; y < height; y++) /* the conjugate of wave * conj(kernel) */
        waves[y] = (WpWave){waves[y].re * kernel[y].re + waves[y].im * kernel[y].im,
                            waves[y].re * kernel[y].im - waves[y].im * kernel[y].re};
    /* As many passes again end at home. */
    wp_waves_transform(task->down, waves, waves == home ? spare : home);
}

static void store_half(const Task *task, Band band, WpRect rows, int half)
{
    WpFftTile tile = wp_fft_tile(task->plan, task->first_pair + rows.x, half);
    WpView frame = wp_view_frame(*task->dst, task->plan.frames, tile.frame);
    int width = MIN(task->plan.step_x, frame.width - tile.x);
    if (!tile.exists)
        return;
    for (int i = 0; i < width * task->lanes; i += SIDE)
        wp_transpose((float *)&band.floats[i] + half * SIDE, WAVE_FLOATS, band.rows + i,
                     band.pitch);
    for (int y = 0; y < MIN(rows.height, frame.height - tile.y - rows.y); y++)
        wp_row_store(&frame, task->lanes, tile.x, tile.y + rows.y + y, width,
                     band.rows + y * band.pitch);
}

static void store_rows(const void *data, WpRect rows, float *scratch)
{
    const Task *task = data;
    Band band = band_in(task, scratch);
    for (int plane = 0; plane < task->plan.planes; plane++) {
        const WpWave *corner = plane_of(task, rows.x, plane) + rows.y;
        for (int x = 0; x < task->plan.width; x += SIDE, corner += task->plan.height)
            transpose_waves(corner, band.waves + x);
        const WpWave *waves = wp_waves_transform(task->across, band.waves, band.spare);
        for (int x = 0; x < task->plan.step_x; x++)
            band.floats[x * task->lanes + plane] = (WpWave){waves[x].re, -waves[x].im};
    }
    for (int half = 0; half < 2; half++)
        store_half(task, band, rows, half);
}

static void correlate(WpBackend *self, Task *task)
{
    WpFftPlan plan = task->plan;
    size_t for_rows = band_floats(task), for_columns = (size_t)plan.height * WAVE_FLOATS;
    int strips = plan.width / SIDE;
    wp_cpu_run_tiles(
        self, (WpTiling){1, task->taps.height, 1, SIDE, for_rows, transform_kernel_rows, task});
    wp_cpu_run_tiles(self,
                     (WpTiling){strips, 1, 1, 1, for_columns, transform_kernel_columns, task});
    for (; task->first_pair < wp_fft_pairs(plan); task->first_pair += plan.batch) {
        int pairs = MIN(plan.batch, wp_fft_pairs(plan) - task->first_pair);
        wp_cpu_run_tiles(self, (WpTiling){pairs, plan.height, 1, SIDE, for_rows, load_rows, task});
        wp_cpu_run_tiles(
            self, (WpTiling){strips, pairs * plan.planes, 1, 1, for_columns, filter_columns, task});
        wp_cpu_run_tiles(self, (WpTiling){pairs, plan.step_y, 1, SIDE, for_rows, store_rows, task});
    }
}

void wp_cpu_fft(WpBackend *self, const WpView *src, const WpView *dst, WpFftPlan plan,
                WpDenseTaps taps, WpEdge edge, bool *wild)
{
    g_auto(WpBuffer) across = wp_roots_new(self, plan.width);
    g_auto(WpBuffer) down = wp_roots_new(self, plan.height);
    g_auto(WpBuffer) spectrum = wp_buffer_new_floats(self, 2 * plan.width, plan.height);
    g_auto(WpBuffer) tiles =
        wp_buffer_new_floats(self, 2 * plan.width, plan.height * plan.planes * plan.batch);
    g_autofree atomic_bool *met_wild = g_new0(atomic_bool, plan.frames);
    correlate(self, &(Task){src, dst, plan, taps, edge, wp_format_lanes(src->format), &across,
                            &down, spectrum.view.pixels, tiles.view.pixels, 0, met_wild});
    for (int i = 0; i < plan.frames; i++)
        wild[i] |= met_wild[i];
}
