/* The spectra of small blocks that are strewn over an image, from which its noise is told. */
#pragma once

#include "core/backend/backend.h"
#include "core/maths/filters/opponent.h"

enum { WP_BLOCK_SIDE = 8, WP_BLOCK_PIXELS = WP_BLOCK_SIDE * WP_BLOCK_SIDE, WP_BLOCKS = 4096 };

/* Of the cosine transform, beyond what a slope fills. */
typedef enum { WP_BAND_LOW, WP_BAND_MIDDLE, WP_BAND_HIGH, WP_BANDS } WpBand;

/* White noise gives its variance in each. They are NaN where a pixel is wild or not opaque. */
typedef struct {
    float luma[WP_BANDS], chroma[WP_BANDS];
    float clipped; /* the share of its values that are black or white */
} WpBlock;

typedef struct {
    WpView image;
    WpBlock *blocks;
} WpBlockSurvey;

WP_INLINE WpPoint wp_block_corner(const WpView *image, uint32_t index)
{
    return wp_strewn(index, wp_greater(image->width - WP_BLOCK_SIDE, 0) + 1,
                     wp_greater(image->height - WP_BLOCK_SIDE, 0) + 1);
}

/* Along the rows. The result is transposed, so a second call does the columns. */
WP_INLINE void wp_cosine_transform(const float *in, float *out)
{
    /* Half the cosines of the sixteenths of a half turn. */
    const float cosines[] = {0.5f,        0.49039264f, 0.46193977f, 0.41573481f, 0.35355339f,
                             0.27778512f, 0.19134172f, 0.09754516f, 0.0f};
    for (int u = 0; u < WP_BLOCK_SIDE; u++) {
        float wave[WP_BLOCK_SIDE];
        for (int x = 0; x < WP_BLOCK_SIDE; x++) {
            int angle = u ? 16 - wp_magnitude((2 * x + 1) * u % 32 - 16) : 4;
            wave[x] = angle <= 8 ? cosines[angle] : -cosines[16 - angle];
        }
        for (int y = 0; y < WP_BLOCK_SIDE; y++) {
            float sum = 0.0f;
            for (int x = 0; x < WP_BLOCK_SIDE; x++)
                sum += wave[x] * in[y * WP_BLOCK_SIDE + x];
            out[u * WP_BLOCK_SIDE + y] = sum;
        }
    }
}

/* Without the first pixel's level, a flat block gives exactly 0. */
WP_INLINE void wp_add_bands(const WpPixel *pixels, WpPixel axis, float share, float *bands)
{
    const int lowest[] = {2, 4, 9}, highest[] = {3, 7, 14}, sizes[] = {7, 26, 21};
    float values[WP_BLOCK_PIXELS], across[WP_BLOCK_PIXELS];
    for (int i = 0; i < WP_BLOCK_PIXELS; i++) {
        WpPixel p = pixels[i];
        float value =
            axis.r * (p.r - pixels->r) + axis.g * (p.g - pixels->g) + axis.b * (p.b - pixels->b);
        values[i] = p.a > 0.5f ? value : NAN;
    }
    wp_cosine_transform(values, across);
    wp_cosine_transform(across, values);
    for (int i = 0; i < WP_BLOCK_PIXELS; i++) {
        int frequency = i / WP_BLOCK_SIDE + i % WP_BLOCK_SIDE;
        for (int band = 0; band < WP_BANDS; band++)
            if (frequency >= lowest[band] && frequency <= highest[band])
                bands[band] += share / (float)sizes[band] * values[i] * values[i];
    }
}

WP_INLINE int wp_is_clipped(float value)
{
    return value == 0.0f || fabsf(value - 1.0f) < 1e-6f;
}

WP_INLINE WpBlock wp_measure_block(const WpPixel *pixels, int colors)
{
    WpBlock block = {{0.0f}, {0.0f}, 0.0f};
    for (int i = 0; i < colors; i++)
        wp_add_bands(pixels, wp_opponent_axis(colors, i), i ? 0.5f : 1.0f,
                     i ? block.chroma : block.luma);
    int clipped = 0;
    for (const WpPixel *p = pixels; p < pixels + WP_BLOCK_PIXELS; p++)
        clipped += wp_is_clipped(p->r) + wp_is_clipped(p->g) + wp_is_clipped(p->b);
    block.clipped = (float)clipped * (1.0f / (3 * WP_BLOCK_PIXELS));
    return block;
}

static inline void wp_measure_blocks(WpBackend *backend, WpBlockSurvey survey)
{
    WpTask task = {.primitive = WP_PRIMITIVE_measure_blocks, .args = {&survey, sizeof survey}};
    wp_backend_run(backend, &task);
}
