// What the correlations share with each other, and with the estimate of their costs.
#pragma once

#include "core/backend/primitives/correlate-2d.h"
#include "core/backend/primitives/correlate-separable.h"
#include "cuda/runtime/gpu.cuh"

namespace wp
{

// Copies the weights to the GPU, and points `taps` at them.
WpBuffer send_taps(Gpu &gpu, WpTaps2d &taps);

// How often the direct kernel loads a tile for this many taps.
int stages_2d(int width, int height);

// The sums of a whole round fill the registers at this radius.
constexpr int MAX_ROUND_RADIUS = 8;

// Whether centred taps of these counts take a single pass, alone and as half a round.
bool fuses(int across, int down);
bool lucy_fuses(int across, int down);

// These correlate in one pass where the task allows it, and say whether they did.
bool correlate_fused(Gpu &gpu, const WpTask *task);
bool sharpen_fused(Gpu &gpu, const WpTask *task);
bool lucy_fused(Gpu &gpu, const WpTask *task);

// The same on tensor cores, for 8-bit colour.
bool correlate_bytes(Gpu &gpu, const WpTask *task);

} // namespace wp
