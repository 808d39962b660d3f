/* The vector operations of x86 processors with AVX-512. */
#pragma once

#define WIDE_NAME(name) name##_AVX512
#define WIDE_BYTES 64
#define WIDE_REGISTERS 32
#define WIDE_TARGET                                                                                \
    __attribute__((target("avx512f,avx512bw,avx512dq,avx512vl,avx512vnni,avx2,fma,bmi")))

#include "base/kernels/wide.h"

#include <immintrin.h>

WIDE_INLINE Wide wide_min(Wide a, Wide b)
{
    return _mm512_min_ps(a, b);
}

WIDE_INLINE Wide wide_max(Wide a, Wide b)
{
    return _mm512_max_ps(a, b);
}

WIDE_INLINE Words words_min(Words a, Words b)
{
    return (Words)_mm512_min_epu16((__m512i)a, (__m512i)b);
}

WIDE_INLINE Words words_max(Words a, Words b)
{
    return (Words)_mm512_max_epu16((__m512i)a, (__m512i)b);
}

WIDE_INLINE Words words_add(Words a, Words b)
{
    return (Words)_mm512_adds_epu16((__m512i)a, (__m512i)b);
}

WIDE_INLINE uint32_t wide_at_most(Wide a, Wide b)
{
    return _mm512_cmp_ps_mask(a, b, _CMP_LE_OQ);
}

WIDE_INLINE uint32_t words_at_most(Words a, Words b)
{
    return _mm512_cmple_epu16_mask((__m512i)a, (__m512i)b);
}

WIDE_INLINE uint32_t ints_below(WideInts a, WideInts b)
{
    return _mm512_cmplt_epi32_mask((__m512i)a, (__m512i)b);
}

WIDE_INLINE WideInts pairs_multiply_add(WideInts sums, WideInts a, WideInts b)
{
    return (WideInts)_mm512_dpwssd_epi32((__m512i)sums, (__m512i)a, (__m512i)b);
}

WIDE_INLINE float wide_sum(Wide vector)
{
    return _mm512_reduce_add_ps(vector);
}

WIDE_INLINE __mmask16 first_lanes(size_t count)
{
    return (__mmask16)((1U << MIN(count, WIDE_LANES)) - 1);
}

WIDE_INLINE Wide wide_load_first(const float *values, size_t count)
{
    return _mm512_maskz_loadu_ps(first_lanes(count), values);
}

WIDE_INLINE void wide_store_first(float *values, size_t count, Wide vector)
{
    _mm512_mask_storeu_ps(values, first_lanes(count), vector);
}
