#include "core/backend/primitives/measure-cells.h"
#include "core/backend/cpu/simd/isa.h"

enum { CELLS_A_TILE = 8, RUN = 256 };

typedef struct {
    WpPixel rows[2][RUN];
    float samples[CELLS_A_TILE][3][WP_CELL_SAMPLES];
} Scratch;

static void sample_row(const WpCellSurvey *survey, WpRect cells, int row, Scratch *scratch)
{
    const WpView *image = &survey->image;
    int side = survey->side, y = wp_cell_place(cells.y, survey->rows, row, side, image->height);
    int last = wp_cell_place(cells.x, survey->columns, cells.width * side - 1, side, image->width);
    for (int i = 0, start = 0, end = 0; i < cells.width * side; i++) {
        int x = wp_cell_place(cells.x, survey->columns, i, side, image->width);
        if (x + 2 > end) {
            start = x;
            end = MIN(x + RUN, last + 2);
            for (int k = 0; k < 2; k++)
                wp_pixels_load_extended(image, WP_EDGE_CLAMP, x, y + k, end - x, scratch->rows[k]);
        }
        const WpPixel *upper = &scratch->rows[0][x - start], *lower = &scratch->rows[1][x - start];
        for (int color = 0; color < image->format.colors; color++)
            scratch->samples[i / side][color][row * side + i % side] =
                wp_cell_sample((WpPixel[]){upper[0], upper[1], lower[0], lower[1]}, color);
    }
}

static void measure_some(const void *data, WpRect cells, float *memory)
{
    const WpCellSurvey *survey = data;
    Scratch *scratch = (Scratch *)memory;
    for (int row = 0; row < survey->side; row++)
        sample_row(survey, cells, row, scratch);
    for (int color = 0; color < survey->image.format.colors; color++)
        for (int i = 0; i < cells.width; i++)
            survey
                ->levels[((size_t)color * survey->rows + cells.y) * survey->columns + cells.x + i] =
                wp_measure_cell(
                    survey, (WpCellShare){scratch->samples[i][color], survey->side * survey->side});
}

void WP_KERNEL(measure_cells)(WpBackend *self, const WpTask *task)
{
    const WpCellSurvey *survey = task->args.data;
    wp_cpu_run_tiles(self, (WpTiling){survey->columns, survey->rows, CELLS_A_TILE, 1,
                                      sizeof(Scratch) / sizeof(float), measure_some, survey});
}
