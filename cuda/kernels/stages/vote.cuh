#pragma once

#include "core/backend/primitives/find-lines.h"
#include "cuda/runtime/gpu.cuh"

namespace wp
{

// Fills the accumulator.
void vote(Gpu &gpu, const WpLineSearch &search);

} // namespace wp
