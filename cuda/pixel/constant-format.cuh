// For kernels that read levels.
#pragma once

#include "cuda/runtime/gpu.cuh"

namespace wp
{

// Calls `body` with 8-bit formats as constants, which takes the branches out of their loads.
template <class Body>
__device__ __forceinline__ void with_format(WpFormat format, Body body)
{
    if (format.component != WP_U8 || wp_format_channels(format) == 2)
        body(format);
    else if (format.colors == 1)
        body(WpFormat{WP_U8, format.space, 1, false});
    else if (format.has_alpha)
        body(WpFormat{WP_U8, format.space, 3, true});
    else
        body(WpFormat{WP_U8, format.space, 3, false});
}

} // namespace wp
