#include "core/backend/primitives/spline-down.h"
#include "core/backend/cpu/simd/spline.h"

enum { SAMPLES_ACROSS = 64, MIN_SAMPLES_DOWN = 32 };

static WpSpline reducing_spline(WpGrid grid, int fine)
{
    WpSpline spline = wp_spline_at(wp_grid_position(grid, fine));
    for (int k = 0; k < 4; k++)
        spline.weight[k] *= wp_grid_density(grid);
    return spline;
}

static void scatter_row(const float *restrict row, int floats, WpSpline spline, float *ring)
{
    for (int k = 0; k < 4; k++) {
        float *restrict sums = ring_row(ring, spline.first + k);
        for (int f = 0; f < floats; f++)
            sums[f] += spline.weight[k] * row[f];
    }
}

static void reduce_down_tile(const void *data, WpRect tile, float *ring)
{
    const Pass *pass = data;
    float *row = ring + RING_FLOATS;
    int floats = tile.width * pass->lanes;
    memset(ring, 0, RING_FLOATS * sizeof *ring);

    int fine = wp_grid_first_fine(pass->y, tile.y - 2);
    for (int sample = tile.y - 3; sample < tile.y + tile.height; sample++) {
        for (int end = wp_grid_first_fine(pass->y, sample + 2); fine < end; fine++) {
            wp_row_load_extended(pass->src, pass->edge, tile.x, fine, tile.width, row);
            wp_prefetch(pass->src, tile.x, fine + 1, tile.width, 1);
            scatter_row(row, floats, reducing_spline(pass->y, fine), ring);
        }
        if (sample >= tile.y)
            wp_row_store(pass->dst, pass->lanes, tile.x, sample, tile.width,
                         ring_row(ring, sample));
        memset(ring_row(ring, sample), 0, floats * sizeof *ring);
    }
}

/* The same walk along a row, where the four sums fit in registers. */
WP_INLINE void reduce_row(const float *row, const WpSpline *splines, int lanes, WpRect tile,
                          float *out)
{
    float sums[4][4] = {0};
    for (int sample = tile.x - 3; sample < tile.x + tile.width; sample++) {
        for (; splines->first == sample; splines++, row += lanes)
            for (int k = 0; k < 4; k++)
                for (int f = 0; f < lanes; f++)
                    sums[k][f] += splines->weight[k] * row[f];
        for (int f = 0; f < lanes; f++) {
            if (sample >= tile.x)
                out[(sample - tile.x) * lanes + f] = sums[0][f];
            for (int k = 0; k < 4; k++)
                sums[k][f] = k < 3 ? sums[k + 1][f] : 0;
        }
    }
}

static int fine_span(WpGrid grid, int first, int samples)
{
    return wp_grid_first_fine(grid, first + samples + 1) - wp_grid_first_fine(grid, first - 2);
}

static void reduce_across_tile(const void *data, WpRect tile, float *row)
{
    const Pass *pass = data;
    int first = wp_grid_first_fine(pass->x, tile.x - 2);
    int count = fine_span(pass->x, tile.x, tile.width);
    WpSpline *splines = (WpSpline *)(row + count * pass->lanes);
    for (int i = 0; i <= count; i++)
        splines[i] = reducing_spline(pass->x, first + i);

    for (int y = tile.y; y < tile.y + tile.height; y++) {
        float *out = (float *)wp_view_at(pass->dst, tile.x, y);
        wp_row_load_extended(pass->src, pass->edge, first, y, count, row);
        if (pass->lanes == 4)
            reduce_row(row, splines, 4, tile, out);
        else
            reduce_row(row, splines, 1, tile, out);
    }
}

void WP_KERNEL(spline_down)(WpBackend *self, const WpTask *task)
{
    const WpView *src = task->in, *dst = &task->out;
    WpGrid grid = WP_ARGS(WpSplineDown, task).grid;
    Pass pass = {src, dst, grid, grid, task->edge, wp_format_lanes(src->format)};
    WpTiling tiling = {.width = dst->width, .height = dst->height, .pass = &pass};
    if (WP_ARGS(WpSplineDown, task).axis == WP_AXIS_X) {
        size_t fine_pixels = (size_t)fine_span(grid, 0, SAMPLES_ACROSS) + 2;
        tiling.tile_width = SAMPLES_ACROSS;
        tiling.tile_height = TILE_HEIGHT / 4;
        tiling.scratch_floats = fine_pixels * (pass.lanes + sizeof(WpSpline) / sizeof(float));
        tiling.run = reduce_across_tile;
    } else {
        tiling.tile_width = TILE_FLOATS / pass.lanes;
        tiling.tile_height = MAX(MIN_SAMPLES_DOWN, (int)(TILE_HEIGHT * wp_grid_density(grid)));
        tiling.scratch_floats = RING_FLOATS + TILE_FLOATS;
        tiling.run = reduce_down_tile;
    }
    wp_cpu_run_tiles(self, tiling);
}
