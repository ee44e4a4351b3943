/* Correlation through the FFT. Threads share the rows and then the columns of a group of tiles, so
 * that a single huge tile keeps them busy too. A vector's elements are the rows of a band, or the
 * columns of a strip. Every transform is forward: conjugating turns one into the inverse. */
#include <stdatomic.h>

#include "core/backend/cpu/simd/fft.h"
#include "core/backend/primitives/correlate-fft.h"

enum { SIDE = WP_VECTOR_FLOATS, COMPLEX_FLOATS = 2 * SIDE };

typedef struct {
    const WpTask *task;
    WpFftPlan plan;
    WpTaps2d taps;
    WpEdge edge;
    int lanes;
    const WpBuffer *across, *down; /* roots */
    WpComplexVector *spectrum;     /* by strip and row */
    WpComplexVector *tiles;        /* by pair, plane, strip and row */
    int first_pair;
    atomic_bool *unbounded;
} Pass;

/* A band's scratch. */
typedef struct {
    WpComplexVector *floats; /* a complex vector for each float of a row */
    WpComplexVector *values, *spare;
    float *rows; /* as an image has them */
    size_t pitch;
} Band;

static size_t band_floats(const Pass *pass)
{
    return (size_t)pass->plan.width * (3 * pass->lanes + 4) * SIDE + SIDE * SIDE;
}

static Band band_in(const Pass *pass, float *scratch)
{
    size_t width = pass->plan.width;
    WpComplexVector *floats = (WpComplexVector *)scratch, *values = floats + width * pass->lanes;
    /* The extra vector keeps the rows out of each other's cache sets. */
    return (Band){floats, values, values + width, (float *)(values + 2 * width),
                  width * pass->lanes + SIDE};
}

static WpComplexVector *plane_of(const Pass *pass, int pair, int plane)
{
    return pass->tiles +
           ((size_t)pair * pass->plan.planes + plane) * wp_fft_cells(pass->plan) / SIDE;
}

WP_INLINE void transpose_complex(const WpComplexVector *in, WpComplexVector *out)
{
    wp_transpose((const float *)&in->re, COMPLEX_FLOATS, (float *)&out->re, COMPLEX_FLOATS);
    wp_transpose((const float *)&in->im, COMPLEX_FLOATS, (float *)&out->im, COMPLEX_FLOATS);
}

/* `corner` is the band's first row in the first strip. */
static void transform_band(const Pass *pass, Band band, WpComplexVector *corner)
{
    const WpComplexVector *values = wp_simd_fft(pass->across, band.values, band.spare);
    for (int x = 0; x < pass->plan.width; x += SIDE, corner += pass->plan.height)
        transpose_complex(values + x, corner);
}

static void transform_kernel_rows(const void *data, WpRect rows, float *scratch)
{
    const Pass *pass = data;
    Band band = band_in(pass, scratch);
    float scale = 1.0f / (float)wp_fft_cells(pass->plan);
    memset(band.values, 0, pass->plan.width * sizeof *band.values);
    for (int y = 0; y < rows.height; y++)
        for (int x = 0; x < pass->taps.width; x++)
            band.values[x].re[y] =
                scale * pass->taps.weights[(size_t)(rows.y + y) * pass->taps.pitch + x];
    transform_band(pass, band, pass->spectrum + rows.y);
}

static void transform_kernel_columns(const void *data, WpRect strip, float *scratch)
{
    const Pass *pass = data;
    size_t height = pass->plan.height;
    WpComplexVector *values = pass->spectrum + strip.x * height;
    memset(values + pass->taps.height, 0, (height - pass->taps.height) * sizeof *values);
    memmove(values, wp_simd_fft(pass->down, values, (WpComplexVector *)scratch),
            height * sizeof *values);
}

/* The first band crosses every strip, and would wait for all of their fresh pages at once. */
static void touch_columns(const void *data, WpRect strip, G_GNUC_UNUSED float *scratch)
{
    const Pass *pass = data;
    plane_of(pass, 0, strip.y)[(size_t)strip.x * pass->plan.height] = (WpComplexVector){0};
}

static void load_row(const Pass *pass, WpFftTile tile, int y, float *out)
{
    int floats = pass->plan.width * pass->lanes, unbounded = 0;
    if (!tile.exists) {
        memset(out, 0, floats * sizeof *out);
        return;
    }
    WpView frame = wp_view_frame(*pass->task->in, pass->plan.frames, tile.frame);
    wp_row_load_extended(&frame, pass->edge, tile.x - pass->taps.anchor_x,
                         tile.y + y - pass->taps.anchor_y, pass->plan.width, out);
    for (int i = 0; i < floats; i++) {
        unbounded |= wp_is_unbounded(out[i]);
        out[i] = wp_is_unbounded(out[i]) ? 0.0f : out[i];
    }
    if (unbounded)
        pass->unbounded[tile.frame] = true;
}

/* Here and on the way back, the rows' x is their pair. */
static void load_rows(const void *data, WpRect rows, float *scratch)
{
    const Pass *pass = data;
    Band band = band_in(pass, scratch);
    for (int half = 0; half < 2; half++) {
        WpFftTile tile = wp_fft_tile(pass->plan, pass->first_pair + rows.x, half);
        for (int y = 0; y < SIDE; y++)
            load_row(pass, tile, rows.y + y, band.rows + y * band.pitch);
        for (int i = 0; i < pass->plan.width * pass->lanes; i += SIDE)
            wp_transpose(band.rows + i, band.pitch, (float *)&band.floats[i] + half * SIDE,
                         COMPLEX_FLOATS);
    }
    for (int plane = 0; plane < pass->plan.planes; plane++) {
        for (int x = 0; x < pass->plan.width; x++)
            band.values[x] = band.floats[x * pass->lanes + plane];
        transform_band(pass, band, plane_of(pass, rows.x, plane) + rows.y);
    }
}

