#include "samples.h"

WpFormat format_of(WpComponent component, WpSpace space, int channels)
{
    return (WpFormat){component, space, channels >= 3 ? 3 : 1, channels % 2 == 0};
}

static const double whites[] = {[WP_U8] = 255, [WP_U16] = 65535, [WP_U32] = 4294967295.0};

static double half_value(guint16 bits)
{
    int exponent = bits >> 10 & 31, mantissa = bits & 1023;
    double value = exponent ? ldexp(1024 + mantissa, exponent - 25) : ldexp(mantissa, -24);
    if (exponent == 31)
        value = mantissa ? NAN : INFINITY;
    return bits >> 15 ? -value : value;
}

/* The largest half that is no greater in magnitude, found by bisection. */
static guint16 half_bits(double value)
{
    if (isnan(value))
        return 0x7e00;
    guint16 bits = 0;
    for (guint16 bit = 0x4000; bit; bit >>= 1)
        if (half_value(bits | bit) <= fabs(value))
            bits |= bit;
    return value < 0 ? bits | 0x8000 : bits;
}

static double get(WpComponent component, const void *pixel, int channel)
{
    switch (component) {
    case WP_U8:
        return ((const guint8 *)pixel)[channel] / whites[WP_U8];
    case WP_U16:
        return ((const guint16 *)pixel)[channel] / whites[WP_U16];
    case WP_U32:
        return ((const guint32 *)pixel)[channel] / whites[WP_U32];
    case WP_HALF:
        return half_value(((const guint16 *)pixel)[channel]);
    case WP_FLOAT:
        return ((const float *)pixel)[channel];
    default:
        return ((const double *)pixel)[channel];
    }
}

static void set(WpComponent component, void *pixel, int channel, double value)
{
    if (component <= WP_U32)
        value = round(CLAMP(value, 0, 1) * whites[component]);
    switch (component) {
    case WP_U8:
        ((guint8 *)pixel)[channel] = (guint8)value;
        break;
    case WP_U16:
        ((guint16 *)pixel)[channel] = (guint16)value;
        break;
    case WP_U32:
        ((guint32 *)pixel)[channel] = (guint32)value;
        break;
    case WP_HALF:
        ((guint16 *)pixel)[channel] = half_bits(value);
        break;
    case WP_FLOAT:
        ((float *)pixel)[channel] = (float)value;
        break;
    default:
        ((double *)pixel)[channel] = value;
    }
}

Color sample_get(const WpImage *image, int x, int y)
{
    WpFormat format = image->format;
    const void *pixel = wp_image_at(image, x, y);
    Color color;
    for (int c = 0; c < 3; c++)
        color.v[c] = get(format.component, pixel, c % format.colors);
    color.v[3] = format.has_alpha ? get(format.component, pixel, format.colors) : 1;
    return color;
}

void sample_set(WpImage *image, int x, int y, Color color)
{
    WpFormat format = image->format;
    for (int c = 0; c < format.colors; c++)
        set(format.component, wp_image_at(image, x, y), c, color.v[c]);
    if (format.has_alpha)
        set(format.component, wp_image_at(image, x, y), format.colors, color.v[3]);
}

double sample_rounding(WpComponent component, double value)
{
    if (component <= WP_U32)
        return 0.5 / whites[component];
    return component == WP_HALF ? ldexp(1, MAX(ilogb(value), -14) - 11) : 0;
}

void image_fill_box(WpImage *image, int left, int top, int width, int height, Color color)
{
    for (int y = top; y < top + height; y++)
        for (int x = left; x < left + width; x++)
            sample_set(image, x, y, color);
}

WpImage *image_filled(int width, int height, WpFormat format, Color color)
{
    WpImage *image = wp_image_new(width, height, format, NULL);
    g_assert_nonnull(image);
    image_fill_box(image, 0, 0, width, height, color);
    return image;
}

WpImage *image_noise(int width, int height, WpFormat format, guint32 seed)
{
    WpImage *image = wp_image_new(width, height, format, NULL);
    g_assert_nonnull(image);
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    bool unbounded = format.component >= WP_HALF;

    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
            /* The patches leave structure for a wide blur to get wrong. */
            int patch = 5 * x / width + 3 * (4 * y / height) + 1;
            Color color;
            for (int c = 0; c < 3; c++) {
                double value = 0.6 * ((patch >> c) & 1) + 0.4 * g_rand_double(random);
                color.v[c] = unbounded ? 4.5 * value - 0.5 : value;
            }
            double soft = g_rand_double_range(random, -0.2, 1.2);
            color.v[3] = patch % 3 == 0 ? 1 : CLAMP(soft, 0, 1);
            sample_set(image, x, y, color);
        }
    }
    return image;
}

static int compare_doubles(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double median(double *values, size_t count)
{
    qsort(values, count, sizeof *values, compare_doubles);
    return values[count / 2];
}

void assert_same_pixels(const WpImage *a, const WpImage *b)
{
    g_assert_cmpmem(a->pixels, wp_image_bytes(a), b->pixels, wp_image_bytes(b));
}

void assert_same_floats(const WpImage *a, const WpImage *b, const char *steps)
{
    for (int y = 0; y < a->height; y++) {
        for (int x = 0; x < a->width; x++) {
            Color first = sample_get(a, x, y), second = sample_get(b, x, y);
            for (int c = 0; c < 4; c++) {
                double one = first.v[c] * (c < 3 ? first.v[3] : 1),
                       other = second.v[c] * (c < 3 ? second.v[3] : 1);
                if (isnan(one) != isnan(other) ||
                    fabs(one - other) > 1e-5 * fmax(4, fmin(fabs(one), fabs(other))))
                    g_error("%.80s at (%d, %d): %g, not %g", steps, x, y, one, other);
            }
        }
    }
}
