#include "passes.h"

#include "core/maths/filters/opponent.h"
#include "core/maths/pixel/pointwise.h"

/* Its features would overflow. */
#define LEAST_NOISE 1e-30

typedef struct {
    double noise;
    double share; /* of the change, that is made */
} Channel;

typedef struct {
    int patch_radius, search_radius, stride;
    double
        costs[2]; /* of a squared difference in brightness and in colour, as large as its noise */
    double allowance;
} Matching;

static WpNonlocalMeans make_pass(Matching matching, Channel luma, Channel chroma, int colors)
{
    double to_bits = 1 / G_LN2 / pow(2 * matching.patch_radius + 1, 2);
    double spread = (matching.search_radius + 1) / 2.0;
    WpNonlocalMeans pass = {.patch_radius = matching.patch_radius,
                            .search_radius = matching.search_radius,
                            .stride = matching.stride,
                            .falloff = (float)(0.5 / G_LN2 / (spread * spread)),
                            .allowance = (float)(matching.allowance * to_bits)};
    for (int i = 0; i < colors; i++) {
        Channel channel = i ? chroma : luma;
        WpPixel axis = wp_opponent_axis(colors, i);
        double scale = sqrt(matching.costs[i > 0] * to_bits) / channel.noise;
        pass.features.from_color[i] = wp_scale(axis, (float)scale);
        pass.features.to_color[i] = wp_scale(colors == 1 ? wp_pixel(1, 1, 1, 0) : axis,
                                             channel.share ? (float)(channel.share / scale) : 0);
    }
    return pass;
}

/* Texture is mostly in the brightness, where it would keep patches of one colour apart. */
static const Matching speckle = {1, 3, 1, {0, 1 / 0.6}, 7};

/* Two patches of pure noise just use up the allowance. More noise needs more samples, both to match
 * a patch and to average. */
static Matching grain(Channel luma, Channel chroma, int colors)
{
    double speckle_left = 1 - 0.65 * chroma.share;
    double cost = 1 / (0.7 + (colors == 1 ? 0 : 0.49 * speckle_left));
    return (Matching){luma.noise > (colors == 1 ? 0.025 : 0.15) ? 2 : 1,
                      luma.noise > 0.07   ? 10
                      : luma.noise > 0.02 ? 7
                                          : 5,
                      1,
                      {cost, cost * 0.35 / speckle_left},
                      3};
}

/* What is left of the colour's noise is smooth, so sparse offsets reach far cheaply. */
static Matching blotches(double factor)
{
    return (Matching){1, 4, factor > 2 ? 5 : 3, {1 / (4.5 * factor), 4}, 0};
}

WpDenoising wp_plan_denoising(double noise, double strength, double color_strength, int colors)
{
    double factor = MAX(color_strength, 1);
    Channel luma = {noise * MAX(strength, 1), MIN(strength, 1)}, kept = {noise, 0};
    Channel chroma = {noise * factor, colors == 3 ? MIN(color_strength, 1) : 0};
    if (noise < LEAST_NOISE || !(luma.share || chroma.share))
        return (WpDenoising){0};
    WpNonlocalMeans middle = make_pass(grain(luma, chroma, colors), luma, chroma, colors);
    if (!chroma.share)
        return (WpDenoising){{middle}, 1};
    return (WpDenoising){{make_pass(speckle, kept, chroma, colors), middle,
                          make_pass(blotches(factor), kept, chroma, colors)},
                         3};
}
