/* Vectors of 16-bit numbers. */
#pragma once

#include "isa.h"

#ifdef __SSE2__
#include <immintrin.h>
#endif

enum { WP_VECTOR_SHORTS = 2 * WP_VECTOR_FLOATS };

typedef int16_t WpShorts __attribute__((vector_size(sizeof(WpVector)), aligned(2), may_alias));
typedef uint16_t WpCounts __attribute__((vector_size(sizeof(WpVector)), aligned(2), may_alias));

/* A bit for each lane of a comparison. */
WP_INLINE uint32_t wp_bits_of(WpShorts truths)
{
#if defined(__AVX512BW__)
    return _mm512_movepi16_mask((__m512i)truths);
#elif defined(__AVX2__)
    __m256i both = (__m256i)truths;
    return _mm_movemask_epi8(
        _mm_packs_epi16(_mm256_castsi256_si128(both), _mm256_extracti128_si256(both, 1)));
#elif defined(__SSE2__)
    return _mm_movemask_epi8(_mm_packs_epi16((__m128i)truths, _mm_setzero_si128()));
#else
    uint32_t bits = 0;
    for (int i = 0; i < WP_VECTOR_SHORTS; i++)
        bits |= (truths[i] & 1U) << i;
    return bits;
#endif
}
