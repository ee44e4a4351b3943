// Short Fourier transforms, in a thread's registers.
#pragma once

#include <cmath>

namespace wp
{

__device__ __forceinline__ float2 times(float2 a, float2 b)
{
    return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x};
}

__device__ __forceinline__ float2 conjugate(float2 a)
{
    return {a.x, -a.y};
}

// The powers of a root of unity.
template <int COUNT>
struct Roots {
    float2 powers[COUNT];

    Roots()
    {
        for (int i = 0; i < COUNT; i++)
            powers[i] = {static_cast<float>(std::cos(2 * M_PI * i / COUNT)),
                         static_cast<float>(-std::sin(2 * M_PI * i / COUNT))};
    }

    // `power` is known when compiling, so quarter turns cost nothing.
    __device__ __forceinline__ float2 turn(float2 a, int power) const
    {
        power %= COUNT;
        return power == 0               ? a
               : 4 * power == COUNT     ? float2{a.y, -a.x}
               : 2 * power == COUNT     ? float2{-a.x, -a.y}
               : 4 * power == 3 * COUNT ? float2{-a.y, a.x}
                                        : times(a, powers[power]);
    }
};

template <int LENGTH, int COUNT>
__device__ __forceinline__ void transform_cells(const Roots<COUNT> &roots, float2 (&cells)[LENGTH])
{
    constexpr int RADIX = LENGTH % 2 == 0 ? 2 : LENGTH % 3 == 0 ? 3 : 5, REST = LENGTH / RADIX;
    float2 parts[RADIX][REST];
#pragma unroll
    for (int p = 0; p < RADIX; p++) {
#pragma unroll
        for (int k = 0; k < REST; k++)
            parts[p][k] = cells[k * RADIX + p];
        if constexpr (REST > 1)
            transform_cells(roots, parts[p]);
#pragma unroll
        for (int k = 0; k < REST; k++)
            parts[p][k] = roots.turn(parts[p][k], p * k * (COUNT / LENGTH));
    }
#pragma unroll
    for (int i = 0; i < LENGTH; i++) {
        cells[i] = parts[0][i % REST];
#pragma unroll
        for (int p = 1; p < RADIX; p++) {
            const float2 term = roots.turn(parts[p][i % REST], p * (i / REST) * (COUNT / RADIX));
            cells[i] = {cells[i].x + term.x, cells[i].y + term.y};
        }
    }
}

} // namespace wp
