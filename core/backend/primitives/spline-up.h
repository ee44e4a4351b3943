/* Back from the coarse grids. */
#pragma once

#include "core/backend/backend.h"
#include "core/maths/filters/spline.h"

typedef struct {
    WpGrid x, y;
} WpSplineUp;

/* Turns a stretch of fine pixels into the coarse ones that it needs, and returns their grid. */
static inline WpGrid wp_grid_narrow(WpGrid grid, int *start, int *length)
{
    if (!grid.coarse_length)
        return grid;
    int64_t origin = wp_grid_position(grid, *start);
    int end = wp_spline_at(wp_grid_position(grid, *start + *length - 1)).first + 4;
    *start = wp_spline_at(origin).first;
    *length = end - *start;
    return (WpGrid){*length, origin - *start * WP_GRID_ONE, grid.step};
}

static inline void wp_spline_up_narrow(G_GNUC_UNUSED WpTask *task, void *args, WpTileAreas *areas)
{
    WpSplineUp *grids = (WpSplineUp *)args;
    areas->read = areas->written = areas->wanted;
    grids->x = wp_grid_narrow(grids->x, &areas->read.x, &areas->read.width);
    grids->y = wp_grid_narrow(grids->y, &areas->read.y, &areas->read.height);
}

/* `src` is a view of lanes. The window only makes room for a spline's four samples. */
static inline void wp_spline_up(WpBackend *backend, const WpView *src, const WpView *dst, WpGrid x,
                                WpGrid y, WpEdge edge)
{
    WpSplineUp how = {x, y};
    WpTask task = {.primitive = WP_PRIMITIVE_spline_up,
                   .in = {*src},
                   .out = *dst,
                   .args = {&how, sizeof how},
                   .window = {-2, -2, 5, 5},
                   .edge = edge,
                   .tiles = {.narrow = wp_spline_up_narrow},
                   .goes_in_bands = true};
    wp_backend_run(backend, &task);
}
