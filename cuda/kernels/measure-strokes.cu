#include "core/backend/primitives/measure-strokes.h"
#include "cuda/pixel/constant-format.cuh"

namespace wp
{
namespace
{

// Neighbouring threads share a cell, so that they read neighbouring pixels.
constexpr int THREADS = 256, SHARERS = 8, CELLS = THREADS / SHARERS;

__global__ void __launch_bounds__(THREADS) measure_cells(Tiles tiles, WpStrokeGrid grid)
{
    const WpView &image = grid.levels.image;
    const int column = tiles.column() * CELLS + threadIdx.x / SHARERS, step = grid.step;
    const int left = column * grid.cell.x, top = tiles.row() * grid.cell.y;
    const bool exists = column < wp_stroke_grid_size(&grid).x;
    const int pixels = exists ? grid.cell.x * (grid.cell.y / step) : 0;
    unsigned long long sum = 0;
    with_format(image.format, [&](WpFormat format) {
        const auto level = [&](int x, int y) {
            const size_t at = static_cast<size_t>(min(max(y, 0), image.height - 1)) * image.width +
                              min(max(x, 0), image.width - 1);
            return static_cast<int32_t>(wp_level_seen(wp_level_at(&grid.levels, format, at)));
        };
        for (int i = threadIdx.x % SHARERS; i < pixels; i += SHARERS) {
            const int x = left + i % grid.cell.x, y = top + i / grid.cell.x * step;
            sum += wp_stroke_strength(level(x + step, y) - level(x - step, y),
                                      level(x, y + step) - level(x, y - step), grid.is_sideways);
        }
    });
    for (int distance = SHARERS / 2; distance > 0; distance /= 2)
        sum += __shfl_xor_sync(~0U, sum, distance);
    if (exists && threadIdx.x % SHARERS == 0)
        wp_stroke_store(&grid, column, tiles.row(), sum);
}

} // namespace

void measure_strokes(Gpu &gpu, const WpTask *task)
{
    const WpStrokeGrid grid = WP_ARGS(WpStrokeGrid, task);
    const WpPoint size = wp_stroke_grid_size(&grid);
    launch(gpu, measure_cells,
           {wp_divide_up(size.x, CELLS), size.y, THREADS, CELLS * grid.cell.x * grid.cell.y}, grid);
}

} // namespace wp
