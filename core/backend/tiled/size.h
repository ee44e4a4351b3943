/* How large a task's tiles can be. */
#pragma once

#include "core/backend/backend.h"

/* The pixels of a tile and its margins that fit into `spare` bytes of the GPU. */
double wp_tiled_pixels_that_fit(WpBackend *gpu, const WpTask *task, size_t spare);

/* Whether most of the work would then go into the margins. */
bool wp_tiled_is_wasteful(const WpTask *task, double pixels);

WpPoint wp_tiled_choose_size(const WpTask *task, double pixels);

/* The size of what a task writes. */
static inline WpPoint wp_task_extent(const WpTask *task)
{
    const WpView *view = task->mask_out ? task->in : &task->out;
    return (WpPoint){view->width, view->height};
}
