// Where a correlation's sums go. A sink's `hold` loads what an epilogue needs for some pixels of a
// column, which may pass the right or the bottom, so that all loads start before the first `store`.
#pragma once

#include "codec.cuh"

namespace wp
{

template <class Codec>
struct Storing : Codec {
    struct Held {
    };

    explicit Storing(Codec codec) : Codec(codec)
    {
    }
    __device__ void prefetch(int, int) const
    {
    }
    template <int COUNT>
    __device__ void hold(int, int, Held (&)[COUNT]) const
    {
    }
    __device__ void store(size_t at, typename Codec::Pixel sum, Held) const
    {
        Codec::store(at, sum);
    }
};

// For colour. `image` has straight alpha.
template <class Codec>
struct Sharpening : Codec {
    using Held = typename Codec::Raw;
    Codec image;
    WpSharpening how;
    bool has_alpha; // which lanes of plain colour have not

    Sharpening(Codec from, Codec to, const WpTask *task)
        : Codec(to), image(from), how(task->epilogue.sharpening),
          has_alpha(task->in[1].format.has_alpha)
    {
    }

    // What is blurred.
    Codec source() const
    {
        Codec codec = image;
        codec.premultiplied = has_alpha;
        return codec;
    }

    // Rows of four floats would leave the cache between their two reads, so the second read and
    // the result are marked to leave it first.
    static constexpr bool STREAMS = std::is_same_v<Held, float4>;

    template <int COUNT>
    __device__ void hold(int x, int y, Held (&held)[COUNT]) const
    {
        x = min(x, image.width - 1);
        if constexpr (STREAMS) {
#pragma unroll
            for (int i = 0; i < COUNT; i++)
                held[i] = __ldcs(static_cast<const float4 *>(image.pixels) +
                                 image.index(x, min(y + i, image.height - 1)));
        } else {
            fetch_column(image, x, y, WP_EDGE_ZERO, held);
        }
    }

    __device__ void put(size_t at, typename Codec::Pixel p) const
    {
        if constexpr (STREAMS)
            __stcs(static_cast<float4 *>(this->pixels) + at, make_float4(p.r, p.g, p.b, p.a));
        else
            Codec::store(at, p);
    }

    __device__ void store(size_t at, WpPixel sums, Held raw) const
    {
        WpPixel p = image.decode(raw);
        if (Codec::BYTES == 3 || !has_alpha)
            p.a = sums.a = 1.0f;
        put(at, wp_sharpen(how, p, sums));
    }
};

struct LucySink : GrayFloats {
    GrayFloats first, second; // the operands
    WpLucyRound round;

    explicit LucySink(const WpTask *task)
        : GrayFloats(task->out), first(task->in[1]), second(task->in[2]),
          round(task->epilogue.round)
    {
    }

    __device__ void prefetch(int x, int y) const
    {
        const size_t at = index(min(x, width - 1), min(y, height - 1));
        for (const void *plane : {first.pixels, second.pixels})
            if (plane)
                asm volatile(
                    "prefetch.global.L2 [%0];" ::"l"(static_cast<const float *>(plane) + at));
    }
};

struct Dividing : LucySink {
    using Held = float;
    using LucySink::LucySink;

    template <int COUNT>
    __device__ void hold(int x, int y, Held (&held)[COUNT]) const
    {
        fetch_column(first, min(x, width - 1), y, WP_EDGE_CLAMP, held);
    }
    __device__ void store(size_t at, float sum, Held datum) const
    {
        GrayFloats::store(at, wp_lucy_divide(round, sum, datum));
    }
};

struct Updating : LucySink {
    struct Held {
        float estimate, drift;
    };
    using LucySink::LucySink;

    // Only the thread that replaces a pixel of the earlier estimate uses it, so the cache is safe.
    template <int COUNT>
    __device__ void hold(int x, int y, Held (&held)[COUNT]) const
    {
        float column[COUNT + 2], left[COUNT], right[COUNT], before[COUNT];
        if (x > 0 && x < width - 1 && y > 0 && y + COUNT < height) {
            const float *now = static_cast<const float *>(first.pixels) + index(x, y - 1);
            const float *then = static_cast<const float *>(second.pixels) + index(x, y);
#pragma unroll
            for (int i = 0; i < COUNT + 2; i++, now += width) {
                column[i] = __ldg(now);
                if (i > 0 && i <= COUNT) {
                    left[i - 1] = __ldg(now - 1);
                    right[i - 1] = __ldg(now + 1);
                    before[i - 1] = __ldg(then);
                    then += width;
                }
            }
        } else {
            x = min(x, width - 1);
            fetch_column(first, x, y - 1, WP_EDGE_CLAMP, column);
            fetch_column(first, max(x - 1, 0), y, WP_EDGE_CLAMP, left);
            fetch_column(first, min(x + 1, width - 1), y, WP_EDGE_CLAMP, right);
            fetch_column(second, x, y, WP_EDGE_CLAMP, before);
        }
#pragma unroll
        for (int i = 0; i < COUNT; i++) {
            const WpCross cross = {column[i + 1], left[i], right[i], column[i], column[i + 2]};
            held[i] = {cross.middle, wp_lucy_drift(round, cross, before[i])};
        }
    }
    __device__ void store(size_t at, float sum, Held held) const
    {
        GrayFloats::store(at, wp_lucy_update(round, sum, held.estimate, held.drift));
    }
};

// Calls `body` with the sink of a task whose epilogue is a half of a round.
template <class Body>
void with_lucy_sink(const WpTask *task, Body body)
{
    if (task->epilogue.kind == WP_EPILOGUE_DIVIDE)
        body(Dividing(task));
    else
        body(Updating(task));
}

} // namespace wp
