/* A vector of floats from and to as many bytes. The compiler's own way takes twice as long. */
#pragma once

#include "isa.h"

#ifdef __AVX2__
#include <immintrin.h>
#endif

typedef int32_t WpInts __attribute__((vector_size(sizeof(WpVector))));

WP_INLINE WpVector wp_bytes_read(const guint8 *in)
{
#if defined(__AVX512F__)
    WpInts levels = (WpInts)_mm512_cvtepu8_epi32(_mm_loadu_si128((const void *)in));
#elif defined(__AVX2__)
    WpInts levels = (WpInts)_mm256_cvtepu8_epi32(_mm_loadu_si64(in));
#else
    WpInts levels = {in[0], in[1], in[2], in[3]};
#endif
    return __builtin_convertvector(levels, WpVector) * (1.0f / UINT8_MAX);
}

/* As wp_quantize(). */
WP_INLINE void wp_bytes_write(WpVector values, guint8 *out)
{
#if defined(__AVX512F__)
    WpVector shares = _mm512_min_ps(_mm512_max_ps(values, _mm512_setzero_ps()), _mm512_set1_ps(1));
    __m512i levels = _mm512_cvttps_epi32(shares * UINT8_MAX + 0.5f);
    _mm_storeu_si128((void *)out, _mm512_cvtepi32_epi8(levels));
#elif defined(__AVX2__)
    WpVector shares = _mm256_min_ps(_mm256_max_ps(values, _mm256_setzero_ps()), _mm256_set1_ps(1));
    __m256i levels = _mm256_cvttps_epi32(shares * UINT8_MAX + 0.5f);
    __m128i shorts =
        _mm_packs_epi32(_mm256_castsi256_si128(levels), _mm256_extracti128_si256(levels, 1));
    _mm_storeu_si64(out, _mm_packus_epi16(shorts, shorts));
#else
    for (int i = 0; i < WP_VECTOR_FLOATS; i++)
        out[i] = (guint8)wp_quantize(values[i], UINT8_MAX);
#endif
}
