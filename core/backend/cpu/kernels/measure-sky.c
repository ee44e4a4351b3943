#include "core/backend/cpu/simd/isa.h"

enum { TILE_WIDTH = 1024, TILE_HEIGHT = 32, CELLS_A_TILE = 8 };

typedef struct {
    const float *values;
    WpSky sky;
    WpSkyCell *measured;
    float support;
    float *subtracted;
} SkyPass;

/* Moves the values below `pivot`, or those that are not above it, to the front. It has no branch
 * for noise to mislead. */
WP_INLINE int partition(float *values, int count, float pivot, bool with_equals)
{
    int front = 0;
    for (int i = 0; i < count; i++) {
        float value = values[i];
        values[i] = values[front];
        values[front] = value;
        front += with_equals ? value <= pivot : value < pivot;
    }
    return front;
}

/* Leaves no larger value before `rank`, and no smaller one after it. */
static float select_rank(float *values, int count, int rank)
{
    for (;;) {
        float pivot = values[count / 2];
        int front = partition(values, count, pivot, false);
        if (rank < front) {
            count = front;
            continue;
        }
        if (front == 0 && rank < (front = partition(values, count, pivot, true)))
            return pivot;
        values += front;
        count -= front;
        rank -= front;
    }
}

static void measure_cells(const void *data, WpRect cells, float *samples)
{
    const SkyPass *pass = data;
    for (int column = cells.x; column < cells.x + cells.width; column++) {
        int count = 0;
        for (int i = 0; i < WP_SKY_SAMPLES; i++) {
            samples[count] = wp_sky_sample(pass->sky, pass->values, column, cells.y, i);
            count += samples[count] < INFINITY;
        }
        float quartiles[3] = {0};
        if (count >= WP_SKY_MIN_SAMPLES) {
            int middle = wp_sky_rank(count, 2);
            quartiles[1] = select_rank(samples, count, middle);
            quartiles[0] = select_rank(samples, middle, wp_sky_rank(count, 1));
            quartiles[2] =
                select_rank(samples + middle, count - middle, wp_sky_rank(count, 3) - middle);
        }
        pass->measured[cells.y * pass->sky.columns + column] = wp_sky_cell(count, quartiles);
    }
}

void wp_cpu_measure_sky(WpBackend *self, const float *values, WpSky sky)
{
    g_auto(WpBuffer) measured = wp_buffer_new_floats(self, 2 * sky.columns, sky.rows);
    SkyPass pass = {values, sky, .measured = measured.view.pixels};
    wp_cpu_run_tiles(self, (WpTiling){sky.columns, sky.rows, CELLS_A_TILE, 1, WP_SKY_SAMPLES,
                                      measure_cells, &pass});
    for (int row = 0; row < sky.rows && wp_backend_ok(self); row++)
        for (int column = 0; column < sky.columns; column++)
            sky.cells[row * sky.columns + column] = wp_sky_smooth(sky, pass.measured, column, row);
}

static void subtract_tile(const void *data, WpRect tile, G_GNUC_UNUSED float *scratch)
{
    const SkyPass pass = *(const SkyPass *)data;
    for (int y = tile.y; y < tile.y + tile.height; y++)
        for (int x = tile.x; x < tile.x + tile.width; x++)
            pass.subtracted[wp_sky_index(pass.sky, x, y)] =
                wp_sky_subtract(pass.sky, pass.values, pass.support, x, y);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): it misses the write through the task */
void wp_cpu_clean(WpBackend *self, const float *values, WpSky sky, float support, float *subtracted)
{
    SkyPass pass = {values, sky, .support = support, .subtracted = subtracted};
    wp_cpu_run_tiles(
        self, (WpTiling){sky.width, sky.height, TILE_WIDTH, TILE_HEIGHT, 0, subtract_tile, &pass});
}

typedef struct {
    const WpPeakSearch *search;
    GArray *peaks;
    GMutex *lock;
} PeakPass;

static void search_tile(const void *data, WpRect tile, G_GNUC_UNUSED float *scratch)
{
    const PeakPass *pass = data;
    const WpPeakSearch search = *pass->search;
    for (int y = tile.y; y < tile.y + tile.height; y++) {
        for (int x = tile.x; x < tile.x + tile.width; x++) {
            WpPeak peak;
            if (!wp_peak_at(&search, x, y, &peak))
                continue;
            g_mutex_lock(pass->lock);
            g_array_append_val(pass->peaks, peak);
            g_mutex_unlock(pass->lock);
        }
    }
}

void wp_cpu_peaks(WpBackend *self, const WpPeakSearch *search, GArray *peaks)
{
    GMutex lock;
    g_mutex_init(&lock);
    wp_cpu_run_tiles(self,
                     (WpTiling){search->sky.width, search->sky.height, TILE_WIDTH, TILE_HEIGHT, 0,
                                search_tile, &(PeakPass){search, peaks, &lock}});
    g_mutex_clear(&lock);
}
