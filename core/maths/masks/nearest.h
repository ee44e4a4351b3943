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

/* Nothing is nearer than `least`. */
WP_INLINE void wp_look_down(const WpMaskOp *op, int column, int y, int least)
{
    uint32_t *keys = op->nearest + wp_plane_index(op->shape, column * WP_WORD_BITS, y);
    for (int bit = 0; bit < WP_WORD_BITS; bit++)
        keys[bit] = (uint32_t)WP_NEAREST_FAR << 16;
    uint32_t wanting = UINT32_MAX;
    for (int step = wp_greater(2 * least - 1, 0); step <= 2 * op->radius && wanting; step++) {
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

WP_INLINE uint32_t wp_key_of_step(int dx)
{
    return (uint32_t)(dx * dx << 16 | (dx + WP_NEAREST_BIAS) << 8);
}

WP_INLINE int wp_last_of_row(const WpMaskOp *op)
{
    return op->shape.pitch * WP_WORD_BITS - 1;
}

/* It looks outwards, until nothing farther can be nearer. */
WP_INLINE void wp_look_across(const WpMaskOp *op, int x, int y)
{
    const uint32_t *row = op->plane + wp_plane_index(op->shape, 0, y);
    uint32_t key = wp_least(wp_key_of_frame(op, x, y), row[x] + wp_key_of_step(0));
    for (int dx = 1; dx <= op->radius && (uint32_t)(dx * dx) <= wp_nearest_squared(key); dx++) {
        if (x >= dx)
            key = wp_least(key, row[x - dx] + wp_key_of_step(-dx));
        if (x + dx <= wp_last_of_row(op))
            key = wp_least(key, row[x + dx] + wp_key_of_step(dx));
    }
    op->nearest[wp_plane_index(op->shape, x, y)] = key;
}

WP_INLINE void wp_look_at_word(const WpMaskOp *op, const uint32_t *row, int left, int dx,
                               uint32_t *keys)
{
    int from = left + dx;
    if (from >= 0 &&
        from + WP_WORD_BITS - 1 <= wp_last_of_row(op)) { /* a loop without tests is vectorised */
        for (int bit = 0; bit < WP_WORD_BITS; bit++)
            keys[bit] = wp_least(keys[bit], row[from + bit] + wp_key_of_step(dx));
        return;
    }
    for (int bit = wp_greater(-from, 0); bit < WP_WORD_BITS && from + bit <= wp_last_of_row(op);
         bit++)
        keys[bit] = wp_least(keys[bit], row[from + bit] + wp_key_of_step(dx));
}

/* The same for a word's pixels at once, which suits a CPU. */
WP_INLINE void wp_look_across_word(const WpMaskOp *op, int column, int y)
{
    const uint32_t *row = op->plane + wp_plane_index(op->shape, 0, y);
    int left = column * WP_WORD_BITS;
    uint32_t keys[WP_WORD_BITS], farthest = UINT32_MAX;
    for (int bit = 0; bit < WP_WORD_BITS; bit++)
        keys[bit] = wp_key_of_frame(op, left + bit, y);
    for (int dx = 0; dx <= op->radius && (uint32_t)(dx * dx) <= wp_nearest_squared(farthest);) {
        for (int end = wp_lesser(dx + 8, op->radius + 1); dx < end; dx++) {
            wp_look_at_word(op, row, left, -dx, keys);
            wp_look_at_word(op, row, left, dx, keys);
        }
        farthest = 0;
        for (int bit = 0; bit < WP_WORD_BITS; bit++)
            farthest = keys[bit] > farthest ? keys[bit] : farthest;
    }
    for (int bit = 0; bit < WP_WORD_BITS; bit++)
        op->nearest[wp_plane_index(op->shape, left + bit, y)] = keys[bit];
}
