#include "core/backend/primitives/measure-sky.h"
#include "core/backend/cpu/simd/isa.h"

enum { CELLS_A_TILE = 8 };

typedef struct {
    const float *values;
    WpSky sky;
    WpSkyCell *measured;
} Pass;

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
    const Pass *pass = data;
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

void WP_KERNEL(measure_sky)(WpBackend *self, const WpTask *task)
{
    WpSky sky = WP_ARGS(WpSkyMeasurement, task).sky;
    g_auto(WpBuffer) measured = wp_buffer_new_floats(self, 2 * sky.columns, sky.rows);
    Pass pass = {WP_ARGS(WpSkyMeasurement, task).values, sky, measured.view.pixels};
    wp_cpu_run_tiles(self, (WpTiling){sky.columns, sky.rows, CELLS_A_TILE, 1, WP_SKY_SAMPLES,
                                      measure_cells, &pass});
    for (int row = 0; row < sky.rows && wp_backend_ok(self); row++)
        for (int column = 0; column < sky.columns; column++)
            sky.cells[row * sky.columns + column] = wp_sky_smooth(sky, pass.measured, column, row);
}
