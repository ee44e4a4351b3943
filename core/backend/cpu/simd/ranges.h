/* A fill's tables for 8-bit channels, as ranges of levels. Comparing with a range is vectorised,
 * and looking into a table is not. */
#pragma once

#include <glib.h>
#include <string.h>

#include "core/maths/masks/mask.h"
#include "core/maths/masks/similarity.h"

/* For each byte of a word's pixels, the levels from `low` to `low + span`. */
typedef struct {
    uint8_t low[4 * WP_WORD_BITS], span[4 * WP_WORD_BITS];
    int channels; /* 0 where ranges cannot stand for the tables */
} WpRanges;

/* `tables` is NULL, or has 256 distances for each channel. */
static inline WpRanges wp_ranges_find(const float *tables, int channels, WpSimilarity match,
                                      bool (*accepts)(WpSimilarity match, float distance))
{
    WpRanges ranges = {.channels = tables ? channels : 0};
    for (int c = 0; c < ranges.channels; c++) {
        int count = 0, first = 0, last = 0;
        for (int level = 0; level <= UINT8_MAX; level++) {
            if (accepts(match, *tables++)) {
                first = count++ ? first : level;
                last = level;
            }
        }
        if (count != last - first + 1)
            return (WpRanges){0};
        for (int at = c; at < channels * WP_WORD_BITS; at += channels) {
            ranges.low[at] = (uint8_t)first;
            ranges.span[at] = (uint8_t)(last - first);
        }
    }
    return ranges;
}

WP_INLINE uint32_t wp_ranges_word(const WpRanges *ranges, int channels, const uint8_t *in)
{
    uint8_t inside[4 * WP_WORD_BITS], pixels[WP_WORD_BITS];
    for (int i = 0; i < channels * WP_WORD_BITS; i++)
        inside[i] = (uint8_t)(in[i] - ranges->low[i]) <= ranges->span[i];
    for (int i = 0; i < WP_WORD_BITS; i++) {
        pixels[i] = inside[i * channels];
        for (int c = 1; c < channels; c++)
            pixels[i] &= inside[i * channels + c];
    }
    const uint64_t gathers_bits = 0x0102040810204080; /* one of each byte, in the top byte */
    uint32_t word = 0;
    for (int i = 0; i < WP_WORD_BITS; i += 8) {
        uint64_t eight = 0;
        memcpy(&eight, pixels + i, sizeof eight);
        word |= (uint32_t)(GUINT64_FROM_LE(eight) * gathers_bits >> 56) << i;
    }
    return word;
}

/* Fills the whole words that it can, and returns how many pixels those are. */
static inline int wp_ranges_compare(const WpRanges *ranges, const uint8_t *in, int pixels,
                                    uint32_t *words)
{
    int count = ranges->channels ? pixels / WP_WORD_BITS : 0;
#pragma GCC unroll 4
    for (int channels = 1; channels <= 4; channels++)
        if (channels == ranges->channels)
            for (int i = 0; i < count; i++)
                words[i] = wp_ranges_word(ranges, channels, in + i * WP_WORD_BITS * channels);
    return count * WP_WORD_BITS;
}
