#include "core/backend/primitives/measure-cells.h"
#include "cuda/pixel/any-format.cuh"

namespace wp
{
namespace
{

constexpr int THREADS = 32, SAMPLES_A_THREAD = WP_CELL_SAMPLES / THREADS;

// A block has one colour of one cell.
__global__ void __launch_bounds__(THREADS) measure_cell(Tiles tiles, WpCellSurvey survey)
{
    const WpView &image = survey.image;
    const int side = survey.side, color = tiles.row() / survey.rows,
              row = tiles.row() % survey.rows;
    float samples[SAMPLES_A_THREAD];
    for (int k = 0; k < SAMPLES_A_THREAD; k++) {
        const int i = k * THREADS + threadIdx.x;
        samples[k] = NAN;
        if (i >= side * side)
            continue;
        const int x = wp_cell_place(tiles.column(), survey.columns, i % side, side, image.width);
        const int y = wp_cell_place(row, survey.rows, i / side, side, image.height);
        WpPixel block[4];
        for (int corner = 0; corner < 4; corner++)
            block[corner] = read_extended(image, WP_EDGE_CLAMP, x + corner % 2, y + corner / 2);
        samples[k] = wp_cell_sample(block, color);
    }
    const WpCellLevels levels = wp_measure_cell(&survey, {samples, SAMPLES_A_THREAD});
    if (threadIdx.x == 0)
        survey.levels[static_cast<size_t>(tiles.row()) * survey.columns + tiles.column()] = levels;
}

} // namespace

void measure_cells(Gpu &gpu, const WpTask *task)
{
    const WpCellSurvey survey = WP_ARGS(WpCellSurvey, task);
    launch(gpu, measure_cell,
           {survey.columns, survey.rows * survey.image.format.colors, THREADS, 8 * WP_CELL_SAMPLES},
           survey);
}

} // namespace wp
