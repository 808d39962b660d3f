/* The vector operations of any processor, in the 16-byte vectors that Arm and every x86-64 have. */
#pragma once

#define WIDE_NAME(name) name##_PORTABLE
#define WIDE_BYTES 16
#define WIDE_REGISTERS 16
#define WIDE_TARGET

#include "base/kernels/wide.h"

WIDE_INLINE Wide wide_min(Wide a, Wide b)
{
    const WideBits is_first = (WideBits)(a < b);
    return (Wide)(((WideBits)a & is_first) | ((WideBits)b & ~is_first));
}

WIDE_INLINE Wide wide_max(Wide a, Wide b)
{
    const WideBits is_first = (WideBits)(a > b);
    return (Wide)(((WideBits)a & is_first) | ((WideBits)b & ~is_first));
}

#ifdef __ARM_NEON
#include <arm_neon.h>

WIDE_INLINE Words words_min(Words a, Words b)
{
    return (Words)vminq_u16((uint16x8_t)a, (uint16x8_t)b);
}

WIDE_INLINE Words words_max(Words a, Words b)
{
    return (Words)vmaxq_u16((uint16x8_t)a, (uint16x8_t)b);
}

WIDE_INLINE Words words_add(Words a, Words b)
{
    return (Words)vqaddq_u16((uint16x8_t)a, (uint16x8_t)b);
}
#else
WIDE_INLINE Words words_min(Words a, Words b)
{
    const WideBits is_first = (WideBits)(a < b);
    return (Words)(((WideBits)a & is_first) | ((WideBits)b & ~is_first));
}

WIDE_INLINE Words words_max(Words a, Words b)
{
    const WideBits is_first = (WideBits)(a > b);
    return (Words)(((WideBits)a & is_first) | ((WideBits)b & ~is_first));
}

WIDE_INLINE Words words_add(Words a, Words b)
{
    return (a + b) | (Words)(a + b < a);
}
#endif

WIDE_INLINE uint32_t lanes_set(WideBits holds)
{
    const WideBits bits = holds & (WideBits){1, 2, 4, 8};
    return bits[0] | bits[1] | bits[2] | bits[3];
}

WIDE_INLINE uint32_t wide_at_most(Wide a, Wide b)
{
    return lanes_set((WideBits)(a <= b));
}

WIDE_INLINE uint32_t words_at_most(Words a, Words b)
{
    const WideBits pairs = (WideBits)((Words)(a <= b) & (Words){1, 2, 4, 8, 16, 32, 64, 128});
    const uint32_t pair = pairs[0] | pairs[1] | pairs[2] | pairs[3];
    return (pair | pair >> 16) & UINT16_MAX;
}

WIDE_INLINE uint32_t ints_below(WideInts a, WideInts b)
{
    return lanes_set((WideBits)(a < b));
}

WIDE_INLINE WideInts pairs_multiply_add(WideInts sums, WideInts a, WideInts b)
{
    const WideInts low_a = (WideInts)((WideBits)a << 16) >> 16,
                   low_b = (WideInts)((WideBits)b << 16) >> 16;
    return sums + low_a * low_b + (a >> 16) * (b >> 16);
}

WIDE_INLINE float wide_sum(Wide vector)
{
    return (vector[0] + vector[2]) + (vector[1] + vector[3]);
}

WIDE_INLINE Wide wide_load_first(const float *values, size_t count)
{
    if (count >= WIDE_LANES)
        return wide_load(values);
    Wide vector = {0};
    memcpy(&vector, values, count * sizeof(float));
    return vector;
}

WIDE_INLINE void wide_store_first(float *values, size_t count, Wide vector)
{
    if (count >= WIDE_LANES)
        wide_store(values, vector);
    else
        memcpy(values, &vector, count * sizeof(float));
}
