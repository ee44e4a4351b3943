/* Window means after van Herk, Gil and Werman. A line is cut into blocks one window long, so each
 * window is the end of one block and the start of the next: two additions a pixel at any radius.
 *
 * Down the image the blocks are short chunks of rows, which fit the cache, and a window also takes
 * the sums of the whole chunks within it. So no image lies between the two directions.
 *
 * Over integers the window slides instead. */
#include "core/backend/primitives/box-mean.h"
#include "core/backend/cpu/simd/isa.h"

enum { CHUNK_ROWS = 32, MOST_CHUNKS_A_WINDOW = 64, STRIP_FLOATS = 1024 };

typedef struct {
    const WpView *src, *dst;
    int radius_x, radius_y, lanes;
    WpEdge edge;
    int chunk_rows, chunks_a_window;
    size_t row_floats;
    float *chunk_sums; /* a row each, from the second chunk on */
} Pass;

/* A pixel's sums. They are doubles, since 10,001 additions in float drift by 1e-4. */
typedef double Sums __attribute__((vector_size(4 * sizeof(double))));

typedef struct {
    const float *pixels;
    int width;
    WpEdge edge;
} Row;

WP_INLINE void add_pixel(Row row, int lanes, int x, Sums *sums)
{
    int index = wp_edge_index(x, row.width, row.edge);
    if (index == WP_OUTSIDE)
        return;
    const float *pixel = row.pixels + (size_t)index * lanes;
    *sums += lanes == 4 ? (Sums){pixel[0], pixel[1], pixel[2], pixel[3]} : (Sums){*pixel};
}

WP_INLINE void add_mean(int lanes, const Sums *sums, double scale, float *out)
{
    WpLanes mean = __builtin_convertvector(*sums * scale, WpLanes);
    if (lanes == 4)
        *(WpLanes *)out += mean;
    else
        *out += mean[0];
}

/* A block's two sums run in one loop, since each addition waits for the one before. */
WP_INLINE void row_means(const Pass *pass, int lanes, const float *pixels, float *out)
{
    Row row = {pixels, pass->src->width, pass->edge};
    int radius = pass->radius_x, window = 2 * radius + 1, width = row.width;
    double scale = 1.0 / window;
    memset(out, 0, pass->row_floats * sizeof *out);
    for (int x = 0; x < width; x += window) {
        int count = MIN(window, width - x);
        Sums back = {0}, forth = {0};
        for (int i = window - 1; i >= count; i--)
            add_pixel(row, lanes, x - radius + i, &back);
        for (int i = 0; i < count; i++) {
            int last = x + count - 1 - i;
            add_pixel(row, lanes, last - radius, &back);
            add_mean(lanes, &back, scale, out + last * lanes);
            add_mean(lanes, &forth, scale, out + (x + i) * lanes);
            add_pixel(row, lanes, x + radius + 1 + i, &forth);
        }
    }
}

/* Some columns, and their sums down the rows so far. */
typedef struct {
    int x, width, floats;
    double sums[STRIP_FLOATS];
} Strip;

static void start_strip(const Pass *pass, Strip *strip, int x)
{
    strip->x = x;
    strip->width = MIN(STRIP_FLOATS / pass->lanes, pass->src->width - x);
    strip->floats = strip->width * pass->lanes;
    memset(strip->sums, 0, sizeof strip->sums);
}

static void add_floats(Strip *restrict strip, const float *restrict values)
{
    for (int f = 0; f < strip->floats; f++)
        strip->sums[f] += values[f];
}

/* Rows count from the top of the first window. */
static void add_row(const Pass *pass, Strip *strip, int row)
{
    WpPixel values[STRIP_FLOATS / 4];
    wp_row_load_extended(pass->src, pass->edge, strip->x, row - pass->radius_y, strip->width,
                         (float *)values);
    add_floats(strip, (const float *)values);
}

/* `out` is a whole row. */
static void put_means(const Pass *pass, const Strip *restrict strip, bool adds, float *restrict out)
{
    double scale = 1.0 / (2 * pass->radius_y + 1);
    out += strip->x * pass->lanes;
    for (int f = 0; f < strip->floats; f++)
        out[f] = (float)(strip->sums[f] * scale) + (adds ? out[f] : 0.0f);
}

static void sum_chunk(const void *data, WpRect chunk, G_GNUC_UNUSED float *scratch)
{
    const Pass *pass = data;
    Strip strip;
    start_strip(pass, &strip, chunk.x);
    for (int i = 0; i < pass->chunk_rows; i++)
        add_row(pass, &strip, (chunk.y + 1) * pass->chunk_rows + i);
    put_means(pass, &strip, false, pass->chunk_sums + chunk.y * pass->row_floats);
}

static void strip_means(const Pass *pass, WpRect chunk, int x, float *rows)
{
    int window = 2 * pass->radius_y + 1, index = chunk.y / pass->chunk_rows;
    Strip strip;
    start_strip(pass, &strip, x);
    for (int i = 1; i < pass->chunks_a_window; i++)
        add_floats(&strip, pass->chunk_sums + (index + i - 1) * pass->row_floats + x * pass->lanes);
    for (int f = 0; f < strip.floats; f++) /* they are shares of a window, which cannot overflow */
        strip.sums[f] *= window;
    for (int i = pass->chunks_a_window * pass->chunk_rows; i < window; i++)
        add_row(pass, &strip, chunk.y + i);
    for (int i = pass->chunk_rows - 1; i >= 0; i--) {
        add_row(pass, &strip, chunk.y + i);
        if (i < chunk.height)
            put_means(pass, &strip, false, rows + i * pass->row_floats);
    }

    start_strip(pass, &strip, x);
    for (int i = 1; i < chunk.height; i++) {
        add_row(pass, &strip, chunk.y + window - 1 + i);
        put_means(pass, &strip, true, rows + i * pass->row_floats);
    }
}

