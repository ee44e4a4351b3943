// A task's input as features, with a margin, so that the kernels that compare them test no borders.
#pragma once

#include "core/maths/filters/features.h"
#include "cuda/pixel/any-format.cuh"
#include "cuda/pixel/constant-format.cuh"

namespace wp
{

struct FeatureTask {
    WpView src, dst;
    WpFeatures features;

    // Of pixels `step` rows apart, which may lie outside the source.
    template <int ROWS>
    __device__ void find(WpEdge edge, int x, int top, int step, WpPixel (&found)[ROWS]) const
    {
        with_format(src.format, [&](WpFormat format) {
            const WpView view = {src.pixels, src.width, src.height, format, src.space, false};
#pragma unroll
            for (int i = 0; i < ROWS; i++)
                found[i] = read_extended(view, edge, x, top + i * step);
        });
#pragma unroll
        for (int i = 0; i < ROWS; i++)
            found[i] = wp_features_of(&features, found[i]);
    }

    // A thread's rows of one column.
    template <int ROWS>
    __device__ void store(int x, int top, const WpPixel *own, const WpPixel (&sums)[ROWS]) const
    {
        if (x >= dst.width)
            return;
        auto index = [&](int i) {
            return static_cast<size_t>(min(top + i, dst.height - 1)) * dst.width + x;
        };
        WpPixel pixels[ROWS];
        with_format(src.format, [&](WpFormat format) {
            const WpView view = {src.pixels, src.width, src.height, format, src.space, false};
#pragma unroll
            for (int i = 0; i < ROWS; i++)
                pixels[i] = read_pixel(view, index(i));
        });
#pragma unroll
        for (int i = 0; i < ROWS; i++)
            pixels[i] = wp_shifted(&features, pixels[i], own[i].a > 0, sums[i]);
        with_format(dst.format, [&](WpFormat format) {
            const WpView view = {dst.pixels, dst.width, dst.height, format, dst.space, false};
#pragma unroll
            for (int i = 0; i < ROWS; i++)
                if (top + i < dst.height)
                    write_pixel(view, index(i), pixels[i]);
        });
    }
};

struct FeatureImage : FeatureTask {
    const float4 *origin;
    int pitch;

    __device__ const float4 *at(int x, int y) const
    {
        return origin + (static_cast<ptrdiff_t>(y) * pitch + x);
    }

    static __device__ WpPixel load(const float4 *place)
    {
        const float4 p = __ldg(place);
        return {p.x, p.y, p.z, p.w};
    }
};

// It holds the task's window around every pixel of whole groups, of which a warp takes one.
struct Features {
    Scratch pixels;
    FeatureImage image;

    Features(Gpu &gpu, const WpTask *task, const WpFeatures &features, WpPoint group);
};

} // namespace wp
