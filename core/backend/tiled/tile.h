/* One tile of a task: up to the GPU, through its primitive, and down again. */
#pragma once

#include "core/backend/backend.h"

/* The task's pixels are in host memory, and `wanted` is an area of its output. */
void wp_tiled_run_tile(WpBackend *gpu, const WpTask *task, WpRect wanted);
