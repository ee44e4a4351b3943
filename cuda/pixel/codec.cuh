// Codecs let a kernel read and write the common formats itself. Other formats pass through a
// buffer of lanes, which costs a pass but keeps the number of kernels small.
//
// A codec's `fetch` only starts a load and `decode` uses it, so that a kernel can have many loads
// in flight. A Raw of zeros decodes to zeros.
#pragma once

#include <type_traits>

#include "cuda/runtime/gpu.cuh"
#include "lanes.cuh"

namespace wp
{

struct Plane {
    void *pixels;
    int width, height;
    bool premultiplied;
    bool curved; // stored as perceptual and seen as linear

    explicit Plane(const WpView &view)
        : pixels(view.pixels), width(view.width), height(view.height),
          premultiplied(view.premultiplied), curved(view.space != view.format.space)
    {
    }

    __device__ size_t index(int x, int y) const
    {
        return static_cast<size_t>(y) * static_cast<unsigned>(width) + static_cast<unsigned>(x);
    }

    // Every thread of a block calls this before it decodes.
    __device__ void prepare() const
    {
    }
};

struct GrayFloats : Plane {
    using Pixel = float;
    using Raw = float;
    static constexpr int BYTES = sizeof(float);
    using Plane::Plane;

    __device__ Raw fetch(size_t at) const
    {
        return __ldg(static_cast<const float *>(pixels) + at);
    }
    __device__ Pixel decode(Raw raw) const
    {
        return raw;
    }
    __device__ void store(size_t at, Pixel value) const
    {
        static_cast<float *>(pixels)[at] = value;
    }
};

// With PLAIN, for buffers of lanes, the test for premultiplying is compiled out.
template <bool PLAIN>
struct RgbaFloatsOf : Plane {
    using Pixel = WpPixel;
    using Raw = float4;
    static constexpr int BYTES = sizeof(float4);
    using Plane::Plane;

    __device__ Raw fetch(size_t at) const
    {
        return __ldg(static_cast<const float4 *>(pixels) + at);
    }
    __device__ Pixel decode(Raw raw) const
    {
        WpPixel p = {raw.x, raw.y, raw.z, raw.w};
        return !PLAIN && premultiplied ? wp_premultiply(p) : p;
    }
    __device__ void store(size_t at, Pixel p) const
    {
        if (!PLAIN && premultiplied)
            p = wp_unpremultiply(p);
        static_cast<float4 *>(pixels)[at] = make_float4(p.r, p.g, p.b, p.a);
    }
};
using RgbaFloats = RgbaFloatsOf<false>;

template <int CHANNELS>
struct RgbBytes : Plane {
    using Pixel = WpPixel;
    using Raw = std::conditional_t<CHANNELS == 4, unsigned, uint3>;
    static constexpr int BYTES = CHANNELS;
    using Plane::Plane;

    static __device__ float *levels()
    {
        __shared__ float table[256];
        return table;
    }

    __device__ void prepare() const
    {
        for (int i = threadIdx.x; i < 256; i += blockDim.x) {
            float level = static_cast<float>(i) * (1.0f / 255);
            levels()[i] = curved ? wp_to_linear(level) : level;
        }
        __syncthreads();
    }

    __device__ Raw fetch(size_t at) const
    {
        const uint8_t *bytes = static_cast<const uint8_t *>(pixels) + CHANNELS * at;
        if constexpr (CHANNELS == 4)
            return __ldg(reinterpret_cast<const unsigned *>(bytes));
        else
            return {__ldg(bytes), __ldg(bytes + 1), __ldg(bytes + 2)};
    }

    __device__ Pixel decode(Raw raw) const
    {
        const float *level = levels();
        if constexpr (CHANNELS == 4) {
            WpPixel p = {level[raw & 255], level[raw >> 8 & 255], level[raw >> 16 & 255],
                         static_cast<float>(raw >> 24) * (1.0f / 255)};
            return premultiplied ? wp_premultiply(p) : p;
        } else {
            return {level[raw.x], level[raw.y], level[raw.z], 0.0f};
        }
    }

    // Adding 2^23 rounds to the low byte, sparing the unit that the curve keeps busy.
    static __device__ unsigned level_of(float value)
    {
        return __float_as_uint(fmaf(__saturatef(value), 255.0f, 0x1p23f));
    }

