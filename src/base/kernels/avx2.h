/* The vector operations of x86 processors with AVX2. */
#pragma once

#define WIDE_NAME(name) name##_AVX2
#define WIDE_BYTES 32
#define WIDE_REGISTERS 16
#define WIDE_TARGET __attribute__((target("avx2,fma,bmi")))

#include "base/kernels/wide.h"

#include <immintrin.h>

WIDE_INLINE Wide wide_min(Wide a, Wide b)
{
    return _mm256_min_ps(a, b);
}

WIDE_INLINE Wide wide_max(Wide a, Wide b)
{
    return _mm256_max_ps(a, b);
}

WIDE_INLINE Words words_min(Words a, Words b)
{
    return (Words)_mm256_min_epu16((__m256i)a, (__m256i)b);
}

WIDE_INLINE Words words_max(Words a, Words b)
{
    return (Words)_mm256_max_epu16((__m256i)a, (__m256i)b);
}

WIDE_INLINE Words words_add(Words a, Words b)
{
    return (Words)_mm256_adds_epu16((__m256i)a, (__m256i)b);
}

WIDE_INLINE uint32_t wide_at_most(Wide a, Wide b)
{
    return (uint32_t)_mm256_movemask_ps((__m256)(a <= b));
}

WIDE_INLINE uint32_t words_at_most(Words a, Words b)
{
    const __m256i holds = (__m256i)(words_min(a, b) == a);
    return (uint32_t)_mm_movemask_epi8(
        _mm_packs_epi16(_mm256_castsi256_si128(holds), _mm256_extracti128_si256(holds, 1)));
}

WIDE_INLINE uint32_t ints_below(WideInts a, WideInts b)
{
    return (uint32_t)_mm256_movemask_ps((__m256)(a < b));
}

WIDE_INLINE WideInts pairs_multiply_add(WideInts sums, WideInts a, WideInts b)
{
    return sums + (WideInts)_mm256_madd_epi16((__m256i)a, (__m256i)b);
}

WIDE_INLINE float wide_sum(Wide vector)
{
    const __m128 halves = _mm256_castps256_ps128(vector) + _mm256_extractf128_ps(vector, 1);
    const __m128 pairs = halves + _mm_movehl_ps(halves, halves);
    return pairs[0] + pairs[1];
}

WIDE_INLINE __m256i first_lanes(size_t count)
{
    return (__m256i)((WideBits){0, 1, 2, 3, 4, 5, 6, 7} < (uint32_t)count);
}

WIDE_INLINE Wide wide_load_first(const float *values, size_t count)
{
    if (count >= WIDE_LANES)
        return wide_load(values);
    return _mm256_maskload_ps(values, first_lanes(count));
}

WIDE_INLINE void wide_store_first(float *values, size_t count, Wide vector)
{
    if (count >= WIDE_LANES)
        wide_store(values, vector);
    else
        _mm256_maskstore_ps(values, first_lanes(count), vector);
}
