/* Canny's thinning: the pixels at which the smoothed image changes faster than at their two
 * neighbours across the edge. Every step is exact, or rounded as IEEE 754 says. */
#pragma once

#include "core/maths/masks/mask.h"
#include "core/maths/pixel/border.h"
#include "core/maths/pixel/level.h"

enum {
    WP_SMOOTH_MAX_RADIUS = 175,
    WP_SMOOTH_SHIFT = 24,      /* after both passes, which leaves 8 bits below a level */
    WP_CANDIDATE_MARGIN = 2,   /* of smoothed pixels around those that are thinned */
    WP_FULL_STRENGTH = 40000,  /* of an unsmoothed step from black to white */
    WP_HALF_TURN = 256,        /* in directions */
    WP_CANDIDATE_OFFSETS = 64, /* from one pixel to the next */
};

typedef struct {
    WpLevels levels;
    WpEdge edge;
    int radius;
    float to_strength; /* from a gradient's length */
    int least;         /* strength; at least 1 */
    bool locates;      /* the candidates get their direction and crest */
    uint16_t weights[2 * WP_SMOOTH_MAX_RADIUS + 1]; /* they add up to less than 2^16 */
} WpCannyNms;

struct __attribute__((aligned(4))) WpEdgeCandidate {
    uint16_t strength; /* 0 where there is no candidate */
    uint8_t direction; /* of the gradient */
    uint8_t crest;     /* the sector, and above its two bits the offset along it, plus a half */
};

typedef struct {
    int32_t x, y;
} WpSlope;

WP_INLINE WpSlope wp_slope_at(const int32_t *smooth, int pitch)
{
    const int32_t *up = smooth - pitch, *down = smooth + pitch;
    int32_t falling = down[1] - up[-1], rising = up[1] - down[-1];
    WpSlope slope = {falling + rising + 2 * (smooth[1] - smooth[-1]),
                     falling - rising + 2 * (down[0] - up[0])};
    return slope;
}

/* The sum of squares is exact either way: GeForce cards are slow at doubles, and vector units at
 * long integers. */
WP_INLINE int32_t wp_slope_length(WpSlope slope)
{
#ifdef __CUDA_ARCH__
    return (int32_t)__fsqrt_rn((float)((int64_t)slope.x * slope.x + (int64_t)slope.y * slope.y));
#else
    return (int32_t)sqrtf((float)((double)slope.x * slope.x + (double)slope.y * slope.y));
#endif
}

/* The nearest of 0, 45, 90 and 135 degrees. 53/128 is the tangent of 22.5. */
WP_INLINE int wp_slope_sector(WpSlope slope)
{
    int32_t x = wp_magnitude(slope.x), y = wp_magnitude(slope.y);
    return y <= (x >> 3) * 53 >> 4   ? 0
           : x <= (y >> 3) * 53 >> 4 ? 2
           : (slope.x ^ slope.y) < 0 ? 3
                                     : 1;
}

WP_INLINE WpPoint wp_sector_step(int sector)
{
    WpPoint step = {sector < 2 ? 1 : 2 - sector, sector > 0};
    return step;
}

/* A parabola stands in for the arctangent, to a quarter of a degree. */
WP_INLINE uint8_t wp_slope_direction(WpSlope slope)
{
    uint32_t x = (uint32_t)wp_magnitude(slope.x), y = (uint32_t)wp_magnitude(slope.y);
    uint32_t rise = x < y ? x : y, run = x < y ? y : x;
    uint32_t tangent = run >> 20 ? rise / (run >> 8) : (rise << 8) / run;
    uint32_t angle = (tangent * (64 * 256 + 22 * (256 - tangent)) + (1 << 15)) >> 16;
    angle = x < y ? WP_HALF_TURN / 2 - angle : angle;
    return (uint8_t)((slope.x ^ slope.y) < 0 ? WP_HALF_TURN - angle : angle);
}

/* Of two equal neighbours, the first is the candidate. */
WP_INLINE bool wp_is_local_maximum(int32_t before, int32_t length, int32_t after)
{
    return (length > before) & (length >= after);
}

WP_INLINE int wp_strength_of(const WpCannyNms *how, int32_t length)
{
    return (int)rintf((float)length * how->to_strength);
}

/* `lengths` points to the pixel's own among those of its neighbours. */
WP_INLINE WpEdgeCandidate wp_candidate_at(WpSlope slope, const int32_t *lengths, int pitch,
                                          const WpCannyNms *how)
{
    int sector = wp_slope_sector(slope);
    WpPoint step = wp_sector_step(sector);
    int32_t before = lengths[-step.y * pitch - step.x], after = lengths[step.y * pitch + step.x];
    WpEdgeCandidate candidate = {0, 0, 0};
    int strength = wp_strength_of(how, *lengths);
    if (!wp_is_local_maximum(before, *lengths, after) || strength < how->least)
        return candidate;
    candidate.strength = (uint16_t)strength;
    if (!how->locates)
        return candidate;

    /* The crest of a parabola through the three. */
    uint32_t bend = (uint32_t)(2 * *lengths - before - after);
    uint32_t offset = (uint32_t)(*lengths - before) * 8 / (bend / 8 + 1);
    candidate.direction = wp_slope_direction(slope);
    candidate.crest = (uint8_t)(offset << 2 | (uint32_t)sector);
    return candidate;
}

/* From the pixel's centre to the crest, in halves of WP_CANDIDATE_OFFSETS. */
WP_INLINE WpPoint wp_candidate_shift(WpEdgeCandidate candidate)
{
    int offset = 2 * (candidate.crest >> 2) + 1 - WP_CANDIDATE_OFFSETS;
    WpPoint step = wp_sector_step(candidate.crest & 3), shift = {offset * step.x, offset * step.y};
    return shift;
}
