// Reading and writing pixels of every format, more slowly than a codec does.
#pragma once

#include <cuda_fp16.h>

#include "cuda/runtime/gpu.cuh"

namespace wp
{

__device__ __forceinline__ float read_component(const WpView &view, size_t at)
{
    switch (view.format.component) {
    case WP_U8:
        return static_cast<const uint8_t *>(view.pixels)[at] * (1.0f / UINT8_MAX);
    case WP_U16:
        return static_cast<const uint16_t *>(view.pixels)[at] * (1.0f / UINT16_MAX);
    case WP_U32:
        return static_cast<const uint32_t *>(view.pixels)[at] * 0x1p-32f;
    case WP_HALF:
        return __half2float(static_cast<const __half *>(view.pixels)[at]);
    case WP_FLOAT:
        return static_cast<const float *>(view.pixels)[at];
    default:
        return static_cast<float>(static_cast<const double *>(view.pixels)[at]);
    }
}

__device__ __forceinline__ void write_component(const WpView &view, size_t at, float value)
{
    switch (view.format.component) {
    case WP_U8:
        static_cast<uint8_t *>(view.pixels)[at] = wp_quantize(value, UINT8_MAX);
        break;
    case WP_U16:
        static_cast<uint16_t *>(view.pixels)[at] = wp_quantize(value, UINT16_MAX);
        break;
    case WP_U32:
        static_cast<uint32_t *>(view.pixels)[at] = wp_quantize_u32(value);
        break;
    case WP_HALF:
        static_cast<__half *>(view.pixels)[at] = __float2half_rn(value);
        break;
    case WP_FLOAT:
        static_cast<float *>(view.pixels)[at] = value;
        break;
    default:
        static_cast<double *>(view.pixels)[at] = value;
    }
}

__device__ __forceinline__ bool is_rgba_float(WpFormat format)
{
    return format.component == WP_FLOAT && wp_format_channels(format) == 4;
}

__device__ __forceinline__ WpPixel read_pixel(const WpView &view, size_t index)
{
    WpFormat format = view.format;
    size_t at = index * wp_format_channels(format);
    WpPixel p;
    if (is_rgba_float(format)) {
        p = static_cast<const WpPixel *>(view.pixels)[index];
    } else {
        p.r = read_component(view, at);
        p.g = format.colors == 3 ? read_component(view, at + 1) : p.r;
        p.b = format.colors == 3 ? read_component(view, at + 2) : p.r;
        p.a = format.has_alpha ? read_component(view, at + format.colors) : 1.0f;
    }
    p = wp_change_colors(p, format.space, view.space);
    return view.premultiplied ? wp_premultiply(p) : p;
}

__device__ __forceinline__ WpPixel read_extended(const WpView &view, WpEdge edge, int x, int y)
{
    x = wp_edge_index(x, view.width, edge);
    y = wp_edge_index(y, view.height, edge);
    if ((x | y) < 0)
        return {0.0f, 0.0f, 0.0f, view.format.has_alpha ? 0.0f : 1.0f};
    return read_pixel(view, static_cast<size_t>(y) * view.width + x);
}

__device__ __forceinline__ void write_pixel(const WpView &view, size_t index, WpPixel p)
{
    WpFormat format = view.format;
    size_t at = index * wp_format_channels(format);
    p = wp_change_colors(view.premultiplied ? wp_unpremultiply(p) : p, view.space, format.space);
    if (is_rgba_float(format)) {
        static_cast<WpPixel *>(view.pixels)[index] = p;
        return;
    }
    write_component(view, at, p.r);
    if (format.colors == 3) {
        write_component(view, at + 1, p.g);
        write_component(view, at + 2, p.b);
    }
    if (format.has_alpha)
        write_component(view, at + format.colors, p.a);
}

} // namespace wp