static void filter_chunk(const void *data, WpRect chunk, float *scratch)
{
    const Pass *pass = data;
    float *out = scratch, *rows = scratch + pass->row_floats;
    for (int x = 0; x < chunk.width; x += STRIP_FLOATS / pass->lanes)
        strip_means(pass, chunk, x, rows);
    for (int i = 0; i < chunk.height; i++, rows += pass->row_floats) {
        if (pass->lanes == 4)
            row_means(pass, 4, rows, out);
        else
            row_means(pass, 1, rows, out);
        wp_row_store(pass->dst, pass->lanes, 0, chunk.y + i, chunk.width, out);
    }
}

/* Each band sums a window before its first row, which a larger one would not repay. */
enum { MOST_SLIDING_ROWS = 256, LEAST_BAND_ROWS = 128, RUN_FLOATS = 1024 };

/* Moves the sums of the columns down to the window that ends with row `y`. */
static void slide_down(const Pass *pass, int y, bool is_full, double *restrict sums)
{
    WpPixel entering[RUN_FLOATS / 4], leaving[RUN_FLOATS / 4] = {0};
    const float *in = (float *)entering, *out = (float *)leaving;
    int run = RUN_FLOATS / pass->lanes;
    for (int x = 0; x < pass->src->width; x += run, sums += RUN_FLOATS) {
        int count = MIN(run, pass->src->width - x);
        wp_row_load_extended(pass->src, pass->edge, x, y, count, (float *)entering);
        if (is_full)
            wp_row_load_extended(pass->src, pass->edge, x, y - 2 * pass->radius_y - 1, count,
                                 (float *)leaving);
        for (int f = 0; f < count * pass->lanes; f++)
            sums[f] += (double)in[f] - out[f];
    }
}

/* `columns` has room for a radius on either side. */
WP_INLINE void slide_across(const Pass *pass, int lanes, double *columns, float *out)
{
    int radius = pass->radius_x, width = pass->src->width;
    for (int i = 0; i < 2 * radius; i++) {
        int x = i < radius ? i - radius : width + i - radius;
        int index = wp_edge_index(x, width, pass->edge);
        for (int lane = 0; lane < lanes; lane++)
            columns[x * lanes + lane] = index == WP_OUTSIDE ? 0 : columns[index * lanes + lane];
    }
    double scale = 1.0 / (2 * radius + 1) / (2 * pass->radius_y + 1);
    const double *leaving = columns - radius * lanes, *entering = leaving;
    Sums sums = {0};
    for (int x = -2 * radius; x < width; x++, entering += lanes) {
        Sums in = lanes == 4 ? (Sums){entering[0], entering[1], entering[2], entering[3]}
                             : (Sums){*entering};
        if (x < 0) {
            sums += in;
            continue;
        }
        WpLanes mean = __builtin_convertvector((sums + in) * scale, WpLanes);
        sums += in - (lanes == 4 ? (Sums){leaving[0], leaving[1], leaving[2], leaving[3]}
                                 : (Sums){*leaving});
        leaving += lanes;
        memcpy(out + x * lanes, &mean, lanes * sizeof *out);
    }
}

static void slide_band(const void *data, WpRect band, float *scratch)
{
    const Pass *pass = data;
    float *out = scratch;
    double *columns =
        (double *)(scratch + wp_round_up((int)pass->row_floats, 2)) + pass->radius_x * pass->lanes;
    memset(columns, 0, pass->row_floats * sizeof *columns);
    for (int i = -2 * pass->radius_y; i < band.height; i++) {
        slide_down(pass, band.y + i + pass->radius_y, i > 0, columns);
        if (i < 0)
            continue;
        if (pass->lanes == 4)
            slide_across(pass, 4, columns, out);
        else
            slide_across(pass, 1, columns, out);
        wp_row_store(pass->dst, pass->lanes, 0, band.y + i, band.width, out);
    }
}

void WP_KERNEL(box_mean)(WpBackend *self, const WpTask *task)
{
    const WpView *src = task->in, *dst = &task->out;
    int width = src->width, height = src->height, lanes = wp_format_lanes(src->format);
    int window = task->window.height;
    Pass pass = {src,
                 dst,
                 -task->window.x,
                 -task->window.y,
                 lanes,
                 task->edge,
                 .row_floats = (size_t)width * lanes};
    if (wp_box_mean_can_slide(src, dst) && window <= MOST_SLIDING_ROWS)
        return wp_cpu_run_tiles(
            self, (WpTiling){width, height, width, MAX(LEAST_BAND_ROWS, 2 * window),
                             3 * pass.row_floats + 4 * (size_t)pass.radius_x * lanes + 2,
                             slide_band, &pass});
    pass.chunks_a_window = MIN(wp_divide_up(window, CHUNK_ROWS), MOST_CHUNKS_A_WINDOW);
    pass.chunk_rows = window / pass.chunks_a_window;

    int summed = pass.chunks_a_window > 1
                     ? wp_divide_up(height, pass.chunk_rows) + pass.chunks_a_window - 2
                     : 0;
    g_auto(WpBuffer) sums = wp_buffer_new_floats(self, width * lanes, MAX(summed, 1));
    pass.chunk_sums = sums.view.pixels;
    if (summed > 0)
        wp_cpu_run_tiles(self,
                         (WpTiling){width, summed, STRIP_FLOATS / lanes, 1, 0, sum_chunk, &pass});
    wp_cpu_run_tiles(self, (WpTiling){width, height, width, pass.chunk_rows,
                                      (1 + MIN(pass.chunk_rows, height)) * pass.row_floats,
                                      filter_chunk, &pass});
}
