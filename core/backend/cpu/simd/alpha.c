/* Premultiplying on whole vectors. Left to itself, the compiler takes the pixels apart and puts
 * them together again, at three times the cost. */
#include "isa.h"

enum { PIXELS = WP_VECTOR_FLOATS / 4 };

typedef int32_t Mask __attribute__((vector_size(sizeof(WpVector))));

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

void wp_row_premultiply(WpPixel *pixels, int count)
{
    int i = 0;
    for (; i + PIXELS <= count; i += PIXELS) {
        WpVector *at = (WpVector *)&pixels[i];
        *at = with_alpha(*at * alphas(*at), *at);
    }
    for (; i < count; i++)
        pixels[i] = wp_premultiply(pixels[i]);
}

void wp_row_unpremultiply(const WpPixel *restrict in, int count, WpPixel *restrict out)
{
    const Mask one = (Mask)((WpVector){0} + 1.0f);
    int i = 0;
    for (; i + PIXELS <= count; i += PIXELS) {
        WpVector pixels = *(const WpVector *)&in[i], alpha = alphas(pixels);
        Mask opaque = alpha > WP_OPAQUE_ABOVE, clear = alpha < WP_TRANSPARENT_BELOW;
        WpVector snapped = (WpVector)((opaque & one) | (~opaque & (Mask)alpha));
        *(WpVector *)&out[i] =
            (WpVector)(~clear & (Mask)with_alpha(pixels * (1.0f / alpha), snapped));
    }
    for (; i < count; i++)
        out[i] = wp_unpremultiply(in[i]);
}
