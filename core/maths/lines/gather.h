/* From a mask to a list of voters. Those with directions are sorted by them, so that a row of the
 * accumulator reads only its own. Until then they wait in the owners' place. */
#pragma once

#include "search.h"

enum { WP_GATHER_COLUMNS = 8, WP_GATHER_WORDS = WP_GATHER_COLUMNS * WP_WORD_BITS };

typedef struct {
    uint32_t words[WP_GATHER_WORDS], places[WP_GATHER_WORDS];
    uint32_t first, count, facing[WP_HALF_TURN];
} WpGatherScratch;

WP_INLINE int wp_gather_teams(WpMaskShape shape)
{
    return wp_divide_up(shape.pitch, WP_GATHER_COLUMNS) * wp_divide_up(shape.height, WP_WORD_BITS);
}

WP_INLINE void wp_list_voters(const WpLineSearch *search, uint32_t word, int column, int y,
                              uint32_t place, uint32_t *facing)
{
    search->first_voters[wp_mask_index(search->shape, column, y)] = place;
    for (; word && place < search->voter_room; word &= word - 1, place++) {
        int x = column * WP_WORD_BITS + wp_lowest_bit(word);
        WpEdgeCandidate pixel = wp_edge_pixel(search, x, y);
        WpVoter voter = wp_voter(x, y, pixel.direction, pixel.strength);
        if (search->edge_candidates) {
            search->owners[place] = (uint64_t)voter.y_and_more << 32 | voter.x_and_more;
            wp_team_add(&facing[pixel.direction], 1);
        } else {
            search->voters[place] = voter;
            search->owners[place] = 0;
        }
    }
}

WP_INLINE uint64_t *wp_owner_of(const WpLineSearch *search, WpPoint pixel)
{
    size_t at = wp_mask_index(search->shape, pixel.x / WP_WORD_BITS, pixel.y);
    uint32_t before = search->mask[at] & ((1U << pixel.x % WP_WORD_BITS) - 1);
    return &search->owners[search->first_voters[at] + (uint32_t)wp_count_bits(before)];
}

/* A team takes a tile of words. */
WP_INLINE void wp_gather(const WpLineSearch *search, int team, WpGatherScratch *scratch)
{
    WpMaskShape shape = search->shape, turned = wp_mask_shape(shape.height, shape.width);
    int across = wp_divide_up(shape.pitch, WP_GATHER_COLUMNS);
    int left = team % across * WP_GATHER_COLUMNS, top = team / across * WP_WORD_BITS;
    wp_team_clear(&scratch->count,
                  sizeof scratch->count + (search->edge_candidates ? sizeof scratch->facing : 0));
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
                           top + i / WP_GATHER_COLUMNS, scratch->first + scratch->places[i],
                           scratch->facing);
    wp_team_wait();
    WP_TEAM_FOR (i, 0, search->edge_candidates ? WP_HALF_TURN : 0)
        if (scratch->facing[i])
            wp_shared_add(&search->counts->facing[i], scratch->facing[i]);
}

enum { WP_SORT_VOTERS = 8192 }; /* for a team */

typedef struct {
    uint32_t places[WP_HALF_TURN], facing[WP_HALF_TURN];
} WpSortScratch;

/* How many voters have the `count` directions from `first` on. */
WP_INLINE uint32_t wp_count_facing(const uint32_t *facing, int first, int count)
{
    uint32_t sum = 0;
    for (int i = 0; i < count; i++)
        sum += facing[(uint8_t)(first + i)];
    return sum;
}

WP_INLINE WpVoter wp_waiting_voter(uint64_t bits)
{
    WpVoter voter = {(uint32_t)bits, (uint32_t)(bits >> 32)};
    return voter;
}

WP_INLINE int wp_sort_teams(const WpLineSearch *search)
{
    return search->edge_candidates ? (int)((search->voter_room - 1) / WP_SORT_VOTERS + 1) : 0;
}

WP_INLINE void wp_sort_voters(const WpLineSearch *search, int team, WpSortScratch *scratch)
{
    uint32_t first = (uint32_t)team * WP_SORT_VOTERS, total = wp_count_voters(search);
    if (first >= total)
        return;
    int count = total - first < WP_SORT_VOTERS ? (int)(total - first) : (int)WP_SORT_VOTERS;
    uint64_t *waiting = search->owners + first;
    wp_team_clear(scratch->places, sizeof scratch->places);
    WP_TEAM_FOR (i, 0, WP_HALF_TURN)
        scratch->facing[i] = search->counts->facing[i];
    WP_TEAM_FOR (i, 0, count)
        wp_team_add(&scratch->places[wp_voter_direction(wp_waiting_voter(waiting[i]))], 1);
    wp_team_wait();
    WP_TEAM_FOR (i, 0, WP_HALF_TURN)
        scratch->places[i] = wp_count_facing(scratch->facing, 0, i) +
                             wp_shared_add(&search->counts->sorted[i], scratch->places[i]);
    wp_team_wait();
    WP_TEAM_FOR (i, 0, count) {
        WpVoter voter = wp_waiting_voter(waiting[i]);
        search->voters[wp_team_add(&scratch->places[wp_voter_direction(voter)], 1)] = voter;
        waiting[i] = 0;
    }
}
