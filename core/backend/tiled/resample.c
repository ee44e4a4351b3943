/* To a coarse grid and back, in parts. The grid is that of the whole image. */
#include "cut.h"
#include "tiled.h"

typedef struct {
    const WpView *src, *dst;
    WpGrid x, y;
    WpEdge edge;
} Task;

/* A part has whole lines along the axis. */
static void reduce_part(WpBackend *gpu, WpRect area, const void *data)
{
    const Task *task = data;
    WpAxis axis = task->x.coarse_length ? WP_AXIS_X : WP_AXIS_Y;
    WpRect coarse = area;
    if (axis == WP_AXIS_X)
        coarse.width = task->dst->width;
    else
        coarse.height = task->dst->height;
    g_auto(WpBuffer) src = wp_part_send(gpu, *task->src, area, task->edge);
    g_auto(WpBuffer) dst = wp_part_new(gpu, *task->dst, coarse);
    gpu->reduce(gpu, &src.view, &dst.view, axis, axis == WP_AXIS_X ? task->x : task->y, task->edge);
    wp_part_fetch(gpu, dst.view, (WpPoint){0}, *task->dst, coarse);
}

static void reduce(WpBackend *self, const WpView *src, const WpView *dst, WpAxis axis, WpGrid grid,
                   WpEdge edge)
{
    Task task = {src, dst, .edge = edge};
    *(axis == WP_AXIS_X ? &task.x : &task.y) = grid;
    double share = (double)dst->width * dst->height / src->width / src->height;
    wp_cut_run(self, (WpCut){.size = {src->width, src->height},
                             .step = axis == WP_AXIS_X ? (WpPoint){src->width, 1}
                                                       : (WpPoint){1, src->height},
                             .bytes = wp_part_bytes(self, src) + share * wp_part_bytes(self, dst),
                             .run = reduce_part,
                             .task = &task});
}

/* Turns a stretch of fine pixels into the coarse ones that it needs, and returns their grid. */
static WpGrid narrow(WpGrid grid, int *start, int *length)
{
    if (!grid.coarse_length)
        return grid;
    int64_t origin = wp_grid_position(grid, *start);
    int end = wp_spline_at(wp_grid_position(grid, *start + *length - 1)).first + 4;
    *start = wp_spline_at(origin).first;
    *length = end - *start;
    return (WpGrid){*length, origin - *start * WP_GRID_ONE, grid.step};
}

static void expand_part(WpBackend *gpu, WpRect area, const void *data)
{
    const Task *task = data;
    WpRect coarse = area;
    WpGrid x = narrow(task->x, &coarse.x, &coarse.width);
    WpGrid y = narrow(task->y, &coarse.y, &coarse.height);
    g_auto(WpBuffer) src = wp_part_send(gpu, *task->src, coarse, task->edge);
    g_auto(WpBuffer) dst = wp_part_new(gpu, *task->dst, area);
    gpu->expand(gpu, &src.view, &dst.view, x, y, task->edge);
    wp_part_fetch(gpu, dst.view, (WpPoint){0}, *task->dst, area);
}

static void expand(WpBackend *self, const WpView *src, const WpView *dst, WpGrid x, WpGrid y,
                   WpEdge edge)
{
    enum { SPLINE_SAMPLES = 4 };
    wp_cut_run(self, (WpCut){.size = {dst->width, dst->height},
                             .margin = {SPLINE_SAMPLES, SPLINE_SAMPLES},
                             .bytes = wp_part_bytes(self, src) / 2 + wp_part_bytes(self, dst),
                             .run = expand_part,
                             .task = &(Task){src, dst, x, y, edge}});
}

void wp_tiled_install_resampling(WpBackend *parts)
{
    parts->reduce = reduce;
    parts->expand = expand;
}
