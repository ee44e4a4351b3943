#include "mesh.h"

/* Each value becomes the largest of `window` from there on, `step` apart. */
static void slide(float *values, size_t count, size_t step, int window)
{
    for (int covered = 1; covered < window; covered += MIN(covered, window - covered)) {
        size_t shift = step * MIN(covered, window - covered);
        for (size_t i = 0; i + shift < count; i++)
            values[i] = wp_at_least(values[i], values[i + shift]);
    }
}

static int count_cells(double size, int cells, int length)
{
    return (int)CLAMP(round(size * cells / length), 1, cells);
}

/* The margins are so wide that rows can be taken for one line. */
void wp_mesh_close(const WpMesh *mesh, float *values, double size)
{
    WpPoint window = {count_cells(size, mesh->columns, mesh->width),
                      count_cells(size, mesh->rows, mesh->height)};
    size_t width = mesh->columns + window.x - 1, margin = (window.y - 1) * width + window.x - 1;
    size_t count = 2 * margin + mesh->rows * width;
    g_autofree float *padded = g_new(float, count);
    for (size_t i = 0; i < count; i++)
        padded[i] = -FLT_MAX;
    for (int row = 0; row < mesh->rows; row++)
        for (int column = 0; column < mesh->columns; column++)
            padded[margin + row * width + column] =
                wp_at_least(values[row * mesh->columns + column], -FLT_MAX);
    for (int pass = 0; pass < 2; pass++) {
        slide(padded, count, 1, window.x);
        slide(padded, count, width, window.y);
        for (size_t i = 0; i < count; i++)
            padded[i] = -padded[i];
    }
    for (int row = 0; row < mesh->rows; row++)
        memcpy(values + (size_t)row * mesh->columns, padded + row * width,
               mesh->columns * sizeof *values);
}
