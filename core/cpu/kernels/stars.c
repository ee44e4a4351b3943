#include "isa.h"

enum { TILE_WIDTH = 1024, TILE_HEIGHT = 32, CELLS_A_TILE = 8 };

typedef struct {
    const float *values;
    WpSky sky;
    WpSkyCell *measured;
    float support;
    float *cleaned;
} SkyTask;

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
    const SkyTask *task = data;
    for (int column = cells.x; column < cells.x + cells.width; column++) {
        int count = 0;
        for (int i = 0; i < WP_SKY_SAMPLES; i++) {
            samples[count] = wp_sky_sample(task->sky, task->values, column, cells.y, i);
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
        task->measured[cells.y * task->sky.columns + column] = wp_sky_cell(count, quartiles);
    }
}

void wp_cpu_measure_sky(WpBackend *self, const float *values, WpSky sky)
{
    g_auto(WpBuffer) measured = wp_buffer_new_floats(self, 2 * sky.columns, sky.rows);
    SkyTask task = {values, sky, .measured = measured.view.pixels};
    wp_cpu_run_tiles(self, (WpTiling){sky.columns, sky.rows, CELLS_A_TILE, 1, WP_SKY_SAMPLES,
                                      measure_cells, &task});
    for (int row = 0; row < sky.rows && wp_backend_ok(self); row++)
        for (int column = 0; column < sky.columns; column++)
            sky.cells[row * sky.columns + column] = wp_sky_smooth(sky, task.measured, column, row);
}

static void clean_tile(const void *data, WpRect tile, G_GNUC_UNUSED float *scratch)
{
    const SkyTask task = *(const SkyTask *)data;
    for (int y = tile.y; y < tile.y + tile.height; y++)
        for (int x = tile.x; x < tile.x + tile.width; x++)
            task.cleaned[wp_sky_index(task.sky, x, y)] =
                wp_sky_clean(task.sky, task.values, task.support, x, y);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): it misses the write through the task */
void wp_cpu_clean(WpBackend *self, const float *values, WpSky sky, float support, float *cleaned)
{
    SkyTask task = {values, sky, .support = support, .cleaned = cleaned};
    wp_cpu_run_tiles(
        self, (WpTiling){sky.width, sky.height, TILE_WIDTH, TILE_HEIGHT, 0, clean_tile, &task});
}

typedef struct {
    const WpPeakSearch *search;
    GArray *peaks;
    GMutex *lock;
} PeakTask;

static void search_tile(const void *data, WpRect tile, G_GNUC_UNUSED float *scratch)
{
    const PeakTask *task = data;
    const WpPeakSearch search = *task->search;
    for (int y = tile.y; y < tile.y + tile.height; y++) {
        for (int x = tile.x; x < tile.x + tile.width; x++) {
            WpPeak peak;
            if (!wp_peak_at(&search, x, y, &peak))
                continue;
            g_mutex_lock(task->lock);
            g_array_append_val(task->peaks, peak);
            g_mutex_unlock(task->lock);
        }
    }
}

void wp_cpu_peaks(WpBackend *self, const WpPeakSearch *search, GArray *peaks)
{
    GMutex lock;
    g_mutex_init(&lock);
    wp_cpu_run_tiles(self,
                     (WpTiling){search->sky.width, search->sky.height, TILE_WIDTH, TILE_HEIGHT, 0,
                                search_tile, &(PeakTask){search, peaks, &lock}});
    g_mutex_clear(&lock);
}
