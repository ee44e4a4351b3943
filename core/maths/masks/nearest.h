/* For each pixel, the nearest set pixel of a mask within a radius.
 *
 * A key holds the squared distance in its upper half, and below that the way across and down. So
 * the least key is the nearest pixel, and ties fall the same way everywhere. */
#pragma once

#include "mask.h"

enum { WP_NEAREST_MAX_RADIUS = 127, WP_NEAREST_BIAS = 128, WP_NEAREST_FAR = 0x7fff };

WP_INLINE uint32_t wp_nearest_squared(uint32_t key)
{
    return key >> 16;
}

WP_INLINE WpPoint wp_nearest_way(uint32_t key)
{
    WpPoint way = {(int)(key >> 8 & 0xff) - WP_NEAREST_BIAS, (int)(key & 0xff) - WP_NEAREST_BIAS};
    return way;
}

WP_INLINE uint32_t wp_least(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

WP_INLINE void wp_look_down(const WpMaskOp *op, int column, int y)
{
    uint32_t *keys = op->nearest + wp_plane_index(op->shape, column * WP_WORD_BITS, y);
    for (int bit = 0; bit < WP_WORD_BITS; bit++)
        keys[bit] = (uint32_t)WP_NEAREST_FAR << 16;
    uint32_t wanting = UINT32_MAX;
    for (int step = 0; step <= 2 * op->radius && wanting; step++) {
        int dy = step % 2 ? -(step + 1) / 2 : step / 2;
        uint32_t found = wanting & wp_mask_word(op->shape, op->in, column, y + dy);
        for (wanting &= ~found; found; found &= found - 1)
            keys[wp_lowest_bit(found)] = (uint32_t)(dy * dy << 16 | (dy + WP_NEAREST_BIAS));
    }
}

/* With `framed`, set pixels lie all around the image. */
WP_INLINE uint32_t wp_key_of_frame(const WpMaskOp *op, int x, int y)
{
    uint32_t across = wp_least((uint32_t)x + 1, (uint32_t)(op->shape.width - x));
    uint32_t down = wp_least((uint32_t)y + 1, (uint32_t)(op->shape.height - y));
    uint32_t distance = wp_least(across, down);
    bool counts = op->framed && distance <= WP_NEAREST_MAX_RADIUS;
    return (counts ? distance * distance : (uint32_t)WP_NEAREST_FAR) << 16;
}

WP_INLINE void wp_look_across(const WpMaskOp *op, int column, int y)
{
    const uint32_t *row = op->in + wp_plane_index(op->shape, 0, y);
    int left = column * WP_WORD_BITS, last = op->shape.pitch * WP_WORD_BITS - 1;
    uint32_t keys[WP_WORD_BITS];
    for (int bit = 0; bit < WP_WORD_BITS; bit++)
        keys[bit] = wp_key_of_frame(op, left + bit, y);

    for (int dx = -op->radius; dx <= op->radius; dx++) {
        uint32_t step = (uint32_t)(dx * dx << 16 | (dx + WP_NEAREST_BIAS) << 8);
        int from = left + dx;
        if (from >= 0 && from + WP_WORD_BITS - 1 <= last) { /* a loop without tests is vectorised */
            for (int bit = 0; bit < WP_WORD_BITS; bit++)
                keys[bit] = wp_least(keys[bit], row[from + bit] + step);
        } else {
            for (int bit = 0; bit < WP_WORD_BITS; bit++)
                if (from + bit >= 0 && from + bit <= last)
                    keys[bit] = wp_least(keys[bit], row[from + bit] + step);
        }
    }
    for (int bit = 0; bit < WP_WORD_BITS; bit++)
        op->nearest[wp_plane_index(op->shape, left + bit, y)] = keys[bit];
}

WP_INLINE uint32_t wp_within(const WpMaskOp *op, int column, int y)
{
    const uint32_t *keys = op->nearest + wp_plane_index(op->shape, column * WP_WORD_BITS, y);
    uint32_t word = 0;
    for (int bit = 0; bit < WP_WORD_BITS; bit++)
        word |= (uint32_t)(wp_nearest_squared(keys[bit]) <= op->limit) << bit;
    return word & wp_mask_pixels(op->shape, column);
}
