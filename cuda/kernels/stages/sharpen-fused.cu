// An unsharp mask in one pass. That of the luminance blurs only that and the alpha.
#include "strip.cuh"

namespace wp
{
namespace
{

// `Codec` has straight alpha.
template <class Codec>
struct Luminance : Codec {
    static constexpr bool IS_GRAY = std::is_same_v<typename Codec::Pixel, float>;
    static constexpr bool HAS_ALPHA = !IS_GRAY && Codec::BYTES != 3;
    using Pixel = std::conditional_t<HAS_ALPHA, float2, float>;

    explicit Luminance(Codec codec) : Codec(codec)
    {
    }

    __device__ Pixel decode(typename Codec::Raw raw) const
    {
        const auto p = Codec::decode(raw);
        if constexpr (IS_GRAY)
            return p;
        else if constexpr (HAS_ALPHA)
            return {wp_luminance(p) * p.a, p.a};
        else
            return wp_luminance(p);
    }
};

template <class Codec>
struct SharpeningLuminance : Sharpening<Codec> {
    using Source = Luminance<Codec>;
    using Sharpening<Codec>::Sharpening;

    __device__ void store(size_t at, typename Source::Pixel sums, typename Codec::Raw raw) const
    {
        const WpSharpening how = this->how;
        const auto p = this->image.decode(raw);
        if constexpr (Source::IS_GRAY) {
            Codec::store(at, wp_sharpened(how, p, p - sums));
        } else {
            float detail = wp_luminance(p);
            if constexpr (Source::HAS_ALPHA)
                detail = wp_detail(detail, sums.x, this->has_alpha ? sums.y : 1.0f, p.a);
            else
                detail -= sums;
            this->put(at, {wp_sharpened(how, p.r, detail), wp_sharpened(how, p.g, detail),
                           wp_sharpened(how, p.b, detail), p.a});
        }
    }
};

} // namespace

bool sharpen_fused(Gpu &gpu, const WpTask *task)
{
    if (!strip::takes(task))
        return false;
    reading_and_writing(gpu, task->in[1], task->out, [&](auto from, auto to) {
        using Codec = decltype(to);
        if constexpr (!Luminance<Codec>::IS_GRAY) {
            if (!task->epilogue.sharpening.by_luminance) {
                const Sharpening<Codec> sink(from, to, task);
                return strip::correlate(gpu, sink.source(), sink, task);
            }
        }
        strip::correlate(gpu, Luminance<Codec>(from), SharpeningLuminance<Codec>(from, to, task),
                         task);
    });
    return true;
}

} // namespace wp
