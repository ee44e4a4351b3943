/* Which device finishes a job first. */
#pragma once

#include "pipeline.h"

typedef enum {
    WP_GPU_COLD,  /* CUDA has yet to start */
    WP_GPU_WARM,  /* it has */
    WP_GPU_TILED, /* and the images exceed its memory */
} WpGpuState;

/* Where `gpu` is NULL it takes the kernels to be free, so ask again once the GPU is open. The
 * frames need not be alike. */
bool wp_gpu_finishes_first(WpBackend *cpu, WpBackend *gpu, WpGpuState state, WpStack work);
