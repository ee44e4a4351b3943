// A walk over the pixels of a star field.
#pragma once

#include "core/maths/stars/sky.h"
#include "cuda/runtime/gpu.cuh"

namespace wp
{

constexpr int THREADS = 256, ROWS_A_THREAD = 8;

template <class Body>
__device__ __forceinline__ void for_my_pixels(Tiles tiles, WpSky sky, Body body)
{
    const int x = tiles.column() * THREADS + threadIdx.x, top = tiles.row() * ROWS_A_THREAD;
    for (int y = top; x < sky.width && y < min(top + ROWS_A_THREAD, sky.height); y++)
        body(x, y);
}

inline Launch over_pixels(WpSky sky)
{
    return {wp_divide_up(sky.width, THREADS), wp_divide_up(sky.height, ROWS_A_THREAD), THREADS,
            THREADS * ROWS_A_THREAD};
}

} // namespace wp
