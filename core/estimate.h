/* Which device finishes first, for device=auto. */
#pragma once

#include "pipeline.h"

/* `gpu` is NULL while CUDA has not started. Then it counts that start, and takes the kernels to be
 * free, so ask again once the GPU is open. The frames need not be alike. */
bool wp_gpu_finishes_first(WpBackend *cpu, WpBackend *gpu, WpStack work);
