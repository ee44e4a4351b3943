// Arithmetic that reads the same for one lane (float), two (float2) and four (WpPixel).
#pragma once

#include "core/maths/pixel/pixel.h"

namespace wp
{

__device__ __forceinline__ WpPixel operator+(WpPixel p, WpPixel q)
{
    return {p.r + q.r, p.g + q.g, p.b + q.b, p.a + q.a};
}

__device__ __forceinline__ float2 operator+(float2 p, float2 q)
{
    return {p.x + q.x, p.y + q.y};
}

__device__ __forceinline__ WpPixel &operator+=(WpPixel &p, WpPixel q)
{
    return p = p + q;
}

__device__ __forceinline__ float2 &operator+=(float2 &p, float2 q)
{
    return p = p + q;
}

__device__ __forceinline__ float2 operator*(float weight, float2 p)
{
    return {weight * p.x, weight * p.y};
}

__device__ __forceinline__ WpPixel operator*(float weight, WpPixel p)
{
    return {weight * p.r, weight * p.g, weight * p.b, weight * p.a};
}

// `index` must be known when compiling, or the pixel leaves its registers.
__device__ __forceinline__ float &lane(WpPixel &p, int index)
{
    return index == 0 ? p.r : index == 1 ? p.g : index == 2 ? p.b : p.a;
}

__device__ __forceinline__ float &lane(float &value, int)
{
    return value;
}

} // namespace wp
