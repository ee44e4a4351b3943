/* Stored numbers to floats and back. Nothing here branches on a value, so that it vectorises. */
#include "bytes.h"

enum { HALF_SIGN = 0x8000, HALF_INFINITY = 0x7c00, HALF_NAN = 0x7e00, HALF_MIN_NORMAL = 0x0400 };

/* A float has 13 more bits of mantissa than a half, and 112 more in its exponent's bias. */
enum { HALF_SHIFT = 13, HALF_REBIAS = 112 << 23 };

static inline float from_half(uint32_t half)
{
    uint32_t magnitude = half & ~(uint32_t)HALF_SIGN;
    uint32_t rebias = magnitude >= HALF_INFINITY ? 2 * HALF_REBIAS : HALF_REBIAS;
    WpFloatBits normal = {.bits = (magnitude << HALF_SHIFT) + rebias};
    float value = magnitude < HALF_MIN_NORMAL ? (float)(int)magnitude * 0x1p-24f : normal.value;
    return half & HALF_SIGN ? -value : value;
}

static inline uint16_t to_half(float value)
{
    WpFloatBits original = {value}, magnitude = {fabsf(value)};

    /* Floats from 0.5 on are spaced like the smallest halves, so this addition rounds for us. */
    WpFloatBits half_way = {0.5f}, shifted = {magnitude.value + 0.5f};
    uint32_t to_even = (1U << (HALF_SHIFT - 1)) - 1 + ((magnitude.bits >> HALF_SHIFT) & 1);
    uint32_t normal = (magnitude.bits - HALF_REBIAS + to_even) >> HALF_SHIFT;

    uint32_t finite = magnitude.value < 0x1p-14f ? shifted.bits - half_way.bits : normal;
    uint32_t beyond = isnan(value) ? HALF_NAN : HALF_INFINITY;
    uint32_t sign = (original.bits >> 16) & HALF_SIGN;
    return (uint16_t)((magnitude.value < 0x1p16f ? finite : beyond) | sign);
}

static void write_bytes(const float *in, int count, guint8 *out)
{
    int i = 0;
    for (; i + WP_VECTOR_FLOATS <= count; i += WP_VECTOR_FLOATS)
        wp_bytes_write(*(const WpVector *)(in + i), out + i);
    for (; i < count; i++)
        out[i] = (guint8)wp_quantize(in[i], UINT8_MAX);
}

void wp_components_read(WpComponent type, const void *restrict in, int count, float *restrict out)
{
    switch (type) {
    case WP_U8:
        for (int i = 0; i < count; i++)
            out[i] = (float)((const uint8_t *)in)[i] * (1.0f / UINT8_MAX);
        break;
    case WP_U16:
        for (int i = 0; i < count; i++)
            out[i] = (float)((const uint16_t *)in)[i] * (1.0f / UINT16_MAX);
        break;
    case WP_U32:
        for (int i = 0; i < count; i++)
            out[i] = (float)((const uint32_t *)in)[i] * 0x1p-32f;
        break;
    case WP_HALF:
        for (int i = 0; i < count; i++)
            out[i] = from_half(((const uint16_t *)in)[i]);
        break;
    case WP_FLOAT:
        memcpy(out, in, count * sizeof *out);
        break;
    case WP_DOUBLE:
        for (int i = 0; i < count; i++)
            out[i] = (float)((const double *)in)[i];
        break;
    }
}

void wp_components_write(WpComponent type, const float *restrict in, int count, void *restrict out)
{
    switch (type) {
    case WP_U8:
        write_bytes(in, count, out);
        break;
    case WP_U16:
        for (int i = 0; i < count; i++)
            ((uint16_t *)out)[i] = (uint16_t)wp_quantize(in[i], UINT16_MAX);
        break;
    case WP_U32:
        for (int i = 0; i < count; i++)
            ((uint32_t *)out)[i] = wp_quantize_u32(in[i]);
        break;
    case WP_HALF:
        for (int i = 0; i < count; i++)
            ((uint16_t *)out)[i] = to_half(in[i]);
        break;
    case WP_FLOAT:
        memcpy(out, in, count * sizeof *in);
        break;
    case WP_DOUBLE:
        for (int i = 0; i < count; i++)
            ((double *)out)[i] = in[i];
        break;
    }
}
