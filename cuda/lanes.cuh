// Arithmetic that reads the same for one lane (float) and four (WpPixel).
#pragma once

#include "maths/pixel.h"

namespace wp
{

__device__ __forceinline__ WpPixel operator+(WpPixel p, WpPixel q)
{
    return {p.r + q.r, p.g + q.g, p.b + q.b, p.a + q.a};
}

__device__ __forceinline__ WpPixel &operator+=(WpPixel &p, WpPixel q)
{
    return p = p + q;
}

__device__ __forceinline__ WpPixel operator*(float weight, WpPixel p)
{
    return {weight * p.r, weight * p.g, weight * p.b, weight * p.a};
}

} // namespace wp
