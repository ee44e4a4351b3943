// What the median's two ways share.
#pragma once

#include "core/backend/primitives/median.h"
#include "cuda/runtime/gpu.cuh"

namespace wp
{

// One channel at a place that may lie outside the image.
__device__ __forceinline__ int32_t key_at(const WpView &view, WpEdge edge, int x, int y,
                                          int channel)
{
    const WpFormat format = view.format;
    const bool may_hide = format.has_alpha && channel < format.colors;
    x = wp_edge_index(x, view.width, edge);
    y = wp_edge_index(y, view.height, edge);
    if ((x | y) < 0)
        return may_hide ? WP_KEY_HIDDEN : 0;
    const size_t at = (static_cast<size_t>(y) * view.width + x) * wp_format_channels(format);
    if (may_hide && wp_key_at(view.pixels, format.component, at + format.colors) <= 0)
        return WP_KEY_HIDDEN;
    return wp_key_at(view.pixels, format.component, at + channel);
}

void median_by_histograms(Gpu &gpu, const WpTask *task);

} // namespace wp
