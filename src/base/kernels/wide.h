/* Vectors of WIDE_BYTES for the processor that WIDE_TARGET names. The file that sets those two then
 * supplies the few operations that C has no operator for. */
#pragma once

#include "base/simd.h"

#include <glib.h>
#include <string.h>

#define WIDE_LANES ((size_t)WIDE_BYTES / sizeof(float))
#define WIDE_INLINE INLINE WIDE_TARGET
#define WIDE_KERNEL static WIDE_TARGET

/* A loop of a fixed, small count, whose vectors stay in registers. */
#define EACH(i, count)                                                                             \
    UNROLL                                                                                         \
    for (size_t i = 0, i##_end = (count); (i) < i##_end; (i)++)

typedef float Wide __attribute__((vector_size(WIDE_BYTES), aligned(4), may_alias));
typedef uint32_t WideBits __attribute__((vector_size(WIDE_BYTES), aligned(4), may_alias));
typedef int32_t WideInts __attribute__((vector_size(WIDE_BYTES), aligned(4), may_alias));
typedef uint16_t Words __attribute__((vector_size(WIDE_BYTES), aligned(4), may_alias));

WIDE_INLINE Wide wide_min(Wide a, Wide b);
WIDE_INLINE Wide wide_max(Wide a, Wide b);
WIDE_INLINE Words words_min(Words a, Words b);
WIDE_INLINE Words words_max(Words a, Words b);

/* The sum stops at UINT16_MAX. */
WIDE_INLINE Words words_add(Words a, Words b);

/* A bit for each lane where a <= b. */
WIDE_INLINE uint32_t wide_at_most(Wide a, Wide b);
WIDE_INLINE uint32_t words_at_most(Words a, Words b);

/* The same where a < b. */
WIDE_INLINE uint32_t ints_below(WideInts a, WideInts b);

/* Each lane of a and b is two signed 16-bit numbers. Adds both their products to the sum. */
WIDE_INLINE WideInts pairs_multiply_add(WideInts sums, WideInts a, WideInts b);

WIDE_INLINE float wide_sum(Wide vector);

/* These touch no more than `count` floats. Lanes past those load as zero. */
WIDE_INLINE Wide wide_load_first(const float *values, size_t count);
WIDE_INLINE void wide_store_first(float *values, size_t count, Wide vector);

WIDE_INLINE Wide wide_load(const float *values)
{
    return *(const Wide *)values;
}

WIDE_INLINE void wide_store(float *values, Wide vector)
{
    *(Wide *)values = vector;
}

WIDE_INLINE Wide wide_all(float value)
{
    return value - (Wide){0};
}
