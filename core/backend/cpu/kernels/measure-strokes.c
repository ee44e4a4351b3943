#include "core/backend/primitives/measure-strokes.h"
#include "core/backend/cpu/simd/levels.h"

enum { TILE_PIXELS = 1024, TILE_ROWS = 32, RING = 3 };

/* With `step` pixels before and after, which repeat the border's. */
static void read_row(const WpStrokeGrid *grid, int left, int count, int y, uint32_t *row)
{
    const WpView *image = &grid->levels.image;
    int first = MAX(left - grid->step, 0), end = MIN(left + count + grid->step, image->width);
    uint32_t *known = row + first - (left - grid->step);
    wp_levels_read(grid->levels, false, first, CLAMP(y, 0, image->height - 1), end - first, known);
    for (uint32_t *at = row; at < known; at++)
        *at = *known;
    for (uint32_t *at = known + end - first; at < row + count + 2 * grid->step; at++)
        *at = at[-1];
}

static void add_strokes(const WpStrokeGrid *grid, uint32_t *const rows[RING], int count,
                        uint32_t *restrict sums)
{
    const uint32_t *above = rows[0] + grid->step, *below = rows[2] + grid->step;
    const uint32_t *before = rows[1], *after = rows[1] + 2 * grid->step;
    bool is_sideways = grid->is_sideways;
    for (int x = 0; x < count; x++)
        sums[x] += wp_stroke_strength((int32_t)(after[x] - before[x]),
                                      (int32_t)(below[x] - above[x]), is_sideways);
}

static void measure_tile(const void *data, WpRect tile, float *scratch)
{
    const WpStrokeGrid *grid = data;
    WpPoint cell = grid->cell;
    int left = tile.x * cell.x, count = tile.width * cell.x, step = grid->step;
    uint32_t *sums = (uint32_t *)scratch, *rows[RING];
    for (int i = 0; i < RING; i++)
        rows[i] = sums + count + i * (count + 2 * step);
    read_row(grid, left, count, tile.y * cell.y - step, rows[1]);
    read_row(grid, left, count, tile.y * cell.y, rows[2]);
    for (int row = tile.y; row < tile.y + tile.height; row++) {
        memset(sums, 0, count * sizeof *sums);
        for (int y = row * cell.y; y < (row + 1) * cell.y; y += step) {
            uint32_t *oldest = rows[0];
            rows[0] = rows[1];
            rows[1] = rows[2];
            read_row(grid, left, count, y + step, rows[2] = oldest);
            add_strokes(grid, rows, count, sums);
        }
        for (int column = 0; column < tile.width; column++) {
            uint64_t sum = 0;
            for (int x = column * cell.x; x < (column + 1) * cell.x; x++)
                sum += sums[x];
            wp_stroke_store(grid, tile.x + column, row, sum);
        }
    }
}

void WP_KERNEL(measure_strokes)(WpBackend *self, const WpTask *task)
{
    const WpStrokeGrid *grid = task->args.data;
    WpPoint size = wp_stroke_grid_size(grid);
    int columns = wp_divide_up(TILE_PIXELS, grid->cell.x);
    size_t scratch = (size_t)(RING + 1) * (columns * grid->cell.x + 2 * grid->step);
    wp_cpu_run_tiles(self,
                     (WpTiling){size.x, size.y, columns, TILE_ROWS, scratch, measure_tile, grid});
}
