// An unsharp mask of the luminance in one pass, which blurs only that and the alpha.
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
struct Sharpening : Codec {
    using Held = typename Codec::Raw;
    using Source = Luminance<Codec>;
    Codec image;
    WpSharpening how;
    bool has_alpha; // which lanes of plain colour have not

    template <int COUNT>
    __device__ void hold(int x, int y, Held (&held)[COUNT]) const
    {
        fetch_column(image, min(x, image.width - 1), y, WP_EDGE_ZERO, held);
    }

    __device__ void store(size_t at, typename Source::Pixel sums, Held raw) const
    {
        const auto p = image.decode(raw);
        if constexpr (Source::IS_GRAY) {
            Codec::store(at, wp_sharpened(how, p, p - sums));
        } else {
            float detail = wp_luminance(p);
            if constexpr (Source::HAS_ALPHA)
                detail = wp_detail(detail, sums.x, has_alpha ? sums.y : 1.0f, p.a);
            else
                detail -= sums;
            Codec::store(at, {wp_sharpened(how, p.r, detail), wp_sharpened(how, p.g, detail),
                              wp_sharpened(how, p.b, detail), p.a});
        }
    }
};

} // namespace

bool sharpen_fused(Gpu &gpu, const WpTask *task)
{
    const WpView &image = task->in[1];
    const WpSharpening how = task->epilogue.sharpening;
    if (!strip::takes(task) || (!how.by_luminance && wp_format_lanes(image.format) > 1))
        return false;
    reading_and_writing(gpu, image, task->out, [&](auto from, auto to) {
        using Codec = decltype(to);
        strip::correlate(gpu, Luminance<Codec>(from),
                         Sharpening<Codec>{to, from, how, image.format.has_alpha}, task);
    });
    return true;
}

} // namespace wp
