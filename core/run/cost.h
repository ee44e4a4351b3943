/* What a job will cost: which device finishes first, and how much memory the host needs. */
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

/* At the least, for an input and its result. Only the shapes of its images count. */
double wp_image_pair_bytes(const WpRecipe *recipe, const WpInput *input);

/* At the least, for what lies between them where the host holds that too. */
double wp_working_bytes(const WpRecipe *recipe, const WpInput *input);

/* The same with what options, a profile and the picture's content may add, for sharing memory out.
 */
double wp_likely_working_bytes(const WpRecipe *recipe, const WpInput *input);
