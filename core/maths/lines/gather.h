/* From a mask to a list of voters. A team takes a tile of words. */
#pragma once

#include "search.h"

enum { WP_GATHER_COLUMNS = 8, WP_GATHER_WORDS = WP_GATHER_COLUMNS * WP_WORD_BITS };

typedef struct {
    uint32_t words[WP_GATHER_WORDS], places[WP_GATHER_WORDS];
    uint32_t count, first;
} WpGatherScratch;

WP_INLINE int wp_gather_teams(WpMaskShape shape)
{
    return wp_divide_up(shape.pitch, WP_GATHER_COLUMNS) * wp_divide_up(shape.height, WP_WORD_BITS);
}

WP_INLINE void wp_list_voters(const WpLineSearch *search, uint32_t word, int column, int y,
                              uint32_t place)
{
    search->first_voters[wp_mask_index(search->shape, column, y)] = place;
    for (; word && place < search->voter_room; word &= word - 1, place++) {
        int x = column * WP_WORD_BITS + wp_lowest_bit(word);
        WpRidge pixel = wp_edge_pixel(search, x, y);
        search->voters[place] = wp_voter(x, y, pixel.direction, pixel.strength);
        search->owners[place] = 0;
    }
}

WP_INLINE uint64_t *wp_owner_of(const WpLineSearch *search, WpPoint pixel)
{
    size_t at = wp_mask_index(search->shape, pixel.x / WP_WORD_BITS, pixel.y);
    uint32_t before = search->mask[at] & ((1U << pixel.x % WP_WORD_BITS) - 1);
    return &search->owners[search->first_voters[at] + (uint32_t)wp_count_bits(before)];
}

WP_INLINE void wp_gather(const WpLineSearch *search, int team, WpGatherScratch *scratch)
{
    WpMaskShape shape = search->shape, turned = wp_mask_shape(shape.height, shape.width);
    int across = wp_divide_up(shape.pitch, WP_GATHER_COLUMNS);
    int left = team % across * WP_GATHER_COLUMNS, top = team / across * WP_WORD_BITS;
    wp_team_clear(&scratch->count, sizeof scratch->count);
    WP_TEAM_FOR (i, 0, WP_GATHER_WORDS) {
        scratch->words[i] = wp_mask_word(shape, search->mask, left + i % WP_GATHER_COLUMNS,
                                         top + i / WP_GATHER_COLUMNS);
        scratch->places[i] =
            wp_team_add(&scratch->count, (uint32_t)wp_count_bits(scratch->words[i]));
    }
    wp_team_wait();
    if (wp_team_leads())
        scratch->first = wp_shared_add(&search->counts->voters, scratch->count);

    WP_TEAM_FOR (i, 0, wp_lesser(WP_GATHER_WORDS, shape.width - left * WP_WORD_BITS)) {
        uint32_t word = 0;
        for (int row = 0; row < WP_WORD_BITS; row++)
            word |=
                (scratch->words[row * WP_GATHER_COLUMNS + i / WP_WORD_BITS] >> i % WP_WORD_BITS & 1)
                << row;
        search->transposed[wp_mask_index(turned, top / WP_WORD_BITS, left * WP_WORD_BITS + i)] =
            word;
    }
    wp_team_wait();
    WP_TEAM_FOR (i, 0, WP_GATHER_WORDS)
        if (scratch->words[i])
            wp_list_voters(search, scratch->words[i], left + i % WP_GATHER_COLUMNS,
                           top + i / WP_GATHER_COLUMNS, scratch->first + scratch->places[i]);
}
