/* Onto a coarse grid along one axis. */
#pragma once

#include "core/backend/backend.h"
#include "core/maths/filters/spline.h"

typedef struct {
    WpAxis axis;
    WpGrid grid;
} WpSplineDown;

/* A tile has whole lines along the axis. */
static inline void wp_spline_down_narrow(WpTask *task, void *args, WpTileAreas *areas)
{
    if (((WpSplineDown *)args)->axis == WP_AXIS_X)
        areas->read.width = task->in->width;
    else
        areas->read.height = task->in->height;
}

/* `dst` is a view of lanes. */
static inline void wp_spline_down(WpBackend *backend, const WpView *src, const WpView *dst,
                                  WpAxis axis, WpGrid grid, WpEdge edge)
{
    WpSplineDown how = {axis, grid};
    WpPoint line = {axis == WP_AXIS_X ? dst->width : 1, axis == WP_AXIS_Y ? dst->height : 1};
    WpTask task = {.primitive = WP_PRIMITIVE_spline_down,
                   .in = {*src},
                   .out = *dst,
                   .args = {&how, sizeof how},
                   .window = {0, 0, 1, 1},
                   .edge = edge,
                   .tiles = {.step = line, .narrow = wp_spline_down_narrow},
                   .goes_in_bands = true};
    wp_backend_run(backend, &task);
}
