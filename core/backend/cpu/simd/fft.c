/* Stockham's scheme: each pass goes from one buffer to the other, and leaves nothing to reorder. */
#include "fft.h"

enum { MAX_RADIX = 5 };

typedef struct {
    float re, im;
} Root;

WpBuffer wp_roots_new(WpBackend *backend, int length)
{
    WpBuffer buffer = wp_buffer_new_floats(backend, 2, length);
    Root *roots = buffer.view.pixels;
    for (int i = 0; roots && i < length; i++)
        roots[i] = (Root){(float)cos(2 * G_PI * i / length), (float)-sin(2 * G_PI * i / length)};
    return buffer;
}

WP_INLINE WpComplexVector add(WpComplexVector a, WpComplexVector b)
{
    return (WpComplexVector){a.re + b.re, a.im + b.im};
}

WP_INLINE WpComplexVector subtract(WpComplexVector a, WpComplexVector b)
{
    return (WpComplexVector){a.re - b.re, a.im - b.im};
}

WP_INLINE WpComplexVector turn(WpComplexVector wave, Root root)
{
    return (WpComplexVector){wave.re * root.re - wave.im * root.im,
                             wave.re * root.im + wave.im * root.re};
}

/* The transform of `radix` complex vectors that lie `gap` apart. So do its roots. */
WP_INLINE void butterfly(int radix, const Root *roots, const WpComplexVector *in, int gap,
                         WpComplexVector *out)
{
    if (radix == 2) {
        out[0] = add(in[0], in[gap]);
        out[1] = subtract(in[0], in[gap]);
    } else if (radix == 4) {
        WpComplexVector even = add(in[0], in[2 * gap]), odd = add(in[gap], in[3 * gap]);
        WpComplexVector first = subtract(in[0], in[2 * gap]),
                        second = subtract(in[gap], in[3 * gap]);
        out[0] = add(even, odd);
        out[1] = (WpComplexVector){first.re + second.im, first.im - second.re};
        out[2] = subtract(even, odd);
        out[3] = (WpComplexVector){first.re - second.im, first.im + second.re};
    } else {
#pragma GCC unroll 5
        for (int j = 0; j < radix; j++) {
            out[j] = in[0];
#pragma GCC unroll 5
            for (int k = 1; k < radix; k++)
                out[j] =
                    add(out[j], j ? turn(in[k * gap], roots[j * k % radix * gap]) : in[k * gap]);
        }
    }
}

/* `done` is the product of the radices so far. */
WP_INLINE void pass(int radix, const Root *roots, int length, int done,
                    const WpComplexVector *restrict in, WpComplexVector *restrict out)
{
    int gap = length / radix;
    for (int group = 0; group < gap; group += done) {
        for (int i = 0; i < done; i++) {
            WpComplexVector sums[MAX_RADIX];
            butterfly(radix, roots, in + group + i, gap, sums);
#pragma GCC unroll 5
            for (int j = 0; j < radix; j++)
                out[radix * group + j * done + i] = j ? turn(sums[j], roots[j * group]) : sums[j];
        }
    }
}

WpComplexVector *wp_simd_fft(const WpBuffer *roots, WpComplexVector *values, WpComplexVector *spare)
{
    int length = roots->view.height;
    for (int done = 1, radix = 0; done < length; done *= radix) {
        int rest = length / done;
        radix = rest % 4 == 0 ? 4 : rest % 2 == 0 ? 2 : rest % 3 == 0 ? 3 : MAX_RADIX;
#pragma GCC unroll 4
        for (int known = 2; known <= MAX_RADIX; known++)
            if (known == radix)
                pass(known, roots->view.pixels, length, done, values, spare);
        WpComplexVector *result = spare;
        spare = values;
        values = result;
    }
    return values;
}
