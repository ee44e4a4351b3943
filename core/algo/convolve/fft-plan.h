/* Choosing the tiles and groups of an FFT convolution. */
#pragma once

#include "core/backend/backend.h"
#include "core/backend/primitives/correlate-2d.h"

/* The cheapest plan for a stack and a kernel that needs at most `memory` bytes. Returns its cost as
 * WpWorkload counts it, or infinity where none fits. */
double wp_fft_plan(const WpFftTraits *traits, const WpView *stack, int frames, int kernel_width,
                   int kernel_height, size_t memory, WpFftPlan *plan);
