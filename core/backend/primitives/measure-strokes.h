/* How much of each cell is the upright strokes of letters. Rules, creases and a scanner's frame
 * have none along their length, so only text makes rows of such cells. */
#pragma once

#include "core/backend/backend.h"
#include "core/maths/pixel/level.h"

/* Less contrast is the paper's grain. */
enum { WP_LEAST_STROKE = WP_WHITE / 32 };

typedef struct {
    WpLevels levels;
    WpPoint cell;      /* its size; the image's last columns and rows may belong to none */
    int step;          /* to a pixel's neighbours, and between the rows that count */
    bool is_sideways;  /* the lines of text run down the image */
    int strips, lines; /* of cells, along the text and across it */
    float *cells;      /* strip by strip */
} WpStrokeGrid;

/* The arguments are the differences of a pixel's neighbours. */
WP_INLINE uint32_t wp_stroke_strength(int32_t across, int32_t down, bool is_sideways)
{
    int32_t excess = wp_magnitude(across) - wp_magnitude(down);
    return (uint32_t)wp_greater((is_sideways ? -excess : excess) - WP_LEAST_STROKE, 0);
}

WP_INLINE WpPoint wp_stroke_grid_size(const WpStrokeGrid *grid)
{
    WpPoint upright = {grid->strips, grid->lines}, sideways = {grid->lines, grid->strips};
    return grid->is_sideways ? sideways : upright;
}

/* The root lets faint text count beside a headline or a picture. */
WP_INLINE void wp_stroke_store(const WpStrokeGrid *grid, int column, int row, uint64_t sum)
{
    size_t at =
        grid->is_sideways ? (size_t)row * grid->lines + column : (size_t)column * grid->lines + row;
    int pixels = grid->cell.x * (grid->cell.y / grid->step);
    grid->cells[at] = sqrtf((float)sum / ((float)pixels * WP_WHITE));
}

static inline void wp_measure_strokes(WpBackend *backend, const WpStrokeGrid *grid)
{
    WpTask task = {.primitive = WP_PRIMITIVE_measure_strokes, .args = {grid, sizeof *grid}};
    wp_backend_run(backend, &task);
}
