// cuFFT, opened on first use, so that the module loads and works without it.
#pragma once

#include "core/maths/filters/fft.h"
#include "gpu.cuh"

namespace wp
{

bool start_fft(WpBackend *self, GError **error);

enum class CufftState { UNTRIED, OPEN, MISSING };
CufftState cufft_state(const Gpu &gpu);

// Transforms `count` tiles in place, without scaling.
void transform(Gpu &gpu, float2 *tiles, int width, int height, int count, bool inverse);

// Transforms a group, correlates it with the spectrum and transforms it back, where there is a
// kernel for the height of its tiles. Says whether it did.
bool filter_short_tiles(Gpu &gpu, WpFftPlan plan, float2 *tiles, const float2 *spectrum);

void close_cufft(Gpu &gpu);

// A line with its version, or with why there is none.
void describe_cufft(GString *text);

} // namespace wp
