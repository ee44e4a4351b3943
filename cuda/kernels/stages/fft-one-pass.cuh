#pragma once

#include "core/maths/filters/fft.h"
#include "cuda/runtime/gpu.cuh"

namespace wp
{

constexpr int ONE_PASS_SIDE = 128;

inline bool takes_one_pass(WpFftPlan plan)
{
    return plan.planes == 1 && plan.width == ONE_PASS_SIDE && plan.height == ONE_PASS_SIDE;
}

// `unbounded` has a flag for each frame, or is NULL.
void correlate_in_one_pass(Gpu &gpu, const WpTask *task, float2 *spectrum, bool *unbounded);

} // namespace wp
