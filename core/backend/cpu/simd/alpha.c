/* Premultiplying on whole vectors. Left to itself, the compiler takes the pixels apart and puts
 * them together again, at three times the cost. */
#include "bytes.h"

enum { PIXELS = WP_VECTOR_FLOATS / 4 };

#define ALPHA_FOUR_TIMES(first) (first) + 3, (first) + 3, (first) + 3, (first) + 3
#define COLORS_THEN_OTHER(first) (first), (first) + 1, (first) + 2, (first) + 3 + WP_VECTOR_FLOATS

static inline WpVector alphas(WpVector pixels)
{
    return __builtin_shufflevector(pixels, pixels, WP_EACH_PIXEL(ALPHA_FOUR_TIMES));
}

static inline WpVector with_alpha(WpVector colors, WpVector alpha)
{
    return __builtin_shufflevector(colors, alpha, WP_EACH_PIXEL(COLORS_THEN_OTHER));
}

static inline WpVector unpremultiplied(WpVector pixels)
{
    const WpInts one = (WpInts)((WpVector){0} + 1.0f);
    WpVector alpha = alphas(pixels);
    WpInts opaque = alpha > WP_OPAQUE_ABOVE, clear = alpha < WP_TRANSPARENT_BELOW;
    WpVector snapped = (WpVector)((opaque & one) | (~opaque & (WpInts)alpha));
    return (WpVector)(~clear & (WpInts)with_alpha(pixels * (1.0f / alpha), snapped));
}

WP_INLINE void premultiply(const guint8 *in, bool is_bytes, int count, WpPixel *out)
{
    size_t step = is_bytes ? 4 : sizeof *out;
    int i = 0;
    for (; i + PIXELS <= count; i += PIXELS, in += PIXELS * step) {
        WpVector pixels = is_bytes ? wp_bytes_read(in) : *(const WpVector *)in;
        *(WpVector *)&out[i] = with_alpha(pixels * alphas(pixels), pixels);
    }
    for (WpPixel pixel; i < count; i++, in += step) {
        wp_components_read(is_bytes ? WP_U8 : WP_FLOAT, in, 4, &pixel.r);
        out[i] = wp_premultiply(pixel);
    }
}

WP_INLINE void unpremultiply(const WpPixel *in, int count, bool is_bytes, guint8 *out)
{
    size_t step = is_bytes ? 4 : sizeof *in;
    int i = 0;
    for (; i + PIXELS <= count; i += PIXELS, out += PIXELS * step) {
        WpVector pixels = unpremultiplied(*(const WpVector *)&in[i]);
        if (is_bytes)
            wp_bytes_write(pixels, out);
        else
            *(WpVector *)out = pixels;
    }
    for (; i < count; i++, out += step) {
        WpPixel pixel = wp_unpremultiply(in[i]);
        wp_components_write(is_bytes ? WP_U8 : WP_FLOAT, &pixel.r, 4, out);
    }
}

void wp_row_premultiply(const void *straight, bool is_bytes, int count, WpPixel *out)
{
    if (is_bytes)
        premultiply(straight, true, count, out);
    else
        premultiply(straight, false, count, out);
}

void wp_row_unpremultiply(const WpPixel *in, int count, bool is_bytes, void *straight)
{
    if (is_bytes)
        unpremultiply(in, count, true, straight);
    else
        unpremultiply(in, count, false, straight);
}