    __device__ void store(size_t at, Pixel p) const
    {
        if (CHANNELS == 4 && premultiplied)
            p = wp_unpremultiply(p);
        if (curved)
            p = {wp_to_perceptual(p.r), wp_to_perceptual(p.g), wp_to_perceptual(p.b), p.a};
        unsigned r = level_of(p.r), g = level_of(p.g), b = level_of(p.b);
        if constexpr (CHANNELS == 4)
            static_cast<unsigned *>(pixels)[at] =
                __byte_perm(__byte_perm(r, g, 0x40), __byte_perm(b, level_of(p.a), 0x40), 0x5410);
        else
            static_cast<uchar3 *>(pixels)[at] = make_uchar3(r, g, b);
    }
};

// The codec for a buffer of the lanes that another codec decodes to.
template <class Codec>
using LanesOf = std::conditional_t<std::is_same_v<typename Codec::Pixel, float>, GrayFloats,
                                   RgbaFloatsOf<true>>;

// A codec whose pixel 0 is this many pixels further on.
template <class Codec>
__device__ __forceinline__ Codec moved(Codec codec, size_t pixels)
{
    codec.pixels = static_cast<char *>(codec.pixels) + pixels * Codec::BYTES;
    return codec;
}

// With a constant for `rows`, the address takes one instruction.
template <class Codec>
__device__ __forceinline__ Codec below(Codec codec, int rows)
{
    codec.pixels = static_cast<char *>(codec.pixels) +
                   static_cast<ptrdiff_t>(codec.width) * (rows * Codec::BYTES);
    return codec;
}

// `stack` has the height of one frame.
template <class Codec>
__device__ __forceinline__ Codec frame_of(Codec stack, int frame)
{
    return moved(stack, stack.index(0, stack.height) * frame);
}

// For positions that may be WP_OUTSIDE.
template <class Codec>
__device__ __forceinline__ typename Codec::Raw fetch_or_zero(const Codec &src, int x, int y)
{
    return (x | y) < 0 ? typename Codec::Raw{} : src.fetch(src.index(x, y));
}

// Starts the loads of COUNT pixels down from row `top`, which may lie outside the image.
template <int COUNT, class Codec>
__device__ __forceinline__ void fetch_column(const Codec &src, int column, int top, WpEdge edge,
                                             typename Codec::Raw (&raw)[COUNT])
{
    if ((column | top) >= 0 && top + COUNT <= src.height) {
        size_t at = src.index(column, top);
#pragma unroll
        for (int i = 0; i < COUNT; i++, at += src.width)
            raw[i] = src.fetch(at);
    } else {
#pragma unroll
        for (int i = 0; i < COUNT; i++)
            raw[i] = fetch_or_zero(src, column, wp_edge_index(top + i, src.height, edge));
    }
}

enum class CodecKind { NONE, GRAY_FLOATS, RGBA_FLOATS, RGB_BYTES, RGBA_BYTES };

inline CodecKind codec_kind(const WpView &view)
{
    int channels = wp_format_channels(view.format);
    bool curved = view.space != view.format.space;
    if (view.format.component == WP_FLOAT && !curved && (channels == 1 || channels == 4))
        return channels == 1 ? CodecKind::GRAY_FLOATS : CodecKind::RGBA_FLOATS;
    if (view.format.component == WP_U8 && channels >= 3 && (!curved || view.space == WP_LINEAR))
        return channels == 3 ? CodecKind::RGB_BYTES : CodecKind::RGBA_BYTES;
    return CodecKind::NONE;
}

// Calls `body` with the codec of a view that has one.
template <class Body>
void with_codec(const WpView &view, Body body)
{
    switch (codec_kind(view)) {
    case CodecKind::GRAY_FLOATS:
        return body(GrayFloats(view));
    case CodecKind::RGBA_FLOATS:
        return body(RgbaFloats(view));
    case CodecKind::RGB_BYTES:
        return body(RgbBytes<3>(view));
    default:
        return body(RgbBytes<4>(view));
    }
}

inline void convert(Gpu &gpu, const WpView &src, const WpView &dst)
{
    WpPointwise copy = {};
    copy.kind = WP_POINTWISE_COPY;
    wp_pointwise(&gpu, copy, &src, 1, &dst);
}

inline Scratch lanes_unless(bool direct, Gpu &gpu, const WpView &view)
{
    return direct ? Scratch(view) : Scratch(gpu, wp_view_lanes(view));
}

// Calls `body` with a codec that reads `src`.
template <class Body>
void reading(Gpu &gpu, const WpView &src, Body body)
{
    bool direct = codec_kind(src) != CodecKind::NONE;
    Scratch from = lanes_unless(direct, gpu, src);
    if (!direct)
        convert(gpu, src, from.view);
    with_codec(from.view, body);
}

// Calls `body` with a codec that writes `dst`.
template <class Body>
void writing(Gpu &gpu, const WpView &dst, Body body)
{
    bool direct = codec_kind(dst) != CodecKind::NONE;
    Scratch to = lanes_unless(direct, gpu, dst);
    with_codec(to.view, body);
    if (!direct)
        convert(gpu, to.view, dst);
}

// Calls `body` with two views of one kind of codec, for kernels that go straight from `src` to
// `dst`.
template <class Body>
void with_like_views(Gpu &gpu, const WpView &src, const WpView &dst, Body body)
{
    CodecKind in = codec_kind(src), out = codec_kind(dst);
    CodecKind kind = in == out && in != CodecKind::NONE ? in : codec_kind(wp_view_lanes(src));
    Scratch from = lanes_unless(in == kind, gpu, src), to = lanes_unless(out == kind, gpu, dst);
    if (in != kind)
        convert(gpu, src, from.view);
    body(from.view, to.view);
    if (out != kind)
        convert(gpu, to.view, dst);
}

// The same with their codecs.
template <class Body>
void reading_and_writing(Gpu &gpu, const WpView &src, const WpView &dst, Body body)
{
    with_like_views(gpu, src, dst, [&](const WpView &from, const WpView &to) {
        with_codec(from, [&](auto codec) { body(codec, decltype(codec)(to)); });
    });
}

} // namespace wp