/* A strip's y counts the planes of the group. */
static void filter_columns(const void *data, WpRect strip, float *scratch)
{
    const Pass *pass = data;
    size_t height = pass->plan.height;
    const WpComplexVector *kernel = pass->spectrum + strip.x * height;
    WpComplexVector *home = plane_of(pass, 0, strip.y) + strip.x * height,
                    *spare = (WpComplexVector *)scratch;
    WpComplexVector *values = wp_simd_fft(pass->down, home, spare);
    for (size_t y = 0; y < height; y++) /* the conjugate of cell * conj(kernel) */
        values[y] = (WpComplexVector){values[y].re * kernel[y].re + values[y].im * kernel[y].im,
                                      values[y].re * kernel[y].im - values[y].im * kernel[y].re};
    /* As many passes again end at home. */
    wp_simd_fft(pass->down, values, values == home ? spare : home);
}

static void store_half(const Pass *pass, Band band, WpRect rows, int half)
{
    WpFftTile tile = wp_fft_tile(pass->plan, pass->first_pair + rows.x, half);
    WpTask frame = wp_task_frame(*pass->task, pass->plan.frames, tile.frame);
    int width = MIN(pass->plan.step_x, frame.out.width - tile.x);
    if (!tile.exists)
        return;
    for (int i = 0; i < width * pass->lanes; i += SIDE)
        wp_transpose((float *)&band.floats[i] + half * SIDE, COMPLEX_FLOATS, band.rows + i,
                     band.pitch);
    for (int y = 0; y < MIN(rows.height, frame.out.height - tile.y - rows.y); y++)
        wp_row_finish(&frame, tile.x, tile.y + rows.y + y, width, band.rows + y * band.pitch);
}

static void store_rows(const void *data, WpRect rows, float *scratch)
{
    const Pass *pass = data;
    Band band = band_in(pass, scratch);
    for (int plane = 0; plane < pass->plan.planes; plane++) {
        const WpComplexVector *corner = plane_of(pass, rows.x, plane) + rows.y;
        for (int x = 0; x < pass->plan.width; x += SIDE, corner += pass->plan.height)
            transpose_complex(corner, band.values + x);
        const WpComplexVector *values = wp_simd_fft(pass->across, band.values, band.spare);
        for (int x = 0; x < pass->plan.step_x; x++)
            band.floats[x * pass->lanes + plane] = (WpComplexVector){values[x].re, -values[x].im};
    }
    for (int half = 0; half < 2; half++)
        store_half(pass, band, rows, half);
}

static void correlate(WpBackend *self, Pass *pass)
{
    WpFftPlan plan = pass->plan;
    size_t for_rows = band_floats(pass), for_columns = (size_t)plan.height * COMPLEX_FLOATS;
    int strips = plan.width / SIDE;
    WpProgress whole = self->progress;
    self->progress = wp_progress_part(whole, 0, 0);
    if (!WP_ARGS(WpCorrelation, pass->task).has_spectrum) {
        wp_cpu_run_tiles(
            self, (WpTiling){1, pass->taps.height, 1, SIDE, for_rows, transform_kernel_rows, pass});
        wp_cpu_run_tiles(self,
                         (WpTiling){strips, 1, 1, 1, for_columns, transform_kernel_columns, pass});
    }
    wp_cpu_run_tiles(self,
                     (WpTiling){strips, plan.group * plan.planes, 1, 1, 0, touch_columns, pass});
    for (; pass->first_pair < wp_fft_pairs(plan); pass->first_pair += plan.group) {
        int pairs = MIN(plan.group, wp_fft_pairs(plan) - pass->first_pair);
        double share = 1.0 / wp_fft_pairs(plan);
        WpProgress group =
            wp_progress_part(whole, pass->first_pair * share, (pass->first_pair + pairs) * share);
        wp_backend_enter(self, wp_progress_turn(group, 0, 3));
        wp_cpu_run_tiles(self, (WpTiling){pairs, plan.height, 1, SIDE, for_rows, load_rows, pass});
        wp_backend_enter(self, wp_progress_turn(group, 1, 3));
        wp_cpu_run_tiles(
            self, (WpTiling){strips, pairs * plan.planes, 1, 1, for_columns, filter_columns, pass});
        wp_backend_enter(self, wp_progress_turn(group, 2, 3));
        wp_cpu_run_tiles(self, (WpTiling){pairs, plan.step_y, 1, SIDE, for_rows, store_rows, pass});
    }
}

void WP_KERNEL(correlate_fft)(WpBackend *self, const WpTask *task)
{
    WpFftPlan plan = WP_ARGS(WpCorrelation, task).plan;
    g_auto(WpBuffer) across = wp_roots_new(self, plan.width);
    g_auto(WpBuffer) down = wp_roots_new(self, plan.height);
    g_auto(WpBuffer) spectrum = wp_spectrum_buffer_of(self, task);
    g_auto(WpBuffer) tiles =
        wp_buffer_new_floats(self, 2 * plan.width, plan.height * plan.planes * plan.group);
    g_autofree atomic_bool *met_unbounded = g_new0(atomic_bool, plan.frames);
    correlate(self, &(Pass){task, plan, wp_taps_2d_of(task), task->edge,
                            wp_format_lanes(task->in->format), &across, &down, spectrum.view.pixels,
                            tiles.view.pixels, 0, met_unbounded});
    for (int i = 0; task->reply && i < plan.frames; i++)
        if (met_unbounded[i])
            g_byte_array_append(task->reply, (const guint8 *)&i, sizeof i);
}
