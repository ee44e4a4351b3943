/* The Hough accumulator: a row for each angle, and in it a bin for each step of rho. */
#pragma once

#include "core/maths/masks/mask.h"

/* Angles are in 2^-64 of a turn. A row holds only the bins that the image can reach. */
typedef struct {
    uint64_t first_angle, angle_step;
    int angles, bins;
    int fraction_bits;    /* of a place in a row, which fills 32 bits */
    int32_t bins_a_pixel; /* with that many bits after the point, as in a WpVoteRow */
    int width, height;    /* of the image */
} WpVoteGrid;

typedef struct {
    int32_t cos, sin;  /* in bins a pixel */
    int32_t first_bin; /* its rho, in steps */
    uint32_t bias;     /* what x cos + y sin lacks of a place in the row */
    uint8_t direction; /* as a ridge has it */
} WpVoteRow;

/* Taylor's series for the cosine, or with `odd` the sine, up to an eighth of a turn. All numbers
 * have 30 bits after the point. */
WP_INLINE int64_t wp_circular(int64_t radians, int odd)
{
    const int64_t one = 1 << 30;
    int64_t square = radians * radians >> 30, sum = one;
    for (int n = 10; n > 0; n -= 2)
        sum = one - (int32_t)(square * sum >> 30) / ((n + odd) * (n + odd - 1));
    return odd ? sum * radians >> 30 : sum;
}

WP_INLINE WpVoteRow wp_vote_row(const WpVoteGrid *grid, int index)
{
    const int64_t two_pi = 1686629713; /* with 28 bits after the point */
    uint32_t turn = (uint32_t)((grid->first_angle + index * grid->angle_step + (1U << 31)) >> 32);
    uint32_t quarter = (turn + (1U << 29)) >> 30;
    int64_t radians = (int32_t)(turn - (quarter << 30)) * two_pi >> 30;
    int32_t along = (int32_t)((wp_circular(radians, 0) * grid->bins_a_pixel + (1 << 29)) >> 30);
    int32_t aside = (int32_t)((wp_circular(radians, 1) * grid->bins_a_pixel + (1 << 29)) >> 30);
    int32_t cos = quarter & 1 ? -aside : along, sin = quarter & 1 ? along : aside;

    WpVoteRow row = {quarter & 2 ? -cos : cos, quarter & 2 ? -sin : sin, 0, 0,
                     (uint8_t)((turn + (1U << 22)) >> 23)};
    int64_t corner = (int64_t)(grid->width - 1) * row.cos + (int64_t)(grid->height - 1) * row.sin;
    row.first_bin = (int32_t)(corner >> (grid->fraction_bits + 1)) - grid->bins / 2;
    row.bias = (1 - 2 * (uint32_t)row.first_bin) << (grid->fraction_bits - 1);
    return row;
}

/* The terms may wrap around, since their sum lies within the row. */
WP_INLINE uint32_t wp_vote_bin(WpVoteRow row, int fraction_bits, WpPoint pixel)
{
    return ((uint32_t)pixel.x * (uint32_t)row.cos + (uint32_t)pixel.y * (uint32_t)row.sin +
            row.bias) >>
           fraction_bits;
}

/* A `tolerance` of a quarter turn admits every direction. */
WP_INLINE bool wp_directions_agree(int a, int b, int tolerance)
{
    return (uint8_t)(a - b + tolerance) <= 2 * tolerance;
}
