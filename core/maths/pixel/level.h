/* A pixel's brightness in 16 bits. Floats are rounded once, and all that follows is done in
 * integers, so every back end gets the same level. */
#pragma once

#include "format.h"

#define WP_WHITE UINT16_MAX

typedef struct {
    WpView image;
    const uint16_t *curve; /* from the stored space to the view's; NULL where they are the same */
} WpLevels;

typedef struct {
    uint32_t gray, alpha;
    bool is_black; /* even before rounding */
} WpLevel;

/* NaN gives 0. Nothing is added to the product, so no compiler can fuse the two. */
WP_INLINE uint32_t wp_level_of_float(float value)
{
    return value >= 1.0f ? WP_WHITE : value > 0.0f ? (uint32_t)(int32_t)rintf(value * WP_WHITE) : 0;
}

/* Infinities and NaN keep their meaning for wp_level_of_float(). */
WP_INLINE float wp_float_of_half(uint32_t half)
{
    uint32_t exponent = half >> 10 & 31, fraction = half & 1023;
    float size = exponent ? (float)(1024 + fraction) * (float)(1U << exponent) * 0x1p-25f
                          : (float)fraction * 0x1p-24f;
    return exponent == 31 && fraction ? 0.0f : half >> 15 ? -size : size;
}

WP_INLINE uint32_t wp_component_level(WpComponent type, const void *pixels, size_t at,
                                      bool *is_zero)
{
    if (type <= WP_U32) {
        uint32_t value = type == WP_U8    ? ((const uint8_t *)pixels)[at] * 257U
                         : type == WP_U16 ? ((const uint16_t *)pixels)[at]
                                          : ((const uint32_t *)pixels)[at];
        *is_zero &= value == 0;
        return type == WP_U32 ? value >> 16 : value;
    }
    float value = type == WP_HALF    ? wp_float_of_half(((const uint16_t *)pixels)[at])
                  : type == WP_FLOAT ? ((const float *)pixels)[at]
                                     : (float)((const double *)pixels)[at];
    *is_zero &= !(fabsf(value) > 0x1p-100f);
    return wp_level_of_float(value);
}

/* `format` is the image's, apart so that it can be a constant. Colours mix as in wp_luminance(). */
WP_INLINE WpLevel wp_level_at(const WpLevels *levels, WpFormat format, size_t index)
{
    const void *pixels = levels->image.pixels;
    size_t at = index * (size_t)wp_format_channels(format);
    WpLevel level = {0, WP_WHITE, true};
    uint32_t sum = 1U << 15;
    for (int c = 0; c < format.colors; c++) {
        uint32_t part = wp_component_level(format.component, pixels, at + c, &level.is_black);
        uint32_t weight = format.colors == 1 ? 65536 : c == 0 ? 14581 : c == 1 ? 46983 : 3972;
        sum += weight * (levels->curve ? levels->curve[part] : part);
    }
    level.gray = sum >> 16;
    bool unused = true;
    if (format.has_alpha)
        level.alpha = wp_component_level(format.component, pixels, at + format.colors, &unused);
    return level;
}

WP_INLINE uint32_t wp_level_over(WpLevel level, uint32_t backdrop)
{
    uint32_t share = level.alpha + (level.alpha >> 15);
    return (level.gray * share + backdrop * (65536 - share)) >> 16;
}

/* Where edges are sought. Against grey, both black and white ink show on a transparent layer. */
WP_INLINE uint32_t wp_level_seen(WpLevel level)
{
    return wp_level_over(level, WP_WHITE / 2);
}

WP_INLINE bool wp_level_is_nonzero(WpLevel level)
{
    return !level.is_black && level.alpha > 0;
}
